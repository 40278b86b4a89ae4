package dev.tacit.distribution.gateway;

import static dev.tacit.distribution.harness.LiveGateway.rows;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tacit.distribution.harness.LiveGateway;
import dev.tacit.distribution.harness.Rest;
import dev.tacit.gateway.user.User;
import dev.tacit.protocol.wire.Json;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A user who has rights on some tables only. */
class GatewayRightsTest {
  @TempDir static Path directory;
  @AutoClose private static LiveGateway team;
  private static String clerk;

  @BeforeAll
  static void start() throws IOException {
    team = new LiveGateway(directory);
    team.live.load("outside", "n\n77\n");
    for (String sql :
        List.of(
            "CREATE TABLE hidden (id INT PRIMARY KEY, pay INT)",
            "INSERT INTO hidden VALUES (1, 77), (2, 5)",
            "CREATE VIEW modest AS SELECT id FROM hidden WHERE pay < 10",
            "CREATE TABLE notes (id INT PRIMARY KEY, about INT REFERENCES hidden (id))")) {
      team.live.client.execute(sql);
    }
    clerk =
        team.users.add(
            "clerk", false, new User.Tables(List.of("Sales", "modest"), List.of("notes")));
  }

  private static String body(String sql) {
    return new String(Json.write(Map.of("sql", sql)), UTF_8);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT * FROM hidden",
        "SELECT n FROM outside",
        "TABLE hidden",
        "SELECT * FROM public.\"HIDDEN\"",
        "SELECT (SELECT MAX(pay) FROM hidden)",
        "SELECT id FROM modest UNION ALL TABLE outside",
        "SELECT 1 FROM modest m, LATERAL (SELECT pay FROM hidden h WHERE h.id = m.id) x",
        "WITH hidden AS (SELECT * FROM hidden) SELECT * FROM hidden",
        "WITH hidden AS (SELECT 1 AS pay) SELECT pay FROM public.hidden",
        "SELECT id FROM modest ORDER BY (SELECT MAX(pay) FROM hidden)",
        "INSERT INTO notes SELECT pay, NULL FROM hidden",
        "INSERT INTO notes VALUES ((SELECT MAX(pay) FROM hidden), NULL)",
        "UPDATE notes SET about = h.id FROM hidden h WHERE h.pay = 77",
        "DELETE FROM notes WHERE EXISTS (SELECT 1 FROM hidden)",
        "DELETE FROM notes USING hidden WHERE pay = 77"
      })
  void anotherTableIsAbsentFromEveryFormOfStatement(String sql) throws SQLException {
    assertThat(team.rest(clerk).send("POST /v1/sql", body(sql)).body()).contains("UNKNOWN_TABLE");
    assertThat(team.rest(clerk).send("POST /v1/explain", body(sql)).statusCode()).isNotEqualTo(200);
    try (Connection connection = team.connect("clerk", clerk, "")) {
      assertThatThrownBy(() -> connection.createStatement().execute(sql))
          .hasFieldOrPropertyWithValue("SQLState", "42P01");
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "INSERT INTO hidden VALUES (9, 9)", "UPDATE hidden SET pay = 0 RETURNING pay",
            "DELETE FROM hidden", "TRUNCATE notes",
        "DROP TABLE notes", "DROP TABLE sales", "ALTER TABLE notes ADD COLUMN x INT",
            "CREATE VIEW peek AS SELECT * FROM hidden",
        "CREATE TABLE copy AS SELECT * FROM hidden", "TRUST TABLE hidden",
            "BEGIN; SELECT * FROM modest FOR UPDATE"
      })
  void onlyTheRowsOfItsOwnTablesChange(String sql) throws SQLException {
    try (Connection connection = team.connect("clerk", clerk, "")) {
      assertThatThrownBy(() -> connection.createStatement().execute(sql))
          .hasFieldOrPropertyWithValue("SQLState", "42501");
    }
  }

  @Test
  void aViewAndAForeignKeyReachWhatTheUserCannot() throws SQLException {
    try (Connection connection = team.connect("clerk", clerk, "");
        Statement statement = connection.createStatement()) {
      assertThat(rows(statement.executeQuery("SELECT id FROM modest")))
          .containsExactly(List.of("2"));
      assertThat(statement.executeUpdate("INSERT INTO notes VALUES (1, 1)")).isOne();
      assertThatThrownBy(() -> statement.execute("INSERT INTO notes VALUES (2, 3)"))
          .hasFieldOrPropertyWithValue("SQLState", "23503");
      assertThat(
              rows(
                  statement.executeQuery(
                      "SELECT table_name, has_table_privilege(table_name, 'INSERT') FROM"
                          + " information_schema.tables WHERE table_schema = 'public' ORDER BY 1")))
          .containsExactly(List.of("modest", "f"), List.of("notes", "t"), List.of("sales", "f"));
      assertThat(
              rows(
                  statement.executeQuery(
                      "SELECT table_name FROM information_schema.table_privileges WHERE"
                          + " privilege_type = 'UPDATE'")))
          .containsExactly(List.of("notes"));
      assertThatThrownBy(
              () ->
                  connection
                      .prepareStatement("INSERT INTO hidden VALUES (?, ?) RETURNING *")
                      .getMetaData())
          .hasFieldOrPropertyWithValue("SQLState", "42501");
    }
  }

  @Test
  void loadsExportsAndListingsFollowTheRights() {
    Rest rest = team.rest(clerk);
    assertThat(rest.send("GET /v1/tables").body())
        .contains("sales")
        .doesNotContain("hidden", "outside");
    for (String refused :
        List.of(
            "GET /v1/tables/hidden/export",
            "GET /v1/tables/sales/export",
            "PUT /v1/tables/notes?kind=encrypted&mode=replace",
            "PUT /v1/tables/fresh?kind=public",
            "PUT /v1/tables/hidden?kind=encrypted&mode=append&dry-run")) {
      assertThat(
              rest.send(refused, refused.startsWith("PUT") ? "id,about\n5,1\n" : "").statusCode())
          .as(refused)
          .isEqualTo(403);
    }
    assertThat(
            rest.send("PUT /v1/tables/notes?kind=encrypted&mode=append", "id,about\n5,1\n")
                .statusCode())
        .isEqualTo(200);
    assertThat(rest.send("GET /v1/tables/notes/export").body()).contains("5,1");
  }

  @Test
  void newRightsHoldAtOnce() throws SQLException {
    String token = team.users.add("mover", false);
    try (Connection connection = team.connect("mover", token, "")) {
      team.users.setRights("mover", false, new User.Tables(List.of("sales"), List.of()));
      assertThatThrownBy(() -> connection.createStatement().execute("SELECT n FROM outside"))
          .hasMessageContaining("rights have changed");
    }
    assertThat(team.rest(token).send("POST /v1/sql", body("SELECT n FROM outside")).body())
        .contains("Use one of sales,");
  }
}
