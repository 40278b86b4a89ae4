package dev.tacit.distribution.gateway;

import static dev.tacit.distribution.harness.LiveGateway.rows;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tacit.distribution.harness.LiveGateway;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What the gateway tells a PostgreSQL client about its tables and its refusals. */
class GatewayWordsTest {
  @TempDir static Path directory;
  private static LiveGateway team;

  @BeforeAll
  static void start() throws IOException {
    team = new LiveGateway(directory);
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
  void aRemedyIsInPostgresqlsWords() throws SQLException {
    try (Connection connection = team.connect("reader", team.reader, "")) {
      Statement statement = connection.createStatement();
      statement.execute("SET tacit.max_rows = 1");
      assertThatThrownBy(() -> statement.executeQuery("SELECT city FROM sales"))
          .hasMessageContaining("tacit.max_rows")
          .hasMessageNotContaining("--max-rows");
    }
  }
}
