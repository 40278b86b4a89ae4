package dev.tacit.cli;

import dev.tacit.sdk.ChangeEstimate;
import dev.tacit.sdk.ChangeListener;
import dev.tacit.sdk.PreparedCube;
import java.io.PrintWriter;
import java.util.List;

/** Prints what a change to an encrypted table will cost, and then its progress. */
public final class ChangeReport implements ChangeListener {
  /**
   * Where nobody is watching, progress is a few lines, and none for an upload smaller than this.
   */
  private static final long QUIET_BYTES = 200_000_000;

  private final Terminal terminal;
  private final boolean perColumn;
  private long total;
  private int shownSteps;
  private boolean uploading;

  private ChangeReport(Terminal terminal, boolean perColumn) {
    this.terminal = terminal;
    this.perColumn = perColumn;
  }

  public static ChangeReport ofLoad(Terminal terminal) {
    return new ChangeReport(terminal, true);
  }

  static ChangeReport ofStatement(Terminal terminal) {
    return new ChangeReport(terminal, false);
  }

  @Override
  public void rotationPlanned(List<String> tables, long uploadBytes) {
    terminal
        .err()
        .println(
            "To encrypt again: "
                + Sizes.count(tables.size(), "table")
                + ", with "
                + Sizes.bytes(uploadBytes)
                + " to upload in all");
  }

  @Override
  public synchronized void planned(ChangeEstimate estimate) {
    total = estimate.uploadBytes();
    shownSteps = 0;
    PrintWriter err = terminal.err();
    if (perColumn) {
      err.printf(
          "Encrypted size of %s, at depth %d on %s:%n",
          Sizes.count(estimate.rows(), "row"),
          estimate.encryption().depth(),
          estimate.encryption().ring());
      String line =
          "  %-"
              + estimate.columns().stream()
                  .mapToInt(size -> size.column().name().length())
                  .reduce("column".length(), Math::max)
              + "s  %9s  %16s  %13s%n";
      err.printf(line, "column", "size", "of it, to filter", "of it, to sum");
      estimate
          .columns()
          .forEach(
              size ->
                  err.printf(
                      line,
                      size.column().name(),
                      Sizes.bytes(size.bytes()),
                      part(size.filterBytes()),
                      part(size.sumBytes())));
      estimate.abilities().forEach(err::println);
      long planes =
          estimate.columns().stream().mapToLong(size -> size.filterBytes() + size.sumBytes()).sum();
      if (planes > 0) {
        err.println(
            "The planes to filter and sum take "
                + Sizes.bytes(planes)
                + ". For a new table, --filter and --sum choose them, and --no-planes stores"
                + " none.");
      }
    }
    err.println("To upload: " + Sizes.bytes(total));
  }

  @Override
  public synchronized void cubePlanned(PreparedCube cube) {
    total = cube.bytes();
    shownSteps = 0;
    terminal
        .err()
        .println(
            "Cube " + cube.id() + " (" + cube.layout() + "), to upload: " + Sizes.bytes(total));
  }

  private static String part(long bytes) {
    return bytes == 0 ? "-" : Sizes.bytes(bytes);
  }

  @Override
  public synchronized void uploaded(long bytes) {
    int filled = (int) Math.min(StatusLine.BAR, StatusLine.BAR * bytes / Math.max(1, total));
    String bar = StatusLine.bar(filled) + " " + Sizes.bytes(bytes) + " of " + Sizes.bytes(total);
    int steps = terminal.interactive() ? filled : filled / 3;
    if (terminal.interactive() && filled < StatusLine.BAR) {
      terminal.status().show(bar);
    } else if (steps > shownSteps && (terminal.interactive() || total >= QUIET_BYTES)) {
      terminal.err().println(bar);
    }
    uploading = filled < StatusLine.BAR;
    shownSteps = steps;
  }

  /** Whether its own bar shows the progress. */
  synchronized boolean isUploading() {
    return uploading;
  }

  @Override
  public void note(String sentence) {
    terminal.err().println("note: " + sentence);
  }
}
