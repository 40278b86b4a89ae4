package dev.tacit.distribution.gateway;

import static dev.tacit.distribution.harness.LiveGateway.rows;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tacit.distribution.harness.LiveGateway;
import dev.tacit.distribution.harness.Rest;
import dev.tacit.testkit.Programs;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * The rows that the gateway gives: those of its catalog, and a table's in pages, over each
 * protocol.
 */
class GatewayRowsTest {
  /** Three pages of 16. */
  private static final String FORTY = "SELECT n FROM many WHERE n <= 40 ORDER BY n";

  /** Its second page fails. */
  private static final String FAILING = "SELECT 100 / (n - 20) FROM many WHERE n <= 40 ORDER BY n";

  private static final List<String> NUMBERS =
      IntStream.rangeClosed(1, 40).mapToObj(Integer::toString).toList();
  @TempDir static Path directory;
  private static LiveGateway team;

  @BeforeAll
  static void start() throws IOException {
    team = new LiveGateway(directory);
    team.live.load(
        "many",
        IntStream.rangeClosed(1, 300)
            .mapToObj(Integer::toString)
            .collect(Collectors.joining("\n", "n\n", "\n")));
  }

  @AfterAll
  static void stop() {
    team.close();
  }

  @Test
  void tablesOfLikeNamesEachHaveTheirOwnColumns() throws Exception {
    // The last two have one hash code in Java.
    List<String> names = List.of("y2021", "y2022", "y2023", "y2024", "an", "c0");
    for (String name : names) {
      team.live.load(name, "of_" + name + "\n1\n");
    }
    try (Connection connection = team.connect("reader", team.reader, "")) {
      for (String name : names) {
        assertThat(
                rows(
                    connection
                        .createStatement()
                        .executeQuery(
                            "SELECT column_name FROM information_schema.columns WHERE table_name ="
                                + " '"
                                + name
                                + "'")))
            .containsExactly(List.of("of_" + name));
      }
    }
  }

  @Test
  void aPortalGivesPagesOnlyOnceTheSessionAsksForThem() throws SQLException {
    try (Connection connection = team.connect("reader", team.reader, "defaultRowFetchSize=7")) {
      Statement statement = connection.createStatement();
      statement.execute("SET tacit.max_rows = 16");
      connection.setAutoCommit(false);
      assertThatThrownBy(() -> statement.executeQuery("SELECT n FROM many WHERE n <= 40"))
          .hasMessageContainingAll("tacit.max_rows", "SET tacit.stream = on");
      connection.rollback();
      statement.execute("SET tacit.stream = on");
      assertThat(rows(statement.executeQuery(FORTY)))
          .extracting(row -> row.get(0))
          .isEqualTo(NUMBERS);

      ResultSet cut = statement.executeQuery(FAILING);
      for (int row = 0; row < 14; row++) {
        assertThat(cut.next()).isTrue();
      }
      assertThatThrownBy(cut::next).hasMessageContaining("zero");
      connection.rollback();

      // A user has 16 statements at once, so each portal must give its own back.
      for (int i = 0; i < 17; i++) {
        assertThat(
                statement
                    .executeQuery("SELECT 1 UNION ALL SELECT 2" + " UNION ALL SELECT 3".repeat(8))
                    .next())
            .isTrue();
        connection.commit();
      }
    }
  }

  @Test
  void psqlGetsEveryPage() throws Exception {
    assertThat(
            Programs.run(
                    Map.of("PGPASSWORD", team.reader),
                    Programs.require("psql"),
                    "-XAtq",
                    "host=127.0.0.1 user=reader port=" + team.postgresPort(),
                    "--command=SET tacit.max_rows = 16; SET tacit.stream = on",
                    "--command=" + FORTY)
                .lines())
        .isEqualTo(NUMBERS);
  }

  @Test
  void restWritesPagesAndNeverEndsACutAnswerAsAWholeOne() {
    Rest rest = team.rest(team.reader);
    String body = "{\"sql\":\"%s\",\"maxRows\":16,\"stream\":true}";
    assertThat(rest.send("POST /v1/sql", body.formatted(FORTY)).body())
        .contains("\"rows\":[[" + String.join("],[", NUMBERS) + "]],\"notes\":[],\"stats\":{");
    assertThat(rest.send("POST /v1/sql?format=csv", body.formatted(FORTY)).body())
        .isEqualTo("n\n" + String.join("\n", NUMBERS) + "\n");
    assertThatThrownBy(() -> rest.send("POST /v1/sql", body.formatted(FAILING)))
        .hasCauseInstanceOf(IOException.class);
    assertThat(rest.send("POST /v1/sql", body.formatted("SELECT nothing FROM many")).statusCode())
        .isEqualTo(400);
    assertThat(rest.send("POST /v1/statements", body.formatted(FORTY)).body()).contains("/v1/sql");
    assertThat(rest.send("POST /v1/explain", body.formatted(FORTY)).body())
        .contains("for each 16 that match");
    // This refusal is the service's.
    assertThat(
            rest.send(
                    "POST /v1/sql",
                    "{\"sql\":\"SELECT a.n FROM many a, many b\",\"maxRows\":70000}")
                .body())
        .contains("lower maxRows", "stream\\\": true");
  }
}
