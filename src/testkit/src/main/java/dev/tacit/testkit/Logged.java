package dev.tacit.testkit;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import dev.tacit.protocol.encrypted.LogSize;
import dev.tacit.protocol.table.Column;
import dev.tacit.sdk.call.Activity;
import dev.tacit.sdk.change.Autocommit;
import dev.tacit.sdk.change.ChangeProgress;
import dev.tacit.sdk.change.LiveRows;
import dev.tacit.sdk.change.NewTable;
import dev.tacit.sdk.log.LogBound;
import dev.tacit.sdk.log.LogRecord;
import dev.tacit.sdk.log.NumberedRow;
import dev.tacit.sdk.vault.OpenTable;
import dev.tacit.sdk.vault.Vault;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;

/**
 * Stores a table's rows anew so that its log has much to correct, and no query's answer changes.
 */
public final class Logged {
  private Logged() {}

  /** About a third of the rows go to the log, and made-up ones that it deletes take their place. */
  public static void scatter(InterpretedStore store, String table, Random random) {
    Vault client =
        store.newClient(
            new LogBound(Integer.MAX_VALUE / 2, Integer.MAX_VALUE / 2, Integer.MAX_VALUE));
    Autocommit.run(
        client,
        ChangeProgress.IGNORED,
        new Activity(store.clock),
        work -> {
          OpenTable old = work.open(table);
          List<List<Object>> rows = Lists.newArrayList(LiveRows.of(old).rows());
          List<List<Object>> stored = new ArrayList<>();
          List<List<Object>> added = new ArrayList<>();
          List<NumberedRow> removed = new ArrayList<>();
          for (List<Object> row : rows) {
            if (random.nextInt(3) == 0) {
              added.add(row);
              removed.add(new NumberedRow(stored.size(), mixed(rows, random)));
            }
            stored.add(
                removed.size() > 0 && Iterables.getLast(removed).number() == stored.size()
                    ? Iterables.getLast(removed).values()
                    : row);
          }
          NewTable next = NewTable.like(work, old, null, null);
          // Only the log may then have a column's NULLs.
          next.columns.replaceAll(
              column ->
                  new NewTable.Definition(
                      new Column(column.column().name(), column.column().type(), false),
                      column.roles(),
                      column.domain(),
                      column.declared()));
          next.write(work, stored::forEach);
          work.transaction.append(
              work.listed(table),
              new LogRecord(
                  new LogSize(added.size() + 1, removed.size() + 1), added, removed, List.of()));
          return true;
        });
  }

  private static List<Object> mixed(List<List<Object>> rows, Random random) {
    return IntStream.range(0, rows.get(0).size())
        .mapToObj(column -> rows.get(random.nextInt(rows.size())).get(column))
        .toList();
  }
}
