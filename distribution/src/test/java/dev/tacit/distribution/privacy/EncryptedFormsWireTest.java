package dev.tacit.distribution.privacy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tacit.distribution.harness.LiveService;
import dev.tacit.distribution.harness.Loads;
import dev.tacit.distribution.harness.WireRecorder;
import dev.tacit.protocol.wire.Bundle;
import dev.tacit.reference.PlainDatabase;
import dev.tacit.sdk.Explanation;
import dev.tacit.sdk.QueryResult;
import dev.tacit.sdk.TacitClient;
import dev.tacit.sql.algebra.SqlWriter;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * One query of each kind that takes several scans or a view, under real encryption: exact, and
 * alike on the wire.
 */
class EncryptedFormsWireTest {
  private static final Pattern RANDOM =
      Pattern.compile("(?<=readers/|reader=|\"id\":\")[0-9a-f]{32}");

  @TempDir static Path directory;
  private static LiveService live;
  private static WireRecorder wire;
  private static PlainDatabase reference;

  @BeforeAll
  static void start() throws IOException, SQLException {
    live = LiveService.withoutReads(directory);
    wire = new WireRecorder(live.service.uri());
    reference = new PlainDatabase();
    // Two chunks, so that the sketch tells rows of one slot apart.
    Path items =
        live.file(
            IntStream.range(0, 17_000)
                .mapToObj(i -> i % 7 + "," + (i % 11 == 0 ? "" : i * 37 % 101) + "," + i * 1009L)
                .collect(Collectors.joining("\n", "shop,price,serial\n", "\n")));
    Path shops = live.file("id,city\n0,Oslo\n1,Lima\n2,Oslo\n9,Pune\n");
    live.client.loadEncrypted("items", items, Loads.roles("shop,price", "price"));
    live.client.loadEncrypted("shops", shops, Loads.roles("id,city", "id"));
    live.client.loadPublic("cities", shops);
    Map<String, Path> files = Map.of("items", items, "shops", shops, "cities", shops);
    for (Map.Entry<String, Path> table : files.entrySet()) {
      reference.execute(
          "CREATE TABLE "
              + table.getKey()
              + " AS FROM "
              + SqlWriter.quote(table.getValue().toString()));
    }
    live.client.execute(
        "CREATE MATERIALIZED VIEW by_shop AS SELECT shop, COUNT(*) AS n, SUM(serial) AS serials"
            + " FROM items GROUP BY 1");
  }

  @AfterAll
  static void stop() throws SQLException {
    wire.close();
    live.close();
    reference.close();
  }

  /** No index decides the further condition, so it makes a scan of the lookup. */
  @ParameterizedTest
  @CsvSource({"lookup, ''", "scan, ' AND n <> 0'"})
  void pagesLookAlikeAndKeepTheirTablesVersion(String path, String always) throws IOException {
    live.client.loadEncrypted("many", live.file(StreamChecks.numbers(100)), Loads.roles("n", ""));
    StreamChecks streams = new StreamChecks(live, wire, "many", always);
    assertThat(streams.path()).isEqualTo(path);
    streams.pagesLookAlike();
    assertThat(streams.readAcross(() -> live.client.execute("DELETE FROM many WHERE n > 5")))
        .hasSize(90);
    live.client.drop("many");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT serial, price FROM items WHERE shop = %d AND price < 9 ORDER BY 1",
        "SELECT price FROM items WHERE shop = %d ORDER BY 1 DESC NULLS LAST LIMIT 3",
        "SELECT MEDIAN(price), COUNT(DISTINCT shop) FROM items WHERE shop = %d",
        "SELECT COUNT(*) FROM items WHERE price > (SELECT AVG(id) FROM shops WHERE id = %d)",
        "SELECT DISTINCT shop FROM items WHERE shop IN (SELECT id FROM shops WHERE id <> %d) ORDER"
            + " BY 1",
        "SELECT city, COUNT(price) FROM shops LEFT JOIN items ON shop = id AND shop = %d GROUP BY 1"
            + " ORDER BY 1",
        "SELECT city, SUM(price) FROM items JOIN cities ON shop = id WHERE id <> %d GROUP BY 1"
            + " ORDER BY 1",
        "SELECT SUM(serial) FROM items WHERE shop < %d"
      })
  void twinsAreExactAndLookAlike(String form) throws SQLException {
    Set<List<String>> shapes = new HashSet<>();
    for (int constant : List.of(2, 987_654)) {
      String sql = form.formatted(constant);
      try (TacitClient client = live.connect(wire.uri())) {
        QueryResult answer = client.query(sql);
        assertThat(PlainDatabase.matches(reference.query(sql), answer)).as(sql).isTrue();
        assertThat(answer.stats().paths()).contains("scan");
      }
      // Only the first query that needs a key uploads it.
      shapes.add(
          wire.drain().stream()
              .filter(exchange -> !exchange.line().contains("/v1/keys"))
              .map(exchange -> RANDOM.matcher(exchange.shape() + circuit(exchange)).replaceAll("_"))
              .toList());
    }
    assertThat(shapes).hasSize(1);
  }

  private static String circuit(WireRecorder.Exchange exchange) {
    return exchange.line().matches(".*/(scans|fetches).*")
        ? new String(
            Bundle.read(exchange.request().getBytes(StandardCharsets.ISO_8859_1)).get(0),
            StandardCharsets.UTF_8)
        : "";
  }

  @Test
  void explainNamesTheViewAndItsTableCannotBeDropped() {
    assertThat(live.client.explain("SELECT SUM(serial) FROM items").steps().get(0).rounds())
        .extracting(Explanation.Round::strategy)
        .containsOnly("scan of materialized view by_shop");
    assertThatThrownBy(() -> live.client.drop("items"))
        .hasMessageEndingWith("Run: DROP MATERIALIZED VIEW \"by_shop\"");
  }
}
