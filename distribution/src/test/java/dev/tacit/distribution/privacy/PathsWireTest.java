package dev.tacit.distribution.privacy;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tacit.distribution.harness.LiveService;
import dev.tacit.distribution.harness.Loads;
import dev.tacit.distribution.harness.WireRecorder;
import dev.tacit.protocol.admin.AuditEntry;
import dev.tacit.protocol.table.LoadMode;
import dev.tacit.reference.PlainDatabase;
import dev.tacit.sdk.LoadOptions;
import dev.tacit.sdk.QueryResult;
import dev.tacit.sdk.TacitClient;
import dev.tacit.testkit.Answers;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Each path to an encrypted table is exact, and looks the same for any constants and matches. */
class PathsWireTest {
  /** Every id, amount and text of the tables and of the statements starts with one of these. */
  private static final List<String> MARKS = List.of("7316420", "hushhush");

  @TempDir static Path directory;
  @AutoClose private static LiveService live;
  @AutoClose private static WireRecorder wire;
  @AutoClose private static PlainDatabase reference;
  private static Path changing;

  @BeforeAll
  static void start() throws IOException, SQLException {
    live = LiveService.withoutReads(directory);
    wire = new WireRecorder(live.service.uri());
    reference = Answers.reference();
    live.client.loadEncrypted(
        "orders",
        Answers.table(
            reference,
            directory,
            "orders",
            "SELECT 73164200000 + i AS id, NULLIF(i % 13, 12) AS kind, i % 11 AS shop, 73164200000"
                + " + i * 37 % 2003 AS amount, 'hushhush' || i AS code, repeat('hushhush', 5) || i"
                + " // 2 AS note FROM range(2000) r(i)"));
    live.client.loadEncrypted(
        "kinds",
        Answers.table(
            reference,
            directory,
            "kinds",
            "SELECT i AS kind, 'hushhush' || i % 3 AS label FROM range(10) r(i)"),
        Loads.NO_PLANES);
    changing =
        Answers.table(
            reference,
            directory,
            "t",
            "SELECT 73164200000 + i AS id, i % 2 AS small, 'hushhush' AS tag, repeat('hushhush', 1"
                + " + i % 200) AS note FROM range(300) r(i)");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          lookup    | SELECT * FROM orders WHERE id = %s                                                   | 73164201999; 73164209999; NULL; 73164200000.5
          lookup    | SELECT id FROM orders WHERE code = %s                                                | 'hushhush7'; 'hushhush, and longer than any that is stored'; NULL
          lookup    | SELECT id FROM orders WHERE note = %s ORDER BY id                                    | repeat('hushhush', 5) ~ '70'; repeat('hushhush', 1) ~ ''
          lookup    | SELECT id, amount FROM orders WHERE amount BETWEEN %s ORDER BY id                    | 73164200050 AND 73164200079; 73164209999 AND 0; NULL AND 73164200079
          lookup    | SELECT code FROM orders WHERE id IN (%s) ORDER BY id                                 | 73164200000, 73164200900, 73164201999; 73164200001, 73164200001, NULL; 1, 2, 3
          lookup    | SELECT id, amount FROM orders ORDER BY amount DESC LIMIT 5 OFFSET %s                 | 0; 3; 1100; 1998; 2040
          scan      | SELECT id, code FROM orders WHERE kind = %1$s AND shop = %1$s ORDER BY id            | 3; 73164209999; NULL
          read      | SELECT COUNT(DISTINCT note), MAX(code) FROM orders WHERE amount - id > %s            | 0; 73164209999; NULL
          read scan | SELECT label, SUM(amount) FROM orders JOIN kinds USING (kind) WHERE label <> %s GROUP BY 1 ORDER BY 1 | 'hushhush1'; 'hushhush'; NULL
          """)
  void aQueryShowsNoConstant(String paths, String form, String constants) throws SQLException {
    List<List<String>> seen = new ArrayList<>();
    for (String constant : constants.split("; ", -1)) {
      String sql = form.formatted(constant.replace("~", "||"));
      List<QueryResult> answer = new ArrayList<>();
      seen.add(
          traffic(
              client ->
                  answer.add(
                      client
                          .withMaxRead(paths.contains("read") ? 1 : 0)
                          .withMaxRows(32)
                          .query(sql))));
      assertThat(answer.get(0).stats().paths()).containsExactlyInAnyOrder(paths.split(" "));
      List<List<Object>> rows = Answers.check(reference, sql, answer.get(0));
      assertThat(seen.size() > 1 || !rows.isEmpty()).as("the first constants match").isTrue();
      assertThat(seen.get(seen.size() - 1)).as(sql).containsExactlyElementsOf(seen.get(0));
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          UPDATE t SET small = id, id = 73164200000
          UPDATE t SET tag = note
          UPDATE t SET note = NULL, tag = repeat('hushhush', 900)
          DELETE FROM t
          """)
  void aChangeShowsNoMatch(String statement) {
    List<List<String>> seen = new ArrayList<>();
    for (long matches : List.of(0L, 1L, 300L)) {
      live.client.loadEncrypted("t", changing, LoadOptions.DEFAULT.mode(LoadMode.REPLACE).depth(1));
      seen.add(
          traffic(
              client ->
                  assertThat(
                          Answers.rows(
                              client.execute(statement + " WHERE id < ?", 73164200000L + matches)))
                      .containsExactly(List.of(matches))));
      assertThat(seen.get(seen.size() - 1)).containsExactlyElementsOf(seen.get(0));
    }
  }

  /** That of a new client, which holds no mark; nor does the audit log. */
  private static List<String> traffic(Consumer<TacitClient> work) {
    wire.drain();
    try (TacitClient client = live.connect(wire.uri())) {
      work.accept(client);
    }
    List<WireRecorder.Exchange> exchanges = wire.drain();
    for (WireRecorder.Exchange exchange : exchanges) {
      String all = exchange.line() + exchange.headers() + exchange.request() + exchange.response();
      assertThat(MARKS).as(exchange.line()).noneMatch(all::contains);
    }
    for (AuditEntry entry : live.admin(live.token).audit(null, 0)) {
      assertThat(MARKS).noneMatch((entry.target() + entry.template())::contains);
    }
    return Traffic.of(exchanges);
  }
}
