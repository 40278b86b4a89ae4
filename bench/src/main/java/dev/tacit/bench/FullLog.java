package dev.tacit.bench;

import com.google.common.base.Verify;
import dev.tacit.reference.Expected;
import dev.tacit.reference.PostgresAnswers;
import dev.tacit.reference.Suite;
import dev.tacit.sdk.TacitClient;
import dev.tacit.sdk.constraint.KeyValues;
import dev.tacit.sdk.log.LogBound;
import dev.tacit.sql.algebra.SqlWriter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;

/**
 * The queries with the log at its fullest, and with the same rows folded. Two transactions hold the
 * two states, so that their runs take turns and a drift in the machine's speed meets both.
 */
final class FullLog {

  private static final int TURNS = 5;

  private final Flights flights;
  private final StorageRun run;
  private final String postgres;

  private record Pair(List<Attempt> full, List<Attempt> folded) {
    static double seconds(List<Attempt> runs) {
      return Series.medianOf(runs.stream().mapToDouble(Attempt::seconds));
    }
  }

  FullLog(Flights flights, String postgres) {
    this.flights = flights;
    this.run = flights.run;
    this.postgres = postgres;
  }

  void measure() throws IOException, SQLException, InterruptedException {
    flights.addKey();
    flights.fold();
    fill();
    Map<String, Path> tables = new TreeMap<>(Suite.tables(flights.folder));
    tables.put("flights", run.scratch().resolve("changed.parquet"));
    run.plain()
        .execute("COPY flights TO " + SqlWriter.quote(String.valueOf(tables.get("flights"))));
    List<Pair> pairs = new ArrayList<>();
    try (TacitClient full = snapshot()) {
      long start = System.nanoTime();
      flights.fold();
      run.report()
          .add(
              String.format(
                  Locale.ROOT,
                  "Folding the fullest log took %.1f s.",
                  (System.nanoTime() - start) / 1e9));
      try (TacitClient folded = snapshot()) {
        for (Expected query :
            PostgresAnswers.of(
                postgres, tables, Files.readAllLines(flights.folder.resolve("queries.sql")))) {
          Pair pair = new Pair(new ArrayList<>(), new ArrayList<>());
          for (int turn = 0; turn < TURNS; turn++) {
            pair.full.add(Attempt.of(query.name(), run.service(), full, query));
            pair.folded.add(Attempt.of(query.name(), run.service(), folded, query));
          }
          pairs.add(pair);
        }
      }
    }
    report(pairs);
  }

  private TacitClient snapshot() {
    TacitClient session = run.owner().newSession();
    session.execute("BEGIN");
    session.tables();
    return session;
  }

  /** One more row, new or deleted, would fold it. */
  private void fill() throws IOException, SQLException {
    LogBound bound = LogBound.DEFAULT;
    long stored = flights.storedRows();
    int added = 0;
    for (int batch = 0; batch < bound.removed() / KeyValues.MOST_LISTED; batch++) {
      String keys = flights.someIds(KeyValues.MOST_LISTED);
      flights.change(
          (batch % 2 == 0 ? "DELETE FROM flights" : "UPDATE flights SET dep_delay = arr_delay")
              + keys);
      added += batch % 2 * KeyValues.MOST_LISTED;
    }
    flights.insertNew(bound.added() - added);
    Verify.verify(flights.storedRows() == stored, "the log was folded before it was full");
  }

  private void report(List<Pair> pairs) {
    ToDoubleFunction<Pair> ratio = pair -> Pair.seconds(pair.full) / Pair.seconds(pair.folded);
    run.report()
        .add(
            new Table<>(
                    "The queries, with %,d new and %,d deleted rows in the log. Medians of %d runs."
                        .formatted(LogBound.DEFAULT.added(), LogBound.DEFAULT.removed(), TURNS),
                    pairs)
                .text("Query", pair -> pair.full.get(0).name())
                .text("Steps", pair -> pair.full.get(0).paths())
                .text("Once folded", pair -> pair.folded.get(0).paths())
                .number("Wall s", 2, pair -> Pair.seconds(pair.full))
                .number("Once folded", 2, pair -> Pair.seconds(pair.folded))
                .number("Ratio", 2, ratio));
    Targets targets = run.report().targets();
    targets.atLeast(
        "Exact with the fullest log, and once folded",
        (double)
            pairs.stream()
                .filter(
                    pair ->
                        Stream.concat(pair.full.stream(), pair.folded.stream())
                            .allMatch(Attempt::exact))
                .count(),
        pairs.size(),
        "");
    targets.atMost(
        "Their time with it, over that once folded",
        pairs.stream().mapToDouble(pair -> Pair.seconds(pair.full)).sum()
            / pairs.stream().mapToDouble(pair -> Pair.seconds(pair.folded)).sum(),
        1.5,
        "x");
    Pair worst = Collections.max(pairs, Comparator.comparingDouble(ratio));
    targets.atMost(
        "The same of the worst: " + worst.full.get(0).name(), ratio.applyAsDouble(worst), 1.5, "x");
  }
}
