package dev.tacit.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tacit.protocol.circuit.Ring;
import dev.tacit.protocol.encrypted.TableRings;
import dev.tacit.protocol.wire.Json;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** The Go program in {@code bench/baselines}, which checks each result that it times. */
final class Baselines {
  private Baselines() {}

  /** Medians of CPU time on one core. */
  record Kernel(String name, double stockSeconds, double tacitSeconds) {
    double speedUp() {
      return stockSeconds / tacitSeconds;
    }
  }

  /** A way to make one ciphertext, which holds that many integers, and its median CPU time. */
  record Method(String name, String key, int integers, double seconds) {}

  /** The two counts of line items that HADES runs on, and the rows in one of its ciphertexts. */
  record HadesSizes(List<Integer> rows, int rowsPerChunk) {}

  /**
   * The server's work on a query with one of HADES's reductions, and its cache of rotations' share.
   */
  record Reduction(String name, int rows, int chunks, double cpuSeconds, double fixedSeconds) {
    double chunkSeconds() {
      return cpuSeconds - fixedSeconds;
    }
  }

  /** The server's work on encrypted rows. */
  record Scan(String name, int rows, double cpuSeconds, double wallSeconds) {}

  /** U: one stock Lattigo product with its relinearization. */
  static double unitSeconds() throws IOException {
    return run(Double.class, "unit").get(0);
  }

  static List<Kernel> kernels(Ring ring) throws IOException {
    return run(Kernel.class, "kernels", json(ring));
  }

  static List<Method> encryption(Ring ring) throws IOException {
    return run(Method.class, "encrypt", json(ring));
  }

  static HadesSizes hadesSizes() throws IOException {
    return run(HadesSizes.class, "hades", "sizes").get(0);
  }

  static List<Reduction> hades(String query, int rows, Path tables) throws IOException {
    return run(Reduction.class, "hades", query, rows, tables);
  }

  /** Q6 as {@code nshedb} or {@code kortekaas} runs it. */
  static Scan q6(String paper, Path tables) throws IOException {
    return run(Scan.class, paper, tables).stream()
        .filter(scan -> scan.name.equals("Q6"))
        .findFirst()
        .orElseThrow();
  }

  private static String json(Ring ring) {
    Map<String, Object> spec =
        Map.of(
            "logDegree", ring.logDegree(),
            "primes", ring.primes(),
            "specialPrimes", ring.specialPrimes(),
            "modulus", TableRings.modulus(ring));
    return new String(Json.write(spec), UTF_8);
  }

  private static <T> List<T> run(Class<T> type, Object... arguments) throws IOException {
    Path program = Checkout.ROOT.resolve("bench/target/baselines");
    return Programs.records(type, List.of(program.toString()), arguments);
  }
}
