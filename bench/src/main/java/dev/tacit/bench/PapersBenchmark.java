package dev.tacit.bench;

import dev.tacit.reference.Tpch;
import io.trino.tpch.TpchEntity;
import io.trino.tpch.TpchTable;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** Tacit beside the papers' algorithms on this machine, and what the papers report from theirs. */
public final class PapersBenchmark {
  private static final String HADES = "HADES";
  private static final double MILLION_LINE_ITEMS = 0.1667;
  private static final double BASELINES_SCALE = 0.1;

  private static final String HADES_MACHINE = "128 threads of an AMD EPYC 9654";
  private static final List<Quoted> QUOTED =
      List.of(
          new Quoted(HADES, "Q1", "1M public line items", 760.8, "1 thread of an AMD EPYC 9654"),
          new Quoted(HADES, "Q1", "1M public line items", 17.2, HADES_MACHINE),
          new Quoted(HADES, "Q4", "1M public orders", 14.9, HADES_MACHINE),
          new Quoted(HADES, "Q6", "1M public line items", 80.5, HADES_MACHINE),
          new Quoted(
              "NSHEDB", "Q6", "32K encrypted rows", 590, "1 thread of a 5.1 GHz Intel Raptor Lake"),
          new Quoted(
              "Kortekaas",
              "Q6",
              "6,001,215 encrypted rows",
              2179,
              "192 threads of four 2.2 GHz Intel Xeon E7-8890 v4"));

  private record Quoted(String paper, String query, String rows, double seconds, String hardware) {}

  private PapersBenchmark() {}

  public static void main(String[] args) {
    List<String> papers = Stream.concat(Stream.of(HADES), ScanComparison.PAPERS.stream()).toList();
    Arguments arguments =
        Arguments.orExit(args, new Arguments(MILLION_LINE_ITEMS, papers), Arguments.LEAST_SCALE);
    Report report = new Report();
    report.runAndExit(() -> run(arguments, report));
  }

  private static void run(Arguments arguments, Report report) throws IOException {
    report.add(
        "Tacit's answers equal DuckDB's, and each baseline's equals its own plaintext evaluation.");
    try (Scratch scratch = new Scratch()) {
      Path tables = scratch.directory();
      for (String table : Tpch.TABLES) {
        writeAsDbgen(table, tables);
      }
      if (arguments.names().contains(HADES)) {
        report.attempt(HADES, () -> new HadesComparison(report, tables, arguments.scale()).run());
      }
      List<String> scans =
          arguments.names().stream().filter(ScanComparison.PAPERS::contains).toList();
      if (!scans.isEmpty()) {
        report.attempt("Encrypted Q6", () -> new ScanComparison(report, tables).run(scans));
      }
    }
    report.add(
        new Table<>("QUOTED from the papers, not measured here", QUOTED)
            .text("Paper", Quoted::paper)
            .text("Query", Quoted::query)
            .text("Table", Quoted::rows)
            .number("Wall s", 1, Quoted::seconds)
            .text("Hardware", Quoted::hardware));
  }

  private static void writeAsDbgen(String table, Path directory) throws IOException {
    try (Writer out = Files.newBufferedWriter(directory.resolve(table + ".tbl"))) {
      for (TpchEntity row : TpchTable.getTable(table).createGenerator(BASELINES_SCALE, 1, 1)) {
        out.append(row.toLine()).append('\n');
      }
    }
  }
}
