package dev.tacit.sdk.scan;

import com.google.common.collect.Iterables;
import dev.tacit.planner.scan.column.Products;
import dev.tacit.planner.scan.owner.SecretScalars;
import dev.tacit.protocol.encrypted.Places;
import dev.tacit.protocol.encrypted.ScanRequest;
import dev.tacit.protocol.encrypted.TableRings;
import dev.tacit.sdk.call.Pacer;
import dev.tacit.sdk.vault.OpenTable;
import dev.tacit.sdk.vault.Planes;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The stored rows that a table's log has deleted. They are still in its planes, so the client works
 * out their share of each result in the clear.
 */
final class RemovedRows {
  private static final long NANOS_PER_OPERATION = 15;
  private static final long NANOS_PER_ROW = 5000;
  private static final long NANOS_PER_SHUFFLED_SLOT = 30;

  /** Bounds the values that are held at once. */
  private static final int BATCH = 128;

  private final OpenTable table;
  private final Map<Integer, int[]> slots = new HashMap<>();

  /**
   * Takes a row's share of a result. The place is its chunk times the slots of a chunk, plus its
   * slot.
   */
  interface Sink {
    void put(LongSupplier place, int result, long value);
  }

  RemovedRows(OpenTable table) {
    this.table = table;
  }

  void share(Products products, Function<SecretScalars, int[]> scalars, Pacer pacer, Sink sink) {
    int most = table.logSize().removed();
    if (most == 0) {
      return;
    }
    pacer.allow(most, NANOS_PER_ROW + products.operations() * NANOS_PER_OPERATION);
    pacer.allow(
        (long) Math.min(most, table.chunks()) * table.key.ring().slots(), NANOS_PER_SHUFFLED_SLOT);
    long modulus = TableRings.modulus(table.key.ring());
    for (List<Map.Entry<Long, List<@Nullable Object>>> rows :
        Iterables.partition(table.corrections().removed().entrySet(), BATCH)) {
      Map<Integer, List<Supplier<int[]>>> columns = new HashMap<>();
      Function<ScanRequest.Plane, int[]> planes =
          plane ->
              Places.pattern(plane, 0)
                  .map(
                      pattern ->
                          rows.stream()
                              .mapToInt(row -> (int) pattern.at(place(row.getKey()), modulus))
                              .toArray())
                  .orElseGet(
                      () ->
                          columns
                              .computeIfAbsent(plane.column(), column -> planes(column, rows))
                              .get(plane.index())
                              .get());
      products.evaluate(
          new Products.Inputs(rows.size(), planes, scalars, modulus),
          (row, result, value) -> sink.put(() -> place(rows.get(row).getKey()), result, value));
    }
  }

  private List<Supplier<int[]>> planes(
      int column, List<Map.Entry<Long, List<@Nullable Object>>> rows) {
    boolean live = column == table.shape.columns().size();
    List<@Nullable Object> values = new ArrayList<>();
    rows.forEach(row -> values.add(live ? (Object) true : row.getValue().get(column)));
    return Planes.plain(table.coding(column), values);
  }

  private long place(long row) {
    int width = table.key.ring().slots();
    return row
        - row % width
        + slots
            .computeIfAbsent((int) (row / width), Planes.shuffle(table.key)::buckets)[
            (int) (row % width)];
  }
}
