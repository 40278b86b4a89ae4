package dev.tacit.bench;

import static java.util.Objects.requireNonNull;

import dev.tacit.reference.Expected;
import dev.tacit.reference.Suite;
import dev.tacit.sdk.TacitClient;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;

/** Runs queries that others wrote on public tables, and compares with PostgreSQL's answers. */
public final class SuitesBenchmark {
  private static final String POSTGRES = "TACIT_BENCH_POSTGRES";

  private SuitesBenchmark() {}

  public static void main(String[] args) throws IOException, SQLException, InterruptedException {
    List<Suite> suites = new ArrayList<>();
    for (String folder : args) {
      if (Files.isDirectory(Path.of(folder))) {
        suites.addAll(Suite.in(Path.of(folder), SuitesBenchmark::postgres));
      }
    }
    if (suites.isEmpty()) {
      System.err.println(
          "Give a folder that has tables and queries.jsonl, or folders that do: bench/run suites"
              + " FOLDER");
      System.exit(2);
    }
    List<SuiteResult> results = new ArrayList<>();
    try (Scratch scratch = new Scratch();
        ServiceProcess service = new ServiceProcess(Checkout.LAUNCHER, scratch.directory());
        TacitClient client = service.connect("analyst")) {
      for (Suite suite : suites) {
        suite.tables().forEach(client::loadPublic);
        results.add(new SuiteResult(suite.name(), answer(suite, service, client)));
      }
    }
    System.out.printf("%n%s%n%n", SuiteResult.table(results));
    Targets targets = new Targets();
    SuiteResult.check(results, Attempt.SLOW_SECONDS, targets);
    System.exit(targets.exitStatus());
  }

  /** Runs each query of a suite whose tables are loaded, and then drops them. */
  static List<Attempt> answer(Suite suite, ServiceProcess service, TacitClient client)
      throws SQLException, InterruptedException {
    List<Attempt> attempts = new ArrayList<>();
    for (Expected query : suite.queries()) {
      attempts.add(Attempt.of(suite.name() + " " + query.name(), service, client, query));
    }
    suite.tables().keySet().forEach(client::drop);
    return attempts;
  }

  static String postgres() {
    String url = System.getenv(POSTGRES);
    if (url == null) {
      System.err.println(
          "queries.sql has no answers. Set " + POSTGRES + " to a PostgreSQL's JDBC URL.");
      System.exit(2);
    }
    return requireNonNull(url);
  }
}
