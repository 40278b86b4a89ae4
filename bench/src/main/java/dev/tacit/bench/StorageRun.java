package dev.tacit.bench;

import dev.tacit.reference.PlainDatabase;
import dev.tacit.reference.Ties;
import dev.tacit.sdk.TacitClient;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.Locale;

/** What one part of the {@link StorageBenchmark} works with. */
record StorageRun(
    Report report, Path scratch, ServiceProcess service, TacitClient owner, PlainDatabase plain) {
  static final String USER = "owner";

  /** Runs a query, and checks it against DuckDB. */
  Attempt attempt(String name, String sql) throws SQLException, InterruptedException {
    return Attempt.of(
        name, service, () -> owner.queryAsync(sql), answer -> Ties.matches(plain, sql, answer));
  }

  /** Returns a line with the load's time and size. */
  String load(String name, Runnable load) throws IOException {
    long before = service.storedBytes();
    long start = System.nanoTime();
    load.run();
    String line =
        String.format(
            Locale.ROOT,
            "Loading %s took %.1f s and %,.1f MB.",
            name,
            (System.nanoTime() - start) / 1e9,
            (service.storedBytes() - before) / 1e6);
    System.err.println(line);
    return line;
  }
}
