package dev.tacit.bench;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.common.base.Splitter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToDoubleFunction;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Runs one benchmark in this checkout and in another, in turns, and compares their wall times. */
public final class CompareBenchmark {
  private static final double ALLOWED = 1.1;
  private static final Pattern GAP = Pattern.compile(" {2,}");

  private final Report report = new Report();

  /** A query's run, which is its first or a later one. */
  record Run(String query, boolean cold) {}

  private CompareBenchmark() {}

  public static void main(String[] args) {
    if (args.length < 3
        || !Files.isExecutable(Path.of(args[0], "bench/run"))
        || !args[1].matches("[1-9]")) {
      System.err.println("Usage: bench/run compare OTHER_CHECKOUT TURNS NAME [ARGUMENT...]");
      System.exit(2);
    }
    CompareBenchmark benchmark = new CompareBenchmark();
    benchmark.report.runAndExit(
        () ->
            benchmark.run(
                Path.of(args[0]),
                Integer.parseInt(args[1]),
                List.of(args).subList(2, args.length)));
  }

  private void run(Path other, int turns, List<String> benchmark)
      throws IOException, InterruptedException {
    Map<Run, Double> before = new LinkedHashMap<>();
    Map<Run, Double> after = new LinkedHashMap<>();
    // The order reverses each turn, so that a drifting machine favours neither.
    for (int i = 0; i < 2 * turns; i++) {
      boolean ours = i % 2 != i / 2 % 2;
      String figures = figures(ours ? Checkout.ROOT : other, benchmark);
      wallTimes(figures)
          .forEach((run, time) -> (ours ? after : before).merge(run, time, Math::min));
      if (i >= 2 * turns - 2) {
        report.add((ours ? "Here: " : "There: ") + figures.strip());
      }
    }
    if (before.isEmpty() || !before.keySet().equals(after.keySet())) {
      throw new IllegalStateException("The two checkouts did not time the same queries.");
    }
    ToDoubleFunction<Run> ratio =
        run -> requireNonNull(after.get(run)) / requireNonNull(before.get(run));
    report.add(
        new Table<>("The least wall time of " + turns, List.copyOf(after.keySet()))
            .text("Query", Run::query)
            .text("Run", run -> run.cold ? "cold" : "seen")
            .number("There, ms", 1, run -> requireNonNull(before.get(run)))
            .number("Here, ms", 1, run -> requireNonNull(after.get(run)))
            .number("Ratio", 2, ratio));
    for (boolean cold : List.of(true, false)) {
      double mean =
          after.keySet().stream()
              .filter(run -> run.cold == cold)
              .mapToDouble(ratio)
              .map(Math::log)
              .average()
              .orElseThrow();
      report
          .targets()
          .atMost(
              (cold ? "Cold" : "Seen") + ", geometric mean of the ratios",
              Math.exp(mean),
              ALLOWED,
              "x");
    }
  }

  /** A wrong answer fails the comparison. A missed target is only shown, among the figures. */
  private static String figures(Path checkout, List<String> benchmark)
      throws IOException, InterruptedException {
    Process process =
        new ProcessBuilder(
                Stream.concat(
                        Stream.of(checkout.resolve("bench/run").toString()), benchmark.stream())
                    .toList())
            .redirectError(ProcessBuilder.Redirect.INHERIT)
            .start();
    String figures = new String(process.getInputStream().readAllBytes(), UTF_8);
    if (process.waitFor() > 1 || figures.contains(" FAILED: ")) {
      throw new IllegalStateException("It failed in " + checkout + ":\n" + figures);
    }
    return figures;
  }

  /**
   * Reads the tables of {@link Figures}, since that is all that an older checkout gives. Of two
   * rows for a run, the faster counts.
   */
  static Map<Run, Double> wallTimes(String figures) {
    Map<Run, Double> times = new LinkedHashMap<>();
    List<String> header = List.of();
    for (String line : figures.lines().toList()) {
      List<String> cells = Splitter.on(GAP).splitToList(line.strip());
      if (cells.contains("Wall ms") || line.isBlank()) {
        header = cells;
      } else if (header.contains("Wall ms")) {
        times.merge(
            new Run(cells.get(0), !header.contains("Timed")),
            Double.parseDouble(cells.get(header.indexOf("Wall ms")).replace(",", "")),
            Math::min);
      }
    }
    return times;
  }
}
