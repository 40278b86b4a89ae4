package dev.tacit.bench;

import dev.tacit.bridge.Engine;
import java.io.PrintStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Holds a benchmark's figures back until its end, where no progress line can bury them. */
final class Report {
  private final List<String> paragraphs = new ArrayList<>();
  private final List<Chart> charts = new ArrayList<>();
  private final List<String> verdicts = new ArrayList<>();
  private final Targets targets = new Targets(verdicts::add);
  private final List<String> failures = new ArrayList<>();

  /** A measurement that others do not depend on. */
  interface Work {
    void run() throws Exception;
  }

  /** Measures, prints what there is to print even if that fails, and ends the process. */
  void runAndExit(Work work) {
    add(Runtime.getRuntime().availableProcessors() + " cores, " + Engine.kernels() + " kernels.");
    attempt("The benchmark", work);
    System.exit(print(System.out, Checkout.CHARTS));
  }

  /** A failure fails the benchmark, but only at its end, so that the other figures survive. */
  void attempt(String name, Work work) {
    try {
      work.run();
    } catch (Exception | LinkageError | InternalError e) {
      // The errors are those of Java 2D on a machine without fonts.
      System.err.println(name + " failed:");
      e.printStackTrace(System.err);
      failures.add(name + " FAILED: " + e);
    }
  }

  void add(String paragraph) {
    paragraphs.add(paragraph);
  }

  void add(Table<?> table) {
    add(table.toString());
  }

  void add(Chart chart) {
    if (!chart.isEmpty()) {
      charts.add(chart);
    }
  }

  Targets targets() {
    return targets;
  }

  /** Draws the charts, prints the figures and then the targets, and returns the exit status. */
  int print(PrintStream out, Path chartDirectory) {
    for (Chart chart : charts) {
      attempt("A chart", () -> add("Chart: " + chart.draw(chartDirectory)));
    }
    paragraphs.forEach(paragraph -> out.println("\n" + paragraph));
    out.println();
    verdicts.forEach(out::println);
    failures.forEach(out::println);
    return failures.isEmpty() ? targets.exitStatus() : 1;
  }
}
