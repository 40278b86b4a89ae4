package dev.tacit.bench;

import static dev.tacit.bench.micro.Lineitem.RING;

import dev.tacit.bench.Baselines.Kernel;
import dev.tacit.bench.Baselines.Method;
import dev.tacit.bench.micro.Lineitem;
import java.io.IOException;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.results.Result;
import org.openjdk.jmh.results.RunResult;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;
import org.openjdk.jmh.runner.options.VerboseMode;

/** Single operations: through JMH, through Go's benchmarks, and beside stock Lattigo. */
public final class MicroBenchmark {
  private static final TimeValue ITERATION = TimeValue.milliseconds(200);
  private static final int TIMED_ITERATIONS = 5;

  private final Report report = new Report();

  private MicroBenchmark() {}

  public static void main(String[] args) {
    MicroBenchmark benchmark = new MicroBenchmark();
    Map<String, Report.Work> parts = new LinkedHashMap<>();
    parts.put("jmh", benchmark::jmh);
    parts.put("go", benchmark::go);
    parts.put("kernels", benchmark::kernels);
    parts.put("encrypt", benchmark::encrypt);
    parts.keySet().retainAll(Arguments.namesOrExit(args, List.copyOf(parts.keySet())));
    benchmark.report.runAndExit(() -> parts.forEach(benchmark.report::attempt));
  }

  private void jmh() throws RunnerException {
    System.err.println("Running JMH");
    Collection<RunResult> results =
        new Runner(
                new OptionsBuilder()
                    .forks(1)
                    .warmupTime(ITERATION)
                    .measurementTime(ITERATION)
                    .measurementIterations(TIMED_ITERATIONS)
                    .mode(Mode.AverageTime)
                    .timeUnit(TimeUnit.MICROSECONDS)
                    .shouldFailOnError(true)
                    .verbosity(VerboseMode.SILENT)
                    .build())
            .run();
    report.add(
        new Table<>("JMH, on one thread, at ring " + RING.name(), List.copyOf(results))
            .text("Operation", MicroBenchmark::name)
            .number("Mean us", 2, result -> primary(result).getScore())
            .number(
                "Deviation us",
                2,
                result -> primary(result).getStatistics().getStandardDeviation()));
  }

  private static String name(RunResult result) {
    return result.getParams().getBenchmark().replace(Lineitem.class.getPackageName() + ".", "");
  }

  private static Result<?> primary(RunResult result) {
    return result.getPrimaryResult();
  }

  private void go() throws IOException {
    System.err.println("Running the engine's benchmarks");
    String engine = Checkout.ROOT.resolve("native-bridge/engine").toString();
    List<String> command =
        List.of(
            "go",
            "-C",
            engine,
            "test",
            "./kernel",
            "./backend/cpu",
            "-run=^$",
            "-bench=.",
            "-benchtime=300ms");
    report.add(
        new Table<>("The engine's Go benchmarks", Timing.ofGoTest(Programs.output(command)))
            .text("Operation", Timing::name)
            .number("Mean us", 1, Timing::micros));
  }

  private void kernels() throws IOException {
    System.err.println("Timing the kernels beside stock Lattigo's");
    List<Kernel> kernels = Baselines.kernels(RING);
    report.add(
        new Table<>("Kernels: CPU on one core, at ring " + RING.name(), kernels)
            .text("Kernel", Kernel::name)
            .number("Stock Lattigo ms", 3, kernel -> 1e3 * kernel.stockSeconds())
            .number("Tacit ms", 3, kernel -> 1e3 * kernel.tacitSeconds())
            .number("Speed-up", 2, Kernel::speedUp));
    Chart chart = new Chart("kernels", "Kernels beside stock Lattigo's", "CPU, ms");
    for (Kernel kernel : kernels) {
      chart
          .bar(kernel.name(), "Tacit", 1e3 * kernel.tacitSeconds())
          .bar(kernel.name(), "Stock Lattigo", 1e3 * kernel.stockSeconds());
    }
    report.add(chart);
    Targets targets = report.targets();
    targets.atLeast("NTT against stock Lattigo", speedUp(kernels, "NTT"), 3.5, "x");
    targets.atLeast("MulRelin against stock Lattigo", speedUp(kernels, "MulRelin"), 2.5, "x");
  }

  private static double speedUp(List<Kernel> kernels, String name) {
    return kernels.stream()
        .filter(kernel -> kernel.name().equals(name))
        .findFirst()
        .orElseThrow()
        .speedUp();
  }

  private void encrypt() throws IOException {
    System.err.println("Timing the ways to encrypt");
    List<Method> methods = Baselines.encryption(RING);
    report.add(
        new Table<>("Encrypting one ciphertext: CPU on one core, at ring " + RING.name(), methods)
            .text("Method", Method::name)
            .number("CPU ms", 3, method -> 1e3 * method.seconds())
            .number("Integers", 0, Method::integers)
            .number("Integers a second", 0, method -> method.integers() / method.seconds()));
    Method bulk = method(methods, "plane-sustained");
    report.add(
        String.format(
            Locale.ROOT,
            "In bulk, refill included, a core"
                + " encrypts %,.0f rows a second of the %d planes that Q1 and Q6 need.",
            bulk.integers() / bulk.seconds() / Lineitem.planes(),
            Lineitem.planes()));
    Chart chart = new Chart("encryption", "Encrypting one ciphertext", "CPU, ms");
    methods.forEach(method -> chart.bar(method.name(), "CPU", 1e3 * method.seconds()));
    report.add(chart);
    Targets targets = report.targets();
    targets.atLeast(
        "A query's full vector, warm pool against plain", poolSpeedUp(methods, "vector"), 3, "x");
    targets.atLeast(
        "A stored plane, warm pool against plain", poolSpeedUp(methods, "plane"), 3, "x");
    targets.atLeast(
        "A single value, warm pool against plain", poolSpeedUp(methods, "value"), 6, "x");
  }

  private static double poolSpeedUp(List<Method> methods, String kind) {
    return method(methods, kind + "-plain").seconds() / method(methods, kind + "-pooled").seconds();
  }

  private static Method method(List<Method> methods, String key) {
    return methods.stream().filter(method -> method.key().equals(key)).findFirst().orElseThrow();
  }
}
