package dev.tacit.bench;

import com.google.common.collect.Iterables;
import dev.tacit.reference.Ties;
import dev.tacit.reference.Tpch;
import dev.tacit.sdk.LoadOptions;
import dev.tacit.sdk.QueryResult;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.stream.Stream;

/** One row by its key, among TPC-H's 1.5 million orders, with no planes and no reads. */
final class OrdersLookup {
  private static final String TABLE = "orders";
  private static final String SQL = "SELECT * FROM orders WHERE o_orderkey = ?";

  /** Of every 32 numbers, only the first eight are keys. */
  private static final List<Long> PRESENT = List.of(3_000_001L, 7L, 5_999_975L, 1_234_560L);

  private static final List<Long> ABSENT = List.of(3_000_010L, 7_000_000L);

  /** Over the first few, the JVMs still compile code and their heaps still grow. */
  private static final int PASSES = 5;

  private final StorageRun run;

  OrdersLookup(StorageRun run) {
    this.run = run;
  }

  void measure() throws IOException, SQLException, InterruptedException {
    Path file = Tpch.generate(TABLE, 1, run.scratch());
    Tpch.load(TABLE, file, run.plain());
    run.report()
        .add(
            run.load(
                "1.5 million orders with no planes",
                () -> run.owner().loadEncrypted(TABLE, file, LoadOptions.DEFAULT.noPlanes())));
    double before = Baselines.unitSeconds();
    List<Attempt> all = new ArrayList<>();
    List<Long> keys = Stream.concat(PRESENT.stream(), ABSENT.stream()).toList();
    for (long key : Iterables.concat(Collections.nCopies(PASSES, keys))) {
      all.add(
          lookUp(
              key, all.isEmpty() ? "first, key " : ABSENT.contains(key) ? "absent key " : "key "));
    }
    Yardstick unit = Yardstick.since(before);
    run.report().add(unit.toString());
    List<Attempt> last = all.subList(all.size() - keys.size(), all.size());
    run.report()
        .add(
            Attempt.table(
                SQL + ", with no reads. CPU is both sides'.", all.subList(0, keys.size()), unit));
    run.report()
        .add(
            Attempt.table(
                "The same, after " + (all.size() - keys.size()) + " lookups", last, unit));
    List<Attempt> later = all.subList(1, all.size());
    Targets targets = run.report().targets();
    targets.atLeast(
        "Exact lookups", (double) all.stream().filter(Attempt::exact).count(), all.size(), "");
    targets.atMost(
        "Median CPU of the last lookups",
        unit.units(Series.medianOf(last.stream().mapToDouble(Attempt::cpu))),
        25,
        "U");
    targets.atMost(
        "Most bytes of a later lookup",
        later.stream().mapToDouble(Attempt::megabytes).max().orElseThrow(),
        2,
        "MB");
    targets.atMost(
        "Kinds of requests, for keys present and absent",
        (double)
            later.stream()
                .map(Attempt::stats)
                .map(stats -> List.of(stats.rounds(), stats.bytesSent()))
                .distinct()
                .count(),
        1,
        "");
    // The reports of a running job's progress vary in number and length.
    LongSummaryStatistics received =
        later.stream().mapToLong(attempt -> attempt.stats().bytesReceived()).summaryStatistics();
    targets.atMost(
        "Spread of their replies", (received.getMax() - received.getMin()) / 1e3, 10, "KB");
    try (Downloads downloads = new Downloads(run)) {
      long key = PRESENT.get(PRESENT.size() - 1);
      downloads.add(last.get(PRESENT.size() - 1), spelled(key), answer -> isRight(key, answer));
      downloads.report(TABLE);
    }
  }

  private Attempt lookUp(long key, String label) throws SQLException, InterruptedException {
    return Attempt.of(
        label + key,
        run.service(),
        () -> run.owner().withMaxRead(0).queryAsync(SQL, key),
        answer -> isRight(key, answer));
  }

  private boolean isRight(long key, QueryResult answer) throws SQLException {
    return answer.rows().isEmpty() == ABSENT.contains(key)
        && Ties.matches(run.plain(), spelled(key), answer);
  }

  private static String spelled(long key) {
    return SQL.replace("?", Long.toString(key));
  }
}
