package dev.tacit.sdk.scan;

import dev.tacit.planner.lookup.PageFetch;
import dev.tacit.planner.scan.owner.Owner;
import dev.tacit.planner.scan.plan.RowPages;
import dev.tacit.protocol.encrypted.FileName;
import dev.tacit.protocol.encrypted.PageLayout;
import dev.tacit.protocol.plan.Retrieval;
import dev.tacit.sdk.call.Activity;
import dev.tacit.sdk.cube.Selection;
import dev.tacit.sdk.step.DeferredFailure;
import dev.tacit.sdk.vault.OpenTable;
import dev.tacit.sdk.vault.SealedPages;
import dev.tacit.sdk.vault.Store;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Retrieves sealed pages of one table privately. A page that does not open fails the query only
 * after its last request, or a service could damage one to see whether it was wanted.
 */
record PageRequests(
    Store.Reader reader,
    OpenTable table,
    String template,
    DeferredFailure deferred,
    Activity activity) {
  private static final long NANOS_PER_PICK = 5000;
  private static final long NANOS_PER_DEAL = 20;

  /**
   * By the number of each wanted page, its content in each file. Those are opened when asked for.
   */
  Supplier<Map<Integer, List<byte[]>>> pages(PageFetch fetch, int[] wanted) {
    activity.checkWanted();
    Retrieval retrieval = fetch.retrieval();
    int[] positions = Arrays.stream(wanted).distinct().sorted().toArray();
    long most = Math.min(retrieval.rows(), retrieval.fetchBuckets());
    activity.pacer.allow(most, NANOS_PER_PICK);
    activity.pacer.allow(
        Math.min(retrieval.rows(), most * retrieval.width()) * retrieval.tables(), NANOS_PER_DEAL);
    Selection picked =
        deferred.attempt(
            () -> new Selection(retrieval, fetch.round(), positions),
            new Selection(retrieval, fetch.round(), new int[0]));
    List<int[]> inputs = picked.inputs(fetch.ring(), activity.pacer);
    List<long[]> blocks =
        deferred.unlessCorrupt(() -> reader.fetch(fetch, template, inputs), List.of());
    activity.roundEnded();
    activity.pacer.begin();
    int slots = fetch.ring().slots();
    return () -> {
      List<SealedPages> files = fetch.files().stream().map(table::pages).toList();
      Map<Integer, List<byte[]>> opened = new HashMap<>();
      for (int i = 0; i < picked.size() && !blocks.isEmpty(); i++) {
        byte[] record = picked.record(i, result -> blocks.get(result / slots)[result % slots]);
        List<byte[]> contents = new ArrayList<>();
        int offset = 0;
        for (int file = 0; file < files.size(); file++) {
          contents.add(files.get(file).open(positions[i], record, offset));
          offset += PageFetch.words(table.shape, fetch.files().get(file)) * Retrieval.WORD_BYTES;
        }
        opened.put(positions[i], contents);
      }
      return opened;
    };
  }

  /** The rows of those numbers that pass the plan's own conditions, in that order. */
  Supplier<List<Owner>> rows(RowPages plan, long[] numbers, Owner owner) {
    PageFetch fetch = plan.fetch();
    Supplier<Map<Integer, List<byte[]>>> fetched =
        fetch == null
            ? Map::of
            : pages(
                fetch,
                Arrays.stream(numbers).mapToInt(row -> (int) (row / PageLayout.ROWS)).toArray());
    List<FileName> files = fetch == null ? List.of() : fetch.files();
    int[] columns =
        plan.columns().stream().mapToInt(column -> table.shape.indexOf(column.name())).toArray();
    return () -> {
      Map<Integer, List<byte[]>> pages = fetched.get();
      List<Owner> rows = new ArrayList<>();
      for (long number : numbers) {
        int page = (int) (number / PageLayout.ROWS);
        List<@Nullable Object> values = new ArrayList<>();
        for (int column : columns) {
          if (column == table.shape.rowNumber()) {
            values.add(BigDecimal.valueOf(number));
            continue;
          }
          byte[] content =
              Objects.requireNonNull(pages.get(page)).get(files.indexOf(FileName.cells(column)));
          values.add(table.cells(column, page, content)[(int) (number % PageLayout.ROWS)]);
        }
        Owner row = owner.assuming(plan.columns(), values);
        if (plan.residual().stream().allMatch(test -> Objects.equals(row.evaluate(test), true))) {
          rows.add(row);
        }
      }
      return rows;
    };
  }
}
