package dev.tacit.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tacit.protocol.circuit.Ring;
import dev.tacit.protocol.encrypted.TableRings;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;

/** The Go program in {@code bench/baselines}. Its figures are medians of CPU time on one core. */
final class Baselines {
  private final Path program;

  /** A way to make one ciphertext, which holds that many integers. */
  record Method(String name, int integers, double seconds) {}

  Baselines(Path root) {
    program = root.resolve("bench/target/baselines");
  }

  /** U: one stock Lattigo product with its relinearization. */
  double unitSeconds() throws IOException {
    return Double.parseDouble(run("unit").get(0));
  }

  List<Method> encryption(Ring ring) throws IOException {
    String spec =
        String.format(
            Locale.ROOT,
            "{\"logDegree\": %d, \"primes\": %s, \"specialPrimes\": %s, \"modulus\": %d}",
            ring.logDegree(),
            ring.primes(),
            ring.specialPrimes(),
            TableRings.modulus(ring));
    return run("encrypt", spec).stream()
        .map(line -> line.split("\t", -1))
        .map(
            fields ->
                new Method(fields[2], Integer.parseInt(fields[1]), Double.parseDouble(fields[0])))
        .toList();
  }

  private List<String> run(String... arguments) throws IOException {
    ProcessBuilder builder =
        new ProcessBuilder(program.toString()).redirectError(ProcessBuilder.Redirect.INHERIT);
    builder.command().addAll(List.of(arguments));
    Process process = builder.start();
    try (BufferedReader output = process.inputReader(UTF_8)) {
      List<String> lines = output.lines().toList();
      if (process.onExit().join().exitValue() != 0) {
        throw new IOException("The baseline failed: " + arguments[0]);
      }
      return lines;
    }
  }
}
