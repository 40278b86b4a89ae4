package dev.tacit.bench;

import dev.tacit.protocol.table.LoadMode;
import dev.tacit.reference.PlainDatabase;
import dev.tacit.reference.Ties;
import dev.tacit.reference.Tpch;
import dev.tacit.sdk.LoadOptions;
import dev.tacit.sdk.TacitClient;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** A public load of TPC-H's lineitem from CSV, beside DuckDB's own conversion of it to Parquet. */
public final class LoadBenchmark {
  private static final int TURNS = 3;
  private static final String TOTALS =
      "SELECT l_returnflag, COUNT(*), SUM(l_orderkey), SUM(l_extendedprice), MAX(l_shipdate),"
          + " SUM(LENGTH(l_comment)) FROM lineitem GROUP BY 1 ORDER BY 1";

  private final Report report = new Report();

  private record Turn(double seconds, double plainSeconds) {}

  private LoadBenchmark() {}

  public static void main(String[] args) {
    Arguments arguments =
        Arguments.orExit(args, new Arguments(1, List.of()), Arguments.LEAST_SCALE);
    LoadBenchmark benchmark = new LoadBenchmark();
    benchmark.report.runAndExit(() -> benchmark.run(arguments.scale()));
  }

  private void run(double scale) throws IOException, SQLException {
    List<Turn> turns = new ArrayList<>();
    try (Scratch scratch = new Scratch();
        PlainDatabase plain = new PlainDatabase();
        ServiceProcess service = new ServiceProcess(Checkout.LAUNCHER, scratch.directory());
        TacitClient provider = service.connect("provider")) {
      Path file = Tpch.generate("lineitem", scale, scratch.directory());
      for (int turn = 0; turn < TURNS; turn++) {
        long start = System.nanoTime();
        provider.loadPublic("lineitem", file, LoadOptions.DEFAULT.mode(LoadMode.REPLACE));
        long loaded = System.nanoTime();
        plain.execute(
            "COPY (FROM read_csv('%s')) TO '%s'"
                .formatted(file, scratch.directory().resolve("plain.parquet")));
        turns.add(new Turn((loaded - start) / 1e9, (System.nanoTime() - loaded) / 1e9));
      }
      Tpch.load("lineitem", file, plain);
      if (!Ties.matches(plain, TOTALS, provider.query(TOTALS))) {
        throw new IllegalStateException("The loaded table differs from DuckDB's.");
      }
      report.add(
          new Table<>(
                  String.format(
                      Locale.ROOT,
                      "Loads of %,d MB of CSV, in turns. The table's totals equal DuckDB's",
                      Files.size(file) / 1_000_000),
                  turns)
              .number("Tacit s", 1, Turn::seconds)
              .number("DuckDB s", 1, Turn::plainSeconds));
    }
    report
        .targets()
        .atMost(
            "The median load, against DuckDB",
            Series.medianOf(turns.stream().mapToDouble(turn -> turn.seconds / turn.plainSeconds)),
            3,
            "x");
  }
}
