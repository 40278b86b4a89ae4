package dev.tacit.bench;

import static dev.tacit.bench.Q6Rows.COMPARED;
import static dev.tacit.bench.Q6Rows.TABLE;
import static java.util.Objects.requireNonNull;

import dev.tacit.bridge.Engine;
import dev.tacit.protocol.encrypted.Manifest;
import dev.tacit.protocol.table.LoadMode;
import dev.tacit.protocol.table.TableLayout;
import dev.tacit.reference.PlainDatabase;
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
import java.util.Map;
import java.util.Random;

/**
 * TPC-H Q6 on one chunk of the word layout, beside the digit layout. With every compared column
 * declared 15 bits wide, the circuit is NSHEDB's: five comparisons of full words.
 */
public final class WordBenchmark {
  private static final long SEED = 20_240_229;
  private static final String FULL_WORDS =
      """
      CREATE TABLE lineitem (
        l_shipdate DATE NOT NULL RANGE '1970-01-01' TO '2059-09-18' ROLES (FILTER),
        l_discount DECIMAL(15,2) NOT NULL RANGE 0 TO 327.67 ROLES (FILTER, SUM),
        l_quantity DECIMAL(15,2) NOT NULL RANGE 0 TO 327.67 ROLES (FILTER),
        l_extendedprice DECIMAL(15,2) NOT NULL ROLES (SUM)) WITH (layout = word)
      """;

  /** How the table is stored. */
  private enum Way {
    FULL_WORDS,
    FITTED_WORDS,
    DIGITS
  }

  /** The {@code dateBytes} are those of a column that only filters, for each row. */
  private record Result(
      Way way,
      List<Integer> bits,
      Series series,
      double rowBytes,
      double dateBytes,
      long peakBytes) {}

  private WordBenchmark() {}

  public static void main(String[] args) throws IOException, SQLException {
    List<Result> results = new ArrayList<>();
    Yardstick unit;
    try (Scratch scratch = new Scratch();
        PlainDatabase plain = new PlainDatabase()) {
      Path file = Q6Rows.write(scratch.directory(), plain);
      double before = Baselines.unitSeconds();
      for (Way way : Way.values()) {
        results.add(measure(way, scratch.directory().resolve(way.name()), file, plain));
      }
      unit = Yardstick.since(before);
    }
    System.exit(report(results, unit));
  }

  private static Result measure(Way way, Path directory, Path file, PlainDatabase plain)
      throws IOException, SQLException {
    try (ServiceProcess service =
            new ServiceProcess(Checkout.LAUNCHER, Files.createDirectories(directory));
        TacitClient owner = service.connectWithoutReads("owner")) {
      System.err.println("Q6 on " + way);
      if (way == Way.FULL_WORDS) {
        owner.execute(FULL_WORDS);
      }
      owner.loadEncrypted(
          TABLE,
          file,
          switch (way) {
            case FULL_WORDS -> LoadOptions.DEFAULT.mode(LoadMode.APPEND);
            case FITTED_WORDS -> Q6Rows.ROLES.layout(TableLayout.WORD);
            case DIGITS -> Q6Rows.ROLES;
          });
      Random random = new Random(SEED);
      Series series =
          new Trials(service, owner, plain)
              .series(() -> requireNonNull(Tpch.queries(random).get("Q6")), 0, 1);
      Manifest manifest = service.manifest(TABLE);
      Map<String, Long> sizes = service.blobBytes();
      int date = manifest.shape().indexOf(COMPARED.get(0));
      return new Result(
          way,
          COMPARED.stream().map(column -> manifest.shape().column(column).bits()).toList(),
          series,
          sizes.values().stream().mapToDouble(Long::doubleValue).sum() / Q6Rows.COUNT,
          manifest.chunks().stream()
                  .mapToDouble(chunk -> requireNonNull(sizes.get(chunk.get(date))))
                  .sum()
              / Q6Rows.COUNT,
          service.peakBytes());
    }
  }

  private static int report(List<Result> results, Yardstick unit) {
    System.out.printf(
        Locale.ROOT,
        "%nQ6 on %,d rows, %d cores, %s kernels. Every answer equals DuckDB's. "
            + "%s%n%nLayout        Compared bits  Wall s   CPU s        U  First run s  Keys MB "
            + " Bytes a row  Peak MB%n",
        Q6Rows.COUNT,
        Runtime.getRuntime().availableProcessors(),
        Engine.kernels(),
        unit);
    for (Result result : results) {
      Series series = result.series;
      System.out.printf(
          Locale.ROOT,
          "%-13s %13s %7.2f %7.2f %,8.0f %12.2f %8.0f %,12.0f %,8.0f%n",
          result.way.name().toLowerCase(Locale.ROOT).replace('_', ' '),
          result.bits,
          series.seconds(),
          series.cpu(),
          unit.units(series.cpu()),
          series.first().seconds(),
          series.keyBytes() / 1e6,
          result.rowBytes,
          result.peakBytes / 1e6);
    }
    Result full = results.get(0);
    System.out.printf(
        Locale.ROOT,
        "Full words take %.0f times the CPU of digits.%n%n",
        full.series.cpu() / results.get(results.size() - 1).series.cpu());
    Targets targets = new Targets();
    targets.atMost(
        "Service's peak memory",
        results.stream().mapToLong(Result::peakBytes).max().orElseThrow() / 1e9,
        12,
        "GB");
    targets.atMost("A filter-only word, per row", full.dateBytes, 130, "B");
    return targets.exitStatus();
  }
}
