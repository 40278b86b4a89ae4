package dev.tacit.bench;

import static java.util.Objects.requireNonNull;

import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.plan.AccessPath;
import dev.tacit.reference.Expected;
import dev.tacit.reference.Suite;
import dev.tacit.sdk.TacitClient;
import dev.tacit.sql.algebra.SqlWriter;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** A folder whose largest table is {@code flights}, with an analyst's queries in queries.sql. */
final class FlightsStorage {
  private static final String TABLE = "flights";
  private static final int COMPARED_PER_PATH = 2;

  private final StorageRun run;
  private final Suite suite;
  private final Targets targets;

  private record Load(String name, LoadProcess.Cost cost, long bytes) {}

  FlightsStorage(StorageRun run, Path folder) throws IOException, SQLException {
    this.run = run;
    this.suite = Suite.in(folder, SuitesBenchmark::postgres).get(0);
    this.targets = run.report().targets();
  }

  void measure() throws IOException {
    Path file = requireNonNull(suite.tables().get(TABLE));
    // The small tables make the key, and warm the service for both kinds of load.
    suite
        .tables()
        .forEach(
            (table, small) -> {
              if (!table.equals(TABLE)) {
                run.owner().loadEncrypted(table, small);
                run.owner().loadPublic("public_" + table, small);
              }
            });
    long before = run.service().storedBytes();
    run.report()
        .add(run.load("flights with no options", () -> run.owner().loadEncrypted(TABLE, file)));
    targets.atMost(
        "Flights, with no options", (run.service().storedBytes() - before) / 1e6, 1250, "MB");
    run.report().attempt("The queries of flights", this::queries);
    run.report().attempt("The loads of flights", () -> loads(file));
  }

  private void loads(Path file) throws IOException, SQLException {
    Path tenfold = run.scratch().resolve("tenfold.parquet");
    run.plain()
        .execute(
            "COPY (SELECT f.* REPLACE (id + copy * (SELECT MAX(id) FROM %1$s) AS id) FROM %1$s f, range(10) copies(copy)) TO %2$s"
                .formatted(SqlWriter.quote(file.toString()), SqlWriter.quote(tenfold.toString())));
    Load open = load("public", false, file);
    Load bare = load("no_planes", true, file);
    Load large = load("no_planes_tenfold", true, tenfold);
    run.report()
        .add(
            new Table<>(
                    "Loads of flights, each by a new client with a heap of "
                        + LoadProcess.HEAP_MB
                        + " MB",
                    List.of(open, bare, large))
                .text("Load", load -> load.name.replace('_', ' '))
                .number("Rows", 0, load -> load.cost.rows())
                .number("Wall s", 1, load -> load.cost.seconds())
                .number("Client's CPU s", 1, load -> load.cost.cpu())
                .number("Client's peak MB", 0, load -> load.cost.peakBytes() / 1e6)
                .number("Encrypted MB", 1, load -> load.bytes / 1e6));
    targets.atMost("Flights, with no planes", bare.bytes / 1e6, 66, "MB");
    targets.atMost(
        "Its load, against a public one", bare.cost.seconds() / open.cost.seconds(), 3, "x");
    targets.atMost(
        "Its memory, at ten times the rows",
        (double) large.cost.peakBytes() / bare.cost.peakBytes(),
        1.25,
        "x");
  }

  private Load load(String name, boolean encrypted, Path file) throws IOException {
    long before = run.service().storedBytes();
    LoadProcess.Cost cost = LoadProcess.run(run, encrypted, "flights_" + name, file);
    return new Load(name, cost, run.service().storedBytes() - before);
  }

  private void queries() throws IOException, SQLException, InterruptedException {
    double before = Baselines.unitSeconds();
    List<Attempt> first = new ArrayList<>();
    for (Expected query : suite.queries()) {
      first.add(Attempt.of(query.name(), run.service(), run.owner(), query));
    }
    List<Attempt> forced = new ArrayList<>();
    TacitClient unread = run.owner().withMaxRead(0);
    for (int i = 0; i < first.size(); i++) {
      Expected query = suite.queries().get(i);
      if (first.get(i).steps(AccessPath.READ) > 0 && plansInTime(unread, query)) {
        forced.add(Attempt.of(query.name(), run.service(), unread, query));
      }
    }
    Yardstick unit = Yardstick.since(before);
    run.report().add(unit.toString());
    run.report()
        .add(
            Attempt.table(
                "First runs on flights, with planning and keys. CPU is both sides'.", first, unit));
    run.report()
        .add(Attempt.table("Those that read, and also have a plan with no reads", forced, unit));
    List<String> withoutReads =
        Stream.concat(first.stream(), forced.stream())
            .filter(attempt -> attempt.exact() && attempt.steps(AccessPath.READ) == 0)
            .map(Attempt::name)
            .toList();
    run.report().add("Exact with no reads: " + String.join(", ", withoutReads));
    targets.atLeast(
        "Exact on flights",
        (double) first.stream().filter(Attempt::exact).count(),
        first.size(),
        "");
    Attempt dearest = Collections.max(first, Comparator.comparingDouble(Attempt::cpu));
    targets.atMost("Most CPU on flights: " + dearest.name(), unit.units(dearest.cpu()), 400, "U");
    targets.atLeast("Exact on flights with no reads", withoutReads.size(), 12, "");
    targets.atMost(
        "Wrong on flights with no reads",
        (double)
            forced.stream().filter(attempt -> attempt.outcome() == Attempt.Outcome.WRONG).count(),
        0,
        "");
    compareWithDownloads(first);
  }

  private static boolean plansInTime(TacitClient client, Expected query) {
    try {
      double estimate = Trials.estimatedCpu(client.explain(query.sql()));
      System.err.printf(
          Locale.ROOT, "%s with no reads: estimated at %.1f s%n", query.name(), estimate);
      return estimate <= Attempt.SLOW_SECONDS;
    } catch (TacitException refusal) {
      System.err.println(query.name() + " with no reads: " + refusal.getMessage());
      return false;
    }
  }

  /** Takes the first queries that keep to each path. */
  private void compareWithDownloads(List<Attempt> first)
      throws IOException, SQLException, InterruptedException {
    try (Downloads downloads = new Downloads(run)) {
      for (AccessPath path : List.of(AccessPath.LOOKUP, AccessPath.SCAN, AccessPath.READ)) {
        int left = COMPARED_PER_PATH;
        for (int i = 0; left > 0 && i < first.size(); i++) {
          Attempt attempt = first.get(i);
          if (attempt.exact() && attempt.steps(path) == attempt.stats().paths().size()) {
            Expected query = suite.queries().get(i);
            downloads.add(
                Attempt.of(query.name(), run.service(), run.owner(), query),
                query.sql(),
                answer -> query.matches(answer.rows()));
            left--;
          }
        }
      }
      downloads.report("flights");
    }
  }
}
