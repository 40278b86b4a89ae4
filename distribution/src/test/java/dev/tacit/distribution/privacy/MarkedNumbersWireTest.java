package dev.tacit.distribution.privacy;

import static dev.tacit.testkit.ConstantForms.MARK;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tacit.distribution.harness.LiveService;
import dev.tacit.distribution.harness.WireRecorder;
import dev.tacit.files.FileOptions;
import dev.tacit.protocol.admin.AuditEntry;
import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.table.LoadMode;
import dev.tacit.protocol.wire.Json;
import dev.tacit.sdk.TacitClient;
import dev.tacit.testkit.ConstantForms;
import dev.tacit.testkit.InterpretedStore;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A marked number in every place that takes one reaches the service only as structure. */
class MarkedNumbersWireTest {
  @TempDir static Path directory;
  private static LiveService live;
  private static WireRecorder wire;
  private static TacitClient client;
  private static final InterpretedStore ENCRYPTED = new InterpretedStore();
  private static long audited;

  @BeforeAll
  static void start() throws IOException {
    live = LiveService.withoutReads(directory);
    wire = new WireRecorder(live.service.uri());
    client = live.connect(wire.uri());
    ENCRYPTED.maxRows = 30;
    Random random = new Random(Long.getLong("tacit.seed", 1));
    for (String name : List.of("t", "u")) {
      Path file = live.file(ConstantForms.table(8, random));
      client.loadPublic(name, file);
      ENCRYPTED.load(name, file, FileOptions.DEFAULT, LoadMode.CREATE, Map.of());
    }
    client.execute(
        "CREATE TABLE e (n BIGINT RANGE # TO # ROLES (FILTER, SUM)) WITH (depth = 3)"
            .replace("#", MARK));
  }

  @AfterAll
  static void stop() {
    client.close();
    wire.close();
    live.close();
  }

  /** All that the service has been sent and has audited since the last call, without random ids. */
  private static String seen() {
    List<String> seen = new ArrayList<>();
    wire.drain().forEach(sent -> seen.add(sent.line() + sent.headers() + sent.request()));
    for (AuditEntry entry : live.admin(live.token).audit(null, audited)) {
      seen.add(entry.target() + " " + entry.template());
      audited = entry.id();
    }
    return seen.stream()
        .map(text -> text.replaceAll("[0-9a-f-]{32,}", ""))
        .collect(Collectors.joining("\n"));
  }

  @ParameterizedTest
  @MethodSource("dev.tacit.testkit.ConstantForms#all")
  void noQueryShowsIt(String form) {
    String sql = ConstantForms.marked(form);
    seen();
    // A new client, so that its templates are sent.
    try (TacitClient fresh = live.connect(wire.uri())) {
      fresh.query(sql);
    }
    assertThat(seen())
        .matches(
            text -> text.contains("SELECT") && !text.contains(MARK), "templates without the mark");
    List<String> fetches = new ArrayList<>();
    ENCRYPTED.onRequest =
        line -> fetches.addAll(line.startsWith("fetch ") ? List.of(line) : List.of());
    ENCRYPTED.query(sql);
    assertThat(fetches.size() + ENCRYPTED.scans.size()).isPositive();
    assertThat(fetches).noneMatch(fetch -> fetch.contains(MARK));
    assertThat(ENCRYPTED.scans)
        .noneMatch(scan -> new String(Json.write(scan), UTF_8).contains(MARK));
  }

  @ParameterizedTest
  @MethodSource("dev.tacit.testkit.AnalyticForms#shapes")
  void noAnalyticQueryShowsIt(String form) {
    seen();
    try {
      client.query(ConstantForms.marked(form));
    } catch (TacitException e) {
      // Some of these forms are there to fail on a row, which they do after their last request.
      assertThat(e.code()).as("%s", e).isEqualTo(ErrorCode.ARITHMETIC);
    }
    assertThat(seen()).isNotEmpty().matches(text -> !text.contains(MARK), "without the mark");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "INSERT INTO e VALUES (#), (# * 2 - #)",
        "UPDATE e SET n = n - # + # WHERE n <= #",
        "SELECT SUM(n * #), MAX(n - #) FROM e WHERE n + # > #",
        "SELECT n / # FROM e LIMIT # OFFSET #",
        "DELETE FROM e WHERE n * # = #"
      })
  void noStatementOnAnEncryptedTableShowsIt(String form) {
    String sql = form.replace("#", MARK);
    if (sql.startsWith("SELECT")) {
      client.query(sql);
    } else {
      client.execute(sql);
    }
    assertThat(seen()).isNotEmpty().matches(text -> !text.contains(MARK), "without the mark");
  }

  @Test
  void aBoundLimitAndOffsetShowAsThePowerOfTwoAboveTheirSum() {
    seen();
    assertThat(client.query("SELECT id FROM t ORDER BY id LIMIT ? OFFSET ?", 37, 6).rows())
        .hasSize(2);
    assertThat(seen()).contains("LIMIT 64").doesNotContain("LIMIT 43", "LIMIT 37", "OFFSET");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          SELECT SUM(pay * PUBLIC(917)) FROM t                            | * 917
          SELECT id / 917 AS k, COUNT(*) FROM t GROUP BY k                | / 917
          SELECT FLOOR(pay / 9.17) * 9.17, COUNT(*) FROM t GROUP BY 1     | / 9.17)
          SELECT COUNT(*) FROM t GROUP BY id - id % 917                   | % 917
          SELECT DISTINCT id / 917 FROM t                                 | / 917
          SELECT MAX(SUBSTRING(city, 2, 917)) FROM t                      | 2, 917)
          SELECT MAX(LEFT(city, 917)) FROM t                              | 917)
          SELECT SUM(ROUND(pay, -917)) FROM t                             | (-917))
          """)
  void structureShows(String sql, String shown) {
    assertThat(client.explain(sql).steps()).anyMatch(step -> step.template().contains(shown));
  }
}
