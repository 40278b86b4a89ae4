package dev.tacit.bench;

import com.google.common.collect.Streams;
import dev.tacit.sdk.QueryResult;
import dev.tacit.sdk.constraint.KeyValues;
import dev.tacit.sdk.log.LogBound;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;

/** What a change of one row moves, and whether that follows its values. */
final class SmallChanges {
  /** A request names the length of the log, which gains a digit now and then. */
  private static final int COUNTER_BYTES = 4;

  private static final List<String> VALUES =
      List.of(
          "1400, 'UA'",
          "200, 'AA'",
          "9000000000000000000, 'a carrier that has never flown from New York, é'",
          "NULL, NULL",
          "17, 'B6'",
          "4983, 'HA'");

  private final Flights flights;
  private final List<Kind> kinds = new ArrayList<>();

  private record Kind(String name, List<QueryResult.Stats> runs) {
    double most(ToDoubleFunction<QueryResult.Stats> figure) {
      return runs.stream().mapToDouble(figure).max().orElseThrow();
    }

    double spread(ToDoubleFunction<QueryResult.Stats> figure) {
      return most(figure) + most(run -> -figure.applyAsDouble(run));
    }
  }

  SmallChanges(Flights flights) {
    this.flights = flights;
  }

  void measure() throws SQLException {
    flights.addKey();
    flights.fold();
    byKey("");
    for (int batch = 0; batch < 3; batch++) {
      flights.change("DELETE FROM flights" + flights.someIds(KeyValues.MOST_LISTED));
    }
    flights.insertNew(LogBound.DEFAULT.added() - KeyValues.MOST_LISTED);
    byKey(", long log");
    flights.run.owner().execute("ALTER TABLE flights DROP CONSTRAINT flights_pkey");
    add(
        "INSERT with no key",
        inserts(Stream.generate(flights::newId).limit(VALUES.size()).toList()));
    report();
  }

  private void byKey(String state) throws SQLException {
    List<Long> ids = Stream.generate(flights::newId).limit(VALUES.size()).toList();
    long stored = flights.number("SELECT MIN(id) FROM flights");
    add("INSERT" + state, inserts(ids));
    // The unusual rows are deleted, so that no fold widens a column for them.
    List<Long> targets = List.of(ids.get(0), stored, ids.get(2), ids.get(3), Long.MAX_VALUE, -1L);
    add(
        "UPDATE" + state,
        Streams.zip(
                VALUES.stream(),
                targets.stream(),
                "UPDATE flights SET (distance, carrier) = (%s) WHERE id = %d"::formatted)
            .toList());
    add(
        "DELETE" + state,
        targets.stream().map(id -> "DELETE FROM flights WHERE id = " + id).toList());
  }

  private static List<String> inserts(List<Long> ids) {
    return Streams.zip(
            VALUES.stream(),
            ids.stream(),
            "INSERT INTO flights (distance, carrier, id) VALUES (%s, %d)"::formatted)
        .toList();
  }

  /** The first statement uploads keys, and fetches what a client keeps. */
  private void add(String name, List<String> statements) throws SQLException {
    List<QueryResult.Stats> runs = new ArrayList<>();
    for (String sql : statements) {
      runs.add(flights.change(sql).stats());
      System.err.println(name + ": " + runs.get(runs.size() - 1));
    }
    kinds.add(new Kind(name, runs.subList(1, runs.size())));
  }

  private void report() {
    Report report = flights.run.report();
    report.add(
        new Table<>(
                "Changes of one row, with rows found and not, new texts, huge numbers and NULLs."
                    + " The most of each.",
                kinds)
            .text("Change", Kind::name)
            .number("Wall s", 3, kind -> kind.most(QueryResult.Stats::seconds))
            .number("Rounds", 0, kind -> kind.most(QueryResult.Stats::rounds))
            .number("Sent KB", 1, kind -> kind.most(QueryResult.Stats::bytesSent) / 1e3)
            .number("Received KB", 1, kind -> kind.most(QueryResult.Stats::bytesReceived) / 1e3));
    Targets targets = report.targets();
    targets.atMost(
        "Upload of an INSERT with no key",
        kinds.get(kinds.size() - 1).most(QueryResult.Stats::bytesSent) / 1e3,
        16,
        "KB");
    targets.atMost(
        "Most bytes that a change by key moves",
        kinds.stream()
                .mapToDouble(kind -> kind.most(run -> run.bytesSent() + run.bytesReceived()))
                .max()
                .orElseThrow()
            / 1e6,
        2,
        "MB");
    targets.atMost(
        "Spread of their rounds",
        kinds.stream()
            .mapToDouble(kind -> kind.spread(QueryResult.Stats::rounds))
            .max()
            .orElseThrow(),
        0,
        "");
    targets.atMost(
        "Spread of their requests",
        kinds.stream()
            .mapToDouble(kind -> kind.spread(QueryResult.Stats::bytesSent))
            .max()
            .orElseThrow(),
        COUNTER_BYTES,
        "B");
  }
}
