package dev.tacit.bench;

import static dev.tacit.bench.PublicSession.QUERIES;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Tacit's cold CPU on public tables, beside HADES's as extrapolated to the same rows. */
final class HadesComparison {
  private final Report report;
  private final Path tables;
  private final Baselines.HadesSizes sizes;
  private final PublicSession tacit;
  private final List<Row> rows = new ArrayList<>();
  private final Chart chart = new Chart("hades", "Public tables: Tacit and HADES", "CPU, s");

  /** One reduction, with its CPU seconds on the rows that Tacit's query filters. */
  private record Row(String query, Extrapolation line, long filtered, double cpu) {}

  HadesComparison(Report report, Path tables, double scale) throws IOException {
    this.report = report;
    this.tables = tables;
    this.sizes = Baselines.hadesSizes();
    this.tacit = PublicSession.measure(scale, new Pace(0, 1));
  }

  void run() {
    QUERIES.forEach(query -> report.attempt("HADES's " + query, () -> compare(query)));
    report.add(
        Figures.cold(
            "Tacit on public tables, cold, by line items: both sides' CPU, with cubes and keys",
            QUERIES.stream().map(tacit::row).toList()));
    report.add(
        new Table<>("HADES on stock Lattigo: the server's CPU, measured at two sizes", rows)
            .text("Query", Row::query)
            .text("Reduction", row -> row.line.small().name())
            .number("Line items", 0, row -> row.line.small().rows())
            .number("CPU s", 1, row -> row.line.small().cpuSeconds())
            .number("Line items", 0, row -> row.line.large().rows())
            .number("CPU s", 1, row -> row.line.large().cpuSeconds())
            .number("Rows to filter", 0, Row::filtered)
            .number("EXTRAPOLATED CPU s", 0, Row::cpu)
            .number("Times Tacit's", 0, row -> row.cpu / coldCpu(row.query)));
    report.add(chart);
  }

  private void compare(String query) throws IOException {
    long filtered = query.equals("Q4") ? tacit.lateOrders() : tacit.lineItems();
    List<Row> reductions =
        Extrapolation.of(
                Baselines.hades(query, sizes.rows().get(0), tables),
                Baselines.hades(query, sizes.rows().get(1), tables))
            .stream()
            .map(
                line ->
                    new Row(query, line, filtered, line.cpuSeconds(filtered, sizes.rowsPerChunk())))
            .toList();
    rows.addAll(reductions);
    double best = reductions.stream().mapToDouble(Row::cpu).min().orElseThrow();
    chart
        .bar(query, "Tacit, cold", coldCpu(query))
        .bar(query, "HADES's best reduction, extrapolated", best);
    report
        .targets()
        .atLeast(query + ": HADES, extrapolated, against cold", best / coldCpu(query), 100, "x");
  }

  private double coldCpu(String query) {
    return tacit.of(query).first().cpu();
  }
}
