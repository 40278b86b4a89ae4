package dev.tacit.service;

import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;

/** The embedded catalog's H2 file. */
final class CatalogFile {
  private static final long COMPACT_BYTES = 4_000_000;

  private CatalogFile() {}

  /**
   * H2 2.5 loses synced commits when it recovers from a crash after it has reused space in its
   * file, so it only appends.
   */
  static String url(Path directory) {
    return "jdbc:h2:file:"
        + directory.resolve("catalog")
        + ";DB_CLOSE_ON_EXIT=FALSE;WRITE_DELAY=0;REUSE_SPACE=FALSE";
  }

  /** Gives back the space of old versions, by writing a new file and renaming it. */
  static void compact(Path directory) {
    if (directory.resolve("catalog.mv.db").toFile().length() < COMPACT_BYTES) {
      return;
    }
    try (Connection connection = DriverManager.getConnection(url(directory));
        Statement statement = connection.createStatement()) {
      statement.execute("SHUTDOWN COMPACT");
    } catch (SQLException e) {
      throw new TacitException(
          ErrorCode.CONFIGURATION,
          "Cannot compact the catalog in "
              + directory
              + " ("
              + e.getMessage()
              + "). Free some disk space, or restore it from a backup.",
          e);
    }
  }
}
