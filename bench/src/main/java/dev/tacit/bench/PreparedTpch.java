package dev.tacit.bench;

import com.google.common.collect.Maps;
import dev.tacit.reference.PlainDatabase;
import dev.tacit.reference.Ties;
import dev.tacit.reference.Tpch;
import dev.tacit.reference.TpchQueries;
import dev.tacit.sdk.ChangeListener;
import dev.tacit.sdk.LoadOptions;
import dev.tacit.sdk.PreparedQuery;
import dev.tacit.sdk.TacitClient;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Random;

/** TPC-H's tables without planes, in a service of their own and in DuckDB. */
final class PreparedTpch implements AutoCloseable {
  /** What a query may read where it has no cube. */
  static final int MAX_READ = 1000;

  final double scale;
  final ServiceProcess service;
  final PlainDatabase plain = new PlainDatabase();
  final Path directory;
  final TacitClient owner;
  final double loadSeconds;
  private final Random random;

  PreparedTpch(Path scratch, double scale, Random random) throws IOException, SQLException {
    this.scale = scale;
    this.random = random;
    this.directory = Files.createTempDirectory(scratch, "tpch");
    this.service = new ServiceProcess(Checkout.LAUNCHER, directory);
    this.owner = service.connect("owner").withMaxRead(MAX_READ);
    double seconds = 0;
    for (String table : Tpch.ALL_TABLES) {
      System.err.println("Loading " + table + " at scale factor " + scale);
      Path file = Tpch.generate(table, scale, directory);
      Tpch.load(table, file, plain);
      long start = System.nanoTime();
      owner.loadEncrypted(table, file, LoadOptions.DEFAULT.noPlanes());
      seconds += (System.nanoTime() - start) / 1e9;
      Files.delete(file);
    }
    this.loadSeconds = seconds;
  }

  /** The query with new constants. */
  String text(String query) {
    return TpchQueries.one(query, random, scale);
  }

  /** Prepares those queries together, for a client that may read so many megabytes. */
  Map<String, PreparedQuery> prepare(List<String> queries, int maxRead) {
    System.err.println("Preparing " + queries.size() + " queries at scale factor " + scale);
    List<PreparedQuery> prepared =
        owner
            .withMaxRead(maxRead)
            .cubes()
            .prepare(ChangeListener.NONE, queries.stream().map(this::text).toList());
    return Maps.toMap(queries, query -> prepared.get(queries.indexOf(query)));
  }

  /** One checked run, with new constants. */
  Attempt attempt(String query, TacitClient client) throws SQLException, InterruptedException {
    String sql = text(query);
    return Attempt.of(
        query, service, () -> client.queryAsync(sql), answer -> Ties.matches(plain, sql, answer));
  }

  @Override
  public void close() throws SQLException {
    owner.close();
    service.close();
    plain.close();
  }
}
