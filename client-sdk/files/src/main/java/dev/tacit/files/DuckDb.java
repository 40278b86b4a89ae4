package dev.tacit.files;

import dev.tacit.protocol.wire.UnpackedLibraries;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Properties;
import org.duckdb.DuckDBConnection;
import org.duckdb.DuckDBDriver;

/** Opens private DuckDB databases that never fetch or load an extension. */
final class DuckDb {
  static final String MEMORY_LIMIT = "1GB";

  private DuckDb() {}

  /** Opens an empty database in memory. */
  static DuckDBConnection open() throws SQLException {
    Properties settings = new Properties();
    settings.setProperty("autoinstall_known_extensions", "false");
    settings.setProperty("autoload_known_extensions", "false");
    // Each thread holds a row group, so their number is part of the bound on memory.
    settings.setProperty("threads", "2");
    settings.setProperty("memory_limit", MEMORY_LIMIT);
    settings.setProperty(DuckDBDriver.JDBC_STREAM_RESULTS, "true");
    // The default would spill plaintext into the working directory.
    settings.setProperty("temp_directory", "");
    Connection database = new DuckDBDriver().connect("jdbc:duckdb:", settings);
    UnpackedLibraries.unlink();
    return (DuckDBConnection) database;
  }

  static String literal(String text) {
    return "'" + text.replace("'", "''") + "'";
  }

  static String identifier(String name) {
    return '"' + name.replace("\"", "\"\"") + '"';
  }

  static boolean ranOutOfMemory(Exception e) {
    return reason(e).contains("Out of Memory Error");
  }

  /** The error without the lines that quote our SQL. */
  static String reason(Exception e) {
    return String.valueOf(e.getMessage()).lines().findFirst().orElse("");
  }
}
