package dev.tacit.testkit.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.plan.Plan;
import dev.tacit.protocol.plan.PlanRequest;
import dev.tacit.sdk.call.Activity;
import dev.tacit.sql.algebra.SqlWriter;
import dev.tacit.testkit.InterpretedService;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Names stay names, and SQL reaches nothing but the catalog's tables. */
class SqlNamesTest {
  @TempDir static Path directory;
  private static InterpretedService service;

  @BeforeAll
  static void start() throws SQLException, IOException {
    service = new InterpretedService(directory);
    service.load("sales", "id,amount\n1,1\n2,2\n");
    service.load("acme", "id\n7\n");
    service.load("acme.sales", "id,amount\n1,10\n2,20\n3,40\n");
    service.load("beta.sales", "id,amount\n2,200\n3,400\n");
  }

  @AfterAll
  static void stop() throws SQLException {
    service.close();
  }

  private static String answer(String sql) {
    return service.query(sql).rows().stream()
        .map(row -> String.valueOf(row.get(0)))
        .collect(Collectors.joining(" "));
  }

  private static TacitException refusal(String sql) {
    return catchThrowableOfType(TacitException.class, () -> service.query(sql));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          60    | SELECT SUM(amount) FROM acme.sales WHERE id > 1
          60    | SELECT SUM(amount) FROM "acme.sales" WHERE id > 1
          60    | SELECT SUM(sales.amount) FROM ACME.Sales WHERE acme.sales.id > 1
          60    | SELECT SUM(sales.amount) FROM "acme.sales" WHERE "acme.sales".id > 1
          60    | SELECT SUM(s.amount) FROM "acme"."sales" s WHERE s.id > 1
          3 2   | SELECT sales.* FROM acme.sales WHERE id > 1 ORDER BY sales.amount DESC
          2 3   | SELECT sales.id FROM acme.sales WHERE id > 1 GROUP BY acme.sales.id ORDER BY 1
          7     | SELECT SUM(acme.id) FROM acme
          3     | SELECT SUM(sales.amount) FROM sales JOIN acme.sales ON sales.id = acme.sales.id
          600   | SELECT SUM(beta.sales.amount) FROM acme.sales JOIN beta.sales USING (id)
          6     | SELECT SUM(id) FROM acme.sales LEFT JOIN sales USING (id)
          30    | SELECT SUM(amount) FROM acme.sales WHERE EXISTS (SELECT 1 FROM sales WHERE sales.id = acme.sales.id)
          2     | SELECT SUM(amount) FROM sales s WHERE EXISTS (SELECT 1 FROM beta.sales WHERE sales.id = s.id)
          3     | WITH "a.b" AS (SELECT amount FROM sales) SELECT SUM("a.b".amount) FROM "a.b"
          """)
  void aGrantedTableHasEverySpelling(String expected, String sql) {
    assertThat(answer(sql)).isEqualTo(expected);
  }

  @Test
  void aGrantedTableIsNeverGuessed() {
    assertThat(refusal("SELECT SUM(sales.amount) FROM acme.sales, beta.sales"))
        .hasMessageContaining("ambiguous");
    assertThat(refusal("SELECT SUM(sales.amount) FROM acme.sales s").code())
        .isEqualTo(ErrorCode.UNKNOWN_TABLE);
    assertThat(refusal("SELECT COUNT(*) FROM gamma.sales")).hasMessageContaining("'gamma.sales'");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "it's",
        "a\"b",
        "a.b",
        "../a/b",
        "a\\b",
        "a\"); DROP TABLE t; --",
        "/* a",
        "a // b",
        "a::int",
        "$1",
        "*",
        "%s"
      })
  void aColumnMayBeNamedAnything(String name) throws IOException {
    String column = SqlWriter.name(name);
    service.load("odd", column + ",n\n1,10\n2,20\n2,40\n");
    assertThat(answer("SELECT SUM(n) FROM odd WHERE " + column + " > 1")).isEqualTo("60");
    assertThat(answer("SELECT odd." + column + " FROM odd WHERE n > 10 GROUP BY 1")).isEqualTo("2");
    assertThat(service.query("SELECT * FROM odd WHERE n = 10").columns().get(0).name())
        .isEqualTo(name);
  }

  /** The file lies where DuckDB may read, so only the planner stands in the way. */
  @Test
  void noStatementOrTemplateReachesAFileOrTheNetwork() throws IOException {
    Path file = Files.writeString(directory.resolve("private.csv"), "word\nswordfish\n");
    Path written = directory.resolve("written");
    try (ServerSocketChannel listener = ServerSocketChannel.open()) {
      listener.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
      listener.configureBlocking(false);
      String url = "http://127.0.0.1:" + listener.socket().getLocalPort() + "/private.csv";
      for (String target : List.of(file.toString(), written.toString(), url)) {
        for (String form :
            List.of(
                "SELECT COUNT(*) FROM read_csv('@')",
                "SELECT COUNT(*) FROM TABLE(read_parquet('@'))",
                "SELECT COUNT(*) FROM sales, LATERAL TABLE(glob('@'))",
                "SELECT COUNT(*) FROM sales WHERE id IN (SELECT size FROM read_text('@'))",
                "SELECT COUNT(*) FROM '@'",
                "SELECT COUNT(*) FROM \"@\"",
                "SELECT COUNT(*) FROM \"read_csv('@')\"",
                "SELECT COUNT(read_blob('@')) FROM sales",
                "SELECT COUNT(EXTRACTVALUE('<!DOCTYPE a SYSTEM \"@\"><a/>', '/a')) FROM sales",
                "SELECT COUNT(*) FROM sales; COPY sales TO '@'",
                "COPY sales TO '@'",
                "COPY sales FROM '@'",
                "ATTACH '@' AS other",
                "EXPORT DATABASE '@'",
                "INSTALL '@'",
                "LOAD '@'",
                "SET temp_directory = '@'",
                "PRAGMA profiling_output = '@'",
                "CALL read_csv('@')")) {
          String sql = form.replace("@", target);
          PlanRequest template = new PlanRequest(Plan.VERSION, sql, Map.of(), null, null);
          for (TacitException refusal :
              List.of(
                  refusal(sql),
                  catchThrowableOfType(
                      TacitException.class, () -> service.plan(template, new Activity())))) {
            assertThat(refusal.code())
                .as(sql)
                .isIn(ErrorCode.SYNTAX_ERROR, ErrorCode.UNSUPPORTED, ErrorCode.UNKNOWN_TABLE);
          }
        }
      }
      assertThat(listener.accept()).isNull();
    }
    assertThat(written).doesNotExist();
    assertThat(file).hasContent("word\nswordfish");
  }

  @Test
  void aPublicTextStaysText() throws IOException {
    service.load("notes", "note\nx' OR '1' = '1\nx\n");
    assertThat(answer("SELECT COUNT(*) FROM notes WHERE note = PUBLIC('x'' OR ''1'' = ''1')"))
        .isEqualTo("1");
  }
}
