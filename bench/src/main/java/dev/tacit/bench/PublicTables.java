package dev.tacit.bench;

import dev.tacit.reference.PlainDatabase;
import dev.tacit.reference.Tpch;
import dev.tacit.sdk.TacitClient;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Locale;

/** TPC-H's tables, in a service's data directory and in DuckDB. */
final class PublicTables {
  private PublicTables() {}

  /** Loads them through a service process that then ends, and returns its peak memory in bytes. */
  static long load(
      Path launcher, Path scratch, List<String> tables, double scale, PlainDatabase plain)
      throws IOException, SQLException {
    try (ServiceProcess service = new ServiceProcess(launcher, scratch);
        TacitClient provider = service.connect("provider")) {
      for (String table : tables) {
        System.err.println("Generating " + table);
        Path file = Tpch.generate(table, scale, scratch);
        System.err.printf(
            Locale.ROOT, "Loaded %,d rows%n", provider.loadPublic(table, file).rows());
        Tpch.load(table, file, plain);
        Files.delete(file);
      }
      return service.peakBytes();
    }
  }
}
