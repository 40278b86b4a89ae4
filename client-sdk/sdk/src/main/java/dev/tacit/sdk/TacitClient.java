package dev.tacit.sdk;

import dev.tacit.protocol.table.TableInfo;
import dev.tacit.sdk.file.TableFile;
import dev.tacit.sdk.http.Api;
import dev.tacit.sdk.http.EncryptedBackend;
import dev.tacit.sdk.http.Environment;
import dev.tacit.sdk.key.Keyring;
import dev.tacit.sdk.query.Activity;
import dev.tacit.sdk.query.QueryRunner;
import java.net.URI;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * A connection to a Tacit service. It is thread-safe, and caches plans, so keep one for many
 * queries. Every method fails with {@link TacitException}.
 *
 * <p>This package is the SDK's API. The packages below it are not, and may change.
 */
public final class TacitClient implements AutoCloseable {
  private final Api api;
  private final Keyring keyring;
  private final QueryRunner runner;
  private final Set<RunningQuery> running = ConcurrentHashMap.newKeySet();
  private final ExecutorService threads =
      Executors.newCachedThreadPool(
          work -> {
            Thread thread = new Thread(work, "tacit-query");
            thread.setDaemon(true);
            return thread;
          });

  private TacitClient(Api api, Keyring keyring) {
    this.api = api;
    this.keyring = keyring;
    this.runner = new QueryRunner(new EncryptedBackend(api, keyring));
  }

  /**
   * Connects as the command line does: by the TACIT_ variables, or to a local {@code tacit serve}.
   */
  public static TacitClient connect() {
    return connect(System.getenv());
  }

  /** As {@link #connect()}, with the given variables. */
  public static TacitClient connect(Map<String, String> variables) {
    Environment environment = new Environment(variables);
    return new TacitClient(
        environment.api(), new Keyring(environment.home(), environment.passphrase()));
  }

  /**
   * Connects to a service. Nothing is sent until the first call.
   *
   * @param home the directory for the keyring
   */
  public static TacitClient connect(URI service, String token, Path home) {
    return new TacitClient(new Api(service, token.strip()), new Keyring(home, null));
  }

  /** Runs a query. Its constants and {@code arguments}, one for each {@code ?}, stay hidden. */
  public QueryResult query(String sql, @Nullable Object... arguments) {
    WarmUp.start();
    return runner.run(sql, list(arguments), open(new Activity()));
  }

  /** Starts a query on another thread. */
  public RunningQuery queryAsync(String sql, @Nullable Object... arguments) {
    WarmUp.start();
    Activity activity = open(new Activity());
    List<?> bound = list(arguments);
    RunningQuery query = new RunningQuery(activity);
    running.add(query);
    threads.execute(
        () -> {
          try {
            query.complete(runner.run(sql, bound, activity));
          } catch (RuntimeException | Error e) {
            query.completeExceptionally(e);
          } finally {
            running.remove(query);
          }
        });
    return query;
  }

  /** Plans a query without running it. The service gets its templates and builds their cubes. */
  public Explanation explain(String sql, @Nullable Object... arguments) {
    return open(runner).explain(sql, list(arguments));
  }

  /** Creates a table that the service can read, from a CSV or Parquet file. */
  public LoadResult loadPublic(String table, Path file) {
    return loadPublic(table, file, LoadOptions.DEFAULT);
  }

  public LoadResult loadPublic(String table, Path file, LoadOptions options) {
    LoadResult result = Loader.loadPublic(open(api), table, file, options);
    runner.forgetCatalog();
    return result;
  }

  /** Reads a file as a load of a new table would, without a service. */
  public static LoadResult inspect(Path file, LoadOptions options) {
    return Loader.unloaded(TableFile.open(file, options.file));
  }

  public List<TableInfo> tables() {
    return open(api).tables(new Activity()).tables();
  }

  public void drop(String table) {
    open(api).drop(table);
    runner.forgetCatalog();
  }

  /** Cancels the queries in progress, and gives them a moment to tell the service. */
  @Override
  public void close() {
    running.forEach(query -> query.cancel(false));
    threads.shutdown();
    try {
      threads.awaitTermination(2, TimeUnit.SECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    keyring.close();
  }

  private <T> T open(T resource) {
    if (threads.isShutdown()) {
      throw new IllegalStateException("The client is closed");
    }
    return resource;
  }

  /** Java passes a lone null argument as a null array. */
  private static List<?> list(@Nullable Object @Nullable [] arguments) {
    return arguments == null ? Collections.singletonList(null) : Arrays.asList(arguments.clone());
  }
}
