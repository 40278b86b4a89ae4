package dev.tacit.bench;

import static java.util.Objects.requireNonNull;

import dev.tacit.reference.PlainDatabase;
import dev.tacit.sdk.TacitClient;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;

/** Small changes and transactions on the encrypted flights, and what their log costs a query. */
public final class WritesBenchmark {
  /** The first needs the table without a key, and the last leaves it with unusual values. */
  private static final List<String> PARTS = List.of("rate", "full", "transfers", "small");

  private WritesBenchmark() {}

  public static void main(String[] args) {
    if (args.length == 0 || !Files.exists(Path.of(args[0], "flights.parquet"))) {
      System.err.println(
          "Give a folder that has flights.parquet, the tables beside it and queries.sql: bench/run"
              + " writes FOLDER");
      System.exit(2);
    }
    List<String> parts = Arguments.namesOrExit(Arrays.copyOfRange(args, 1, args.length), PARTS);
    String postgres = SuitesBenchmark.postgres();
    Report report = new Report();
    report.runAndExit(() -> run(Path.of(args[0]), parts, postgres, report));
  }

  private static void run(Path folder, List<String> parts, String postgres, Report report)
      throws IOException, SQLException {
    try (Scratch scratch = new Scratch();
        PlainDatabase plain = new PlainDatabase();
        ServiceProcess service = new ServiceProcess(Checkout.LAUNCHER, scratch.directory());
        TacitClient owner = service.connect(StorageRun.USER)) {
      Flights flights =
          new Flights(new StorageRun(report, scratch.directory(), service, owner, plain), folder);

      Map<String, Report.Work> work =
          Map.of(
              "rate", new InsertRate(flights, postgres)::measure,
              "small", new SmallChanges(flights)::measure,
              "full", new FullLog(flights, postgres)::measure,
              "transfers", () -> Transfers.measure(flights));
      PARTS.stream()
          .filter(parts::contains)
          .forEach(part -> report.attempt(part, requireNonNull(work.get(part))));
      report
          .targets()
          .atMost(
              "Rows that differ from DuckDB's at the end", (double) flights.differences(), 0, "");
    }
  }
}
