package dev.tacit.service;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CatalogFileTest {
  @TempDir Path directory;

  private static long latest(Path data) throws SQLException {
    try (Connection connection = DriverManager.getConnection(CatalogFile.url(data));
        Statement statement = connection.createStatement();
        ResultSet result = statement.executeQuery("SELECT MAX(version) FROM t")) {
      assertThat(result.next()).isTrue();
      return result.getLong(1);
    }
  }

  /**
   * A copy of the open file is what a kill would leave. H2 reuses space only once it is older than
   * the retention time.
   */
  @Test
  void everySyncedCommitSurvivesAKill() throws Exception {
    Path killed = Files.createDirectory(directory.resolve("killed"));
    Path file = directory.resolve("catalog.mv.db");
    Random random = new Random(1);
    try (Connection connection =
            DriverManager.getConnection(CatalogFile.url(directory) + ";RETENTION_TIME=0");
        Statement statement = connection.createStatement()) {
      statement.execute(
          "CREATE SEQUENCE versions; CREATE TABLE t (name INT PRIMARY KEY, version BIGINT,"
              + " definition TEXT)");
      for (int version = 1; version <= 80; version++) {
        statement.execute(
            "MERGE INTO t VALUES ("
                + random.nextInt(15)
                + ", NEXT VALUE FOR versions, REPEAT('x', "
                + random.nextInt(150_000)
                + "))");
        statement.execute("CHECKPOINT SYNC");
        Files.copy(file, killed.resolve(file.getFileName()), StandardCopyOption.REPLACE_EXISTING);
        assertThat(latest(killed)).isEqualTo(version);
      }
    }
    long grown = Files.size(file);
    CatalogFile.compact(directory);
    assertThat(Files.size(file)).isLessThan(grown / 3);
    assertThat(latest(directory)).isEqualTo(80);
  }
}
