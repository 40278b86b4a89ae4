package dev.tacit.bench;

import dev.tacit.reference.PlainDatabase;
import dev.tacit.sdk.TacitClient;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** Tacit's Q6 on 32,768 encrypted rows, beside NSHEDB's words and Kortekaas's bits. */
final class ScanComparison {
  private static final String NSHEDB = "NSHEDB";

  static final List<String> PAPERS = List.of(NSHEDB, "Kortekaas");

  private static final Pace PACE = new Pace(3, 5);

  private final Report report;
  private final Path tables;
  private final Measured tacit;
  private final List<Row> rows = new ArrayList<>();

  private record Row(String paper, Baselines.Scan scan) {}

  ScanComparison(Report report, Path tables) throws IOException, SQLException {
    this.report = report;
    this.tables = tables;
    this.tacit = measureTacit();
  }

  private static Measured measureTacit() throws IOException, SQLException {
    try (Scratch scratch = new Scratch();
        PlainDatabase plain = new PlainDatabase();
        ServiceProcess service = new ServiceProcess(Checkout.LAUNCHER, scratch.directory());
        TacitClient owner = service.connectWithoutReads("owner")) {
      owner.loadEncrypted(Q6Rows.TABLE, Q6Rows.write(scratch.directory(), plain), Q6Rows.ROLES);
      Series series =
          new Trials(service, owner, plain)
              .series(
                  PublicSession.texts("Q6", PACE.runs()).iterator()::next,
                  PACE.warmUps(),
                  PACE.repeats());
      return new Measured(
          String.format(Locale.ROOT, "Q6 on %,d", Q6Rows.COUNT), series, service.peakBytes());
    }
  }

  void run(List<String> papers) {
    papers.forEach(paper -> report.attempt(paper, () -> compare(paper)));
    report.add(Figures.cold("Tacit on encrypted rows, the first run", List.of(tacit)));
    report.add(Figures.seen("The same with the template seen: both sides' CPU", List.of(tacit)));
    report.add(
        new Table<>("The papers' Q6 on stock Lattigo: the server's work, measured", rows)
            .text("Paper", Row::paper)
            .number("Rows", 0, row -> row.scan.rows())
            .number("Wall s", 1, row -> row.scan.wallSeconds())
            .number("CPU s", 1, row -> row.scan.cpuSeconds())
            .number("Times Tacit's", 1, row -> ratio(row.scan)));
    Chart chart =
        new Chart("encrypted-papers", tacit.name() + " encrypted rows", "CPU, s")
            .bar("Tacit, template seen", "CPU", tacit.series().cpu())
            .bar("Tacit, first run", "CPU", tacit.series().first().cpu());
    rows.forEach(row -> chart.bar(row.paper, "CPU", row.scan.cpuSeconds()));
    report.add(chart);
  }

  private void compare(String paper) throws IOException {
    Baselines.Scan scan = Baselines.q6(paper.toLowerCase(Locale.ROOT), tables);
    if (scan.rows() != Q6Rows.COUNT) {
      throw new IllegalStateException(paper + " ran on other rows than Tacit: " + scan);
    }
    rows.add(new Row(paper, scan));
    if (paper.equals(NSHEDB)) {
      report.targets().atLeast("Q6: NSHEDB's CPU against Tacit's", ratio(scan), 100, "x");
    }
  }

  private double ratio(Baselines.Scan scan) {
    return scan.cpuSeconds() / tacit.series().cpu();
  }
}
