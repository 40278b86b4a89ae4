package dev.tacit.distribution.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tacit.bridge.secret.SecretKey;
import dev.tacit.circuit.Noise;
import dev.tacit.distribution.harness.LiveService;
import dev.tacit.distribution.harness.WireRecorder;
import dev.tacit.protocol.circuit.Circuit;
import dev.tacit.protocol.circuit.Ring;
import dev.tacit.protocol.encrypted.ScanRequest;
import dev.tacit.protocol.encrypted.TableRings;
import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.table.Role;
import dev.tacit.protocol.wire.Bundle;
import dev.tacit.protocol.wire.Json;
import dev.tacit.reference.PlainDatabase;
import dev.tacit.sdk.LoadOptions;
import dev.tacit.sdk.TacitClient;
import dev.tacit.testkit.Answers;
import dev.tacit.testkit.Bundles;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The planner's noise bound for scans, against the noise of real replies. */
class ScanNoiseTest {
  @TempDir static Path directory;
  private static LiveService live;

  @BeforeAll
  static void start() throws IOException {
    live = LiveService.withoutReads(directory);
  }

  @AfterEach
  void drop() {
    live.client.execute("DROP TABLE IF EXISTS t");
  }

  @AfterAll
  static void stop() {
    live.close();
  }

  /**
   * Many groups share their totals, which adds the noise of the sides' rotations. Depth 21 is the
   * word layout, where equality is a chain of 16 squarings.
   */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          128 | 7 | k | a,b,k | a BETWEEN 100000000000 AND 900000000000 AND b > 300000000000 AND b < 1000000000000
          128 | 5 | k | k,s   | s LIKE '%7%'
          128 | 5 | s | k,s   | k > 0
          128 | 8 | k | c,k   | c < k OR k = 1
          192 | 4 | k | k,s   | k <> 1 AND s = 'v7'
          192 | 6 | k | k     | k > 0
          256 | 7 | k | c,k   | c > 100
          128 | 21 | k | c,k  | c <> 100
          """)
  void realNoiseStaysUnderTheBound(
      int security, int depth, String key, String filters, String condition) throws Exception {
    Ring ring = TableRings.choose(security, depth);
    try (WireRecorder wire = new WireRecorder(live.service.uri());
        TacitClient client = live.connect(wire.uri());
        PlainDatabase reference = new PlainDatabase()) {
      Path file =
          Answers.table(
              reference,
              directory,
              "t",
              "SELECT i * 7777777777 % (1::BIGINT << 40) AS a, i * 2654435761 % (1::BIGINT << 40)"
                  + " AS b, i * i % 40009 AS c, i % 4 AS k, 'v' || i % 200 AS s FROM range(3000)"
                  + " r(i)");
      live.client.loadEncrypted(
          "t",
          file,
          LoadOptions.DEFAULT
              .layout(TableRings.layout(ring))
              .security(security)
              .depth(depth)
              .role(Role.FILTER, List.of(filters.split(",", -1)))
              .role(Role.SUM, List.of("c")));
      String sql =
          "SELECT "
              + key
              + ", SUM(c), COUNT(*) FROM t WHERE "
              + condition
              + " GROUP BY 1 ORDER BY 1";
      String keyId = live.client.tables().get(0).encryption().keyId();
      Answers.check(reference, sql, client.query(sql));

      List<WireRecorder.Exchange> exchanges =
          wire.drain().stream().dropWhile(e -> !e.line().contains("/scans")).toList();
      WireRecorder.Exchange exchange = exchanges.get(0);
      Circuit circuit =
          Json.read(
                  Bundle.read(exchange.request().getBytes(StandardCharsets.ISO_8859_1)).get(0),
                  ScanRequest.class,
                  ErrorCode.BAD_REQUEST)
              .circuit();
      // A scan that outlasts the first wait has its reply in a later exchange.
      String reply =
          exchanges.stream()
              .filter(seen -> seen.response().length() >= ring.replyBytes())
              .map(WireRecorder.Exchange::result)
              .findFirst()
              .orElseThrow();
      int fold = circuit.outputs().get(0).parts();
      double rounding = 22 * circuit.modulus() * Math.sqrt(ring.slots() / 18.0);
      double bound =
          ring.primes().get(0)
                  * (3.0 / 8)
                  * fold
                  / Bundles.size(circuit)
                  / Noise.foldLimit(ring, circuit.modulus(), circuit.nodes(), 1)
              + rounding;
      assertThat(key.equals("k") || Bundles.size(circuit) > 1).isTrue();
      try (SecretKey secret = SecretKey.importSecret(ring, secret(ring, keyId))) {
        long[] phase =
            secret.phase(
                circuit.modulus(),
                fold,
                Bundle.read(reply.getBytes(StandardCharsets.ISO_8859_1)).get(0));
        assertThat((double) Arrays.stream(phase).map(Math::abs).max().orElseThrow())
            .isBetween((double) circuit.modulus(), bound);
      }
    }
  }

  private static byte[] secret(Ring ring, String id) throws IOException {
    byte[] file =
        Files.readAllBytes(live.home().resolve("keys/table-" + ring.name() + "-" + id + ".key"));
    return Arrays.copyOfRange(file, "TCIK".length() + 2 + 16, file.length);
  }
}
