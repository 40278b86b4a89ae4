package dev.tacit.bench;

import static java.util.Objects.requireNonNull;

import dev.tacit.protocol.encrypted.Manifest;
import dev.tacit.reference.PlainDatabase;
import dev.tacit.reference.Tpch;
import dev.tacit.sdk.TacitClient;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;

/**
 * TPC-H's lineitem, encrypted for Q1 and Q6. It has a data directory and a keyring of its own, so
 * that tables of two sizes do the same work, key uploads included.
 */
final class EncryptedLineitem implements AutoCloseable {
  static final List<String> QUERIES = List.of("Q6", "Q1");

  private static final String TABLE = "lineitem";
  private static final int REPEATS = 3;
  private static final List<String> Q6_COLUMNS =
      List.of("l_shipdate", "l_discount", "l_quantity", "l_extendedprice");

  private final Path launcher;
  private final Path directory;
  private final Random random;
  private final PlainDatabase plain;

  /**
   * What a load took, and what it left on disk.
   *
   * @param q6Bytes those of Q6's four columns and of the live rows
   */
  record Load(long rows, double seconds, long bytes, long q6Bytes, long peakBytes) {}

  /** The queries of one service process, by name, and the most memory that it had. */
  record Serving(Load load, Map<String, Series> queries, long peakBytes) {
    Series of(String query) {
      return requireNonNull(queries.get(query));
    }
  }

  EncryptedLineitem(Path launcher, Path directory, Random random) throws IOException, SQLException {
    this.launcher = launcher;
    this.directory = Files.createDirectories(directory);
    this.random = random;
    this.plain = new PlainDatabase();
  }

  Load load(double scale) throws IOException, SQLException {
    System.err.printf(Locale.ROOT, "Loading %s at scale factor %.4f%n", TABLE, scale);
    Path file = Tpch.generate(TABLE, scale, directory);
    Tpch.load(TABLE, file, plain);
    try (ServiceProcess service = new ServiceProcess(launcher, directory);
        TacitClient owner = service.connectWithoutReads("owner")) {
      long start = System.nanoTime();
      long rows = owner.loadEncrypted(TABLE, file, Tpch.ENCRYPTED_LINEITEM).rows();
      double seconds = (System.nanoTime() - start) / 1e9;

      Map<String, Long> sizes = service.blobBytes();
      return new Load(
          rows,
          seconds,
          sizes.values().stream().mapToLong(Long::longValue).sum(),
          q6Blobs(service.manifest(TABLE)).mapToLong(id -> requireNonNull(sizes.get(id))).sum(),
          service.peakBytes());
    } finally {
      Files.delete(file);
    }
  }

  /** Runs the queries in a new service process, on two threads. */
  Serving serve(Load load, List<String> names, int warmUps) throws IOException, SQLException {
    try (ServiceProcess service = new ServiceProcess(launcher, directory, "--threads", "2");
        TacitClient owner = service.connectWithoutReads("owner")) {
      Trials trials = new Trials(service, owner, plain);
      Map<String, Series> queries = new HashMap<>();
      for (String query : names) {
        System.err.printf(Locale.ROOT, "%s on %,d rows%n", query, load.rows);
        queries.put(query, trials.series(() -> text(query), warmUps, REPEATS));
      }
      return new Serving(load, queries, service.peakBytes());
    }
  }

  /** The query with new constants. */
  String text(String query) {
    return requireNonNull(Tpch.queries(random).get(query));
  }

  /** Starts a service on a copy of the table, which shares its chunks. The caller closes both. */
  Trials serveCopy(Path copy, int threads, Map<String, String> variables) throws IOException {
    try (Stream<Path> files = Files.walk(directory)) {
      for (Path file : files.toList()) {
        Path target = copy.resolve(directory.relativize(file));
        if (file.toString().endsWith(".chunk")) {
          Files.createLink(target, file);
        } else {
          Files.copy(file, target, StandardCopyOption.COPY_ATTRIBUTES);
        }
      }
    }
    ServiceProcess service =
        new ServiceProcess(launcher, copy, variables, "--threads", Integer.toString(threads));
    return new Trials(service, service.connectWithoutReads("owner"), plain);
  }

  private static Stream<String> q6Blobs(Manifest manifest) {
    int live = manifest.shape().columns().size();
    return Stream.concat(Q6_COLUMNS.stream().map(manifest.shape()::indexOf), Stream.of(live))
        .flatMap(column -> manifest.chunks().stream().map(chunk -> chunk.get(column)));
  }

  @Override
  public void close() throws SQLException {
    plain.close();
  }
}
