package dev.tacit.bench;

import dev.tacit.distribution.Datasets;
import dev.tacit.protocol.plan.AccessPath;
import dev.tacit.reference.Suite;
import dev.tacit.reference.Tpch;
import dev.tacit.reference.TpchQueries;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;

/** Queries that others wrote, each run once on tables that were encrypted with no options. */
final class PlainLoads {
  private static final long SEED = 20_240_229;
  private static final int SECONDS = 30;
  private static final double TPCH_SCALE = 0.1;
  private static final List<String> SUITES = List.of("ssb", "tpcds", "sqllogictest");

  private final StorageRun run;

  PlainLoads(StorageRun run) {
    this.run = run;
  }

  void measureSuites(Path folder) throws IOException, SQLException, InterruptedException {
    List<SuiteResult> results = new ArrayList<>();
    results.add(suites(folder.resolve("cases")));
    results.add(real(new Datasets(folder.resolve("real"))));
    for (String name : SUITES) {
      results.add(suites(folder.resolve("suites").resolve(name)));
    }
    report(results);
  }

  /** The suites in a folder count as one. */
  private SuiteResult suites(Path folder) throws IOException, SQLException, InterruptedException {
    List<Suite> suites = Suite.in(folder, SuitesBenchmark::postgres);
    if (suites.isEmpty()) {
      throw new IOException(folder + " holds no queries");
    }
    List<Attempt> attempts = new ArrayList<>();
    for (Suite suite : suites) {
      run.load(suite.name(), () -> suite.tables().forEach(run.owner()::loadEncrypted));
      attempts.addAll(SuitesBenchmark.answer(suite, run.service(), run.owner()));
    }
    return new SuiteResult(String.valueOf(folder.getFileName()), attempts);
  }

  private SuiteResult real(Datasets datasets)
      throws IOException, SQLException, InterruptedException {
    for (String table : datasets.tables()) {
      run.load(
          table,
          () -> run.owner().loadEncrypted(table, datasets.file(table), datasets.options(table)));
      datasets.load(table, run.plain());
    }
    List<Attempt> attempts = new ArrayList<>();
    for (String table : datasets.tables()) {
      int number = 0;
      for (String sql : datasets.queries(table)) {
        attempts.add(run.attempt(table + " " + ++number, sql));
      }
    }
    datasets.tables().forEach(run.owner()::drop);
    return new SuiteResult("real", attempts);
  }

  void measureTpch() throws IOException, SQLException, InterruptedException {
    Map<String, Path> files = new LinkedHashMap<>();
    for (String table : Tpch.ALL_TABLES) {
      Path file = Tpch.generate(table, TPCH_SCALE, run.scratch());
      Tpch.load(table, file, run.plain());
      files.put(table, file);
    }
    String name = "TPC-H at scale factor " + TPCH_SCALE;
    run.report().add(run.load(name, () -> files.forEach(run.owner()::loadEncrypted)));
    double before = Baselines.unitSeconds();
    List<Attempt> attempts = new ArrayList<>();
    for (Map.Entry<String, String> query :
        TpchQueries.all(new Random(SEED), TPCH_SCALE).entrySet()) {
      attempts.add(run.attempt(query.getKey(), query.getValue()));
    }
    Yardstick unit = Yardstick.since(before);
    run.report().add(unit.toString());
    run.report().add(Attempt.table(name + ". CPU is both sides'.", attempts, unit));
    report(List.of(new SuiteResult("tpch", attempts)));
  }

  private void report(List<SuiteResult> results) {
    Table<SuiteResult> table = SuiteResult.table(results);
    for (AccessPath path : List.of(AccessPath.LOOKUP, AccessPath.SCAN, AccessPath.READ)) {
      table.number("Steps by " + path, 0, result -> result.steps(path));
    }
    run.report().add(table);
    SuiteResult.check(results, SECONDS, run.report().targets());
  }
}
