package dev.tacit.distribution;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tacit.bridge.secret.SecretKey;
import dev.tacit.planner.algebra.SqlWriter;
import dev.tacit.planner.circuit.Noise;
import dev.tacit.protocol.circuit.Circuit;
import dev.tacit.protocol.circuit.Ring;
import dev.tacit.protocol.encrypted.ScanRequest;
import dev.tacit.protocol.encrypted.TableRings;
import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.wire.Bundle;
import dev.tacit.protocol.wire.Json;
import dev.tacit.sdk.LoadOptions;
import dev.tacit.sdk.TacitClient;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The planner's noise bound for scans, against the noise of real replies. */
class ScanNoiseTest {
  @TempDir Path directory;

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "128 | 7 | a BETWEEN 100000000000 AND 900000000000 AND b > 300000000000 AND b <"
            + " 1000000000000",
        "128 | 5 | s LIKE '%7%'",
        "128 | 8 | a < b AND s <> 'v1' OR k = 1",
        "192 | 4 | k <> 1 AND s = 'v7'",
        "192 | 6 | k > 0",
        "256 | 7 | a > 100000000000"
      })
  void realNoiseStaysUnderTheBound(int security, int depth, String condition) throws Exception {
    Path file = directory.resolve("t.csv");
    try (LiveService live = new LiveService(directory);
        WireRecorder wire = new WireRecorder(live.service.uri());
        TacitClient client = live.connect(wire.uri());
        PlainDatabase reference = new PlainDatabase()) {
      reference.execute(
          "CREATE TABLE t AS SELECT i * 7777777777 % (1::BIGINT << 40) AS a, i * 2654435761 %"
              + " (1::BIGINT << 40) AS b, i % 4 AS k, 'v' || i % 200 AS s FROM range(3000) r(i)");
      reference.execute("COPY t TO " + SqlWriter.quote(file.toString()));
      live.client.loadEncrypted("t", file, LoadOptions.DEFAULT.security(security).depth(depth));
      String sql =
          "SELECT k, SUM(a), COUNT(*) FROM t WHERE " + condition + " GROUP BY k ORDER BY k";
      assertThat(PlainDatabase.matches(reference.query(sql), client.query(sql))).isTrue();

      WireRecorder.Exchange exchange =
          wire.drain().stream().filter(e -> e.line().contains("/scans")).findFirst().orElseThrow();
      Circuit circuit =
          Json.read(
                  Bundle.read(exchange.request().getBytes(StandardCharsets.ISO_8859_1)).get(0),
                  ScanRequest.class,
                  ErrorCode.BAD_REQUEST)
              .circuit();
      Ring ring = TableRings.choose(security, depth);
      int fold = circuit.outputs().get(0).parts();
      double rounding = 22 * circuit.modulus() * Math.sqrt(ring.slots() / 18.0);
      double bound =
          ring.primes().get(0)
                  / 2.0
                  * fold
                  / Noise.foldLimit(ring, circuit.modulus(), circuit.nodes(), 1)
              + rounding;
      try (SecretKey key = SecretKey.importSecret(ring, secret(live))) {
        long[] phase =
            key.phase(
                circuit.modulus(),
                fold,
                Bundle.read(exchange.response().getBytes(StandardCharsets.ISO_8859_1)).get(0));
        assertThat((double) Arrays.stream(phase).map(Math::abs).max().orElseThrow())
            .isBetween((double) circuit.modulus(), bound);
      }
    }
  }

  private static byte[] secret(LiveService live) throws IOException {
    byte[] file = Files.readAllBytes(live.tableKey());
    return Arrays.copyOfRange(file, "TCIK".length() + 2 + 16, file.length);
  }
}
