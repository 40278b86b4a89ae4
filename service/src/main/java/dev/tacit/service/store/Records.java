package dev.tacit.service.store;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import com.zaxxer.hikari.pool.HikariPool;
import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.wire.Json;
import dev.tacit.service.config.ServiceSettings;
import dev.tacit.service.config.Setting;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import javax.sql.DataSource;
import org.flywaydb.core.Flyway;
import org.flywaydb.core.api.FlywayException;
import org.jspecify.annotations.Nullable;
import org.springframework.core.NestedExceptionUtils;
import org.springframework.jdbc.core.RowMapper;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.jdbc.datasource.DataSourceTransactionManager;
import org.springframework.transaction.support.TransactionTemplate;

/**
 * The service's own database: SQLite in the data directory, or PostgreSQL, which replicas share.
 */
public final class Records implements AutoCloseable {
  private final DataSource source;
  private final JdbcClient database;
  private final TransactionTemplate transactions;

  /** SQLite has one writer at a time, and would have the others poll for their turn. */
  private final @Nullable Lock writer;

  public Records(DataSource source, boolean shared) {
    this.source = source;
    this.database = JdbcClient.create(source);
    this.transactions = new TransactionTemplate(new DataSourceTransactionManager(source));
    this.writer = shared ? null : new ReentrantLock(true);
    Flyway.configure()
        .dataSource(source)
        .placeholders(
            Map.of(
                "serial_key",
                shared
                    ? "BIGINT GENERATED ALWAYS AS IDENTITY PRIMARY KEY"
                    : "INTEGER PRIMARY KEY AUTOINCREMENT"))
        // By default a catalog from a newer build would be opened.
        .ignoreMigrationPatterns(new String[0])
        .load()
        .migrate();
  }

  /** Opens the database that the settings name, and brings its schema up to date. */
  public static Records open(ServiceSettings settings) {
    HikariDataSource pool = null;
    try {
      pool = new HikariDataSource(configure(settings));
      return new Records(pool, settings.shared());
    } catch (HikariPool.PoolInitializationException | FlywayException e) {
      if (pool != null) {
        pool.close();
      }
      throw new TacitException(
          ErrorCode.CONFIGURATION,
          "Cannot open the catalog: "
              + String.valueOf(NestedExceptionUtils.getMostSpecificCause(e).getMessage())
                  .lines()
                  .limit(2)
                  .collect(Collectors.joining(" "))
              + ". "
              + (settings.shared()
                  ? "Check TACIT_DATABASE_URL, its user and its password"
                  : "Check " + settings.dataDirectory())
              + ", and that this build is no older than the last one to use it.",
          e);
    }
  }

  private static HikariConfig configure(ServiceSettings settings) {
    HikariConfig config = new HikariConfig();
    config.setPoolName("catalog");
    config.setMinimumIdle(2);
    config.setConnectionTimeout(3000);
    config.setValidationTimeout(1000);
    Optional<String> url = settings.text(Setting.DATABASE_URL);
    if (url.isEmpty()) {
      config.setJdbcUrl("jdbc:sqlite:" + settings.dataDirectory().resolve("catalog.db").toUri());
      config.addDataSourceProperty("journal_mode", "WAL");
      config.addDataSourceProperty("synchronous", "FULL");
      config.addDataSourceProperty("temp_store", "MEMORY");
      config.addDataSourceProperty("foreign_keys", "true");
      // A log holds the sealed values of rows that have since been deleted.
      config.addDataSourceProperty("secure_delete", "true");
      return config;
    }
    if (!isPostgresUrl(url.get())) {
      throw Setting.DATABASE_URL.wrong(
          "Give one like jdbc:postgresql://HOST/tacit, and the password in"
              + " TACIT_DATABASE_PASSWORD.");
    }
    config.setJdbcUrl(url.get());
    settings.text(Setting.DATABASE_USER).ifPresent(config::setUsername);
    settings.text(Setting.DATABASE_PASSWORD).ifPresent(config::setPassword);
    config.setTransactionIsolation("TRANSACTION_READ_COMMITTED");
    config.addDataSourceProperty("socketTimeout", "60");
    // A replica that hangs would otherwise keep a tenant's lock for ever.
    config.setConnectionInitSql("SET idle_in_transaction_session_timeout = '60s'");
    return config;
  }

  /** Drivers quote a URL in their errors, so it must hold no password. */
  public static boolean isPostgresUrl(String url) {
    return url.startsWith("jdbc:postgresql://")
        && !url.contains("@")
        && !url.toLowerCase(Locale.ROOT).contains("password=")
        && org.postgresql.Driver.parseURL(url, null) != null;
  }

  /** Runs the work in one durable transaction, or in the caller's if it has one. */
  public <T> T transaction(Supplier<T> work) {
    return writing(() -> requireNonNull(transactions.execute(status -> work.get())));
  }

  public void atomically(Runnable work) {
    transaction(
        () -> {
          work.run();
          return true;
        });
  }

  /** Returns how many rows changed. */
  public int update(String sql, @Nullable Object... arguments) {
    return writing(() -> database.sql(sql).params(arguments).update());
  }

  public <T> List<T> list(String sql, RowMapper<T> mapper, @Nullable Object... arguments) {
    return database.sql(sql).params(arguments).query(mapper).list();
  }

  public <T> Optional<T> find(String sql, RowMapper<T> mapper, @Nullable Object... arguments) {
    return list(sql, mapper, arguments).stream().findFirst();
  }

  public List<String> texts(String sql, @Nullable Object... arguments) {
    return list(sql, (row, n) -> row.getString(1), arguments);
  }

  public Optional<Long> number(String sql, @Nullable Object... arguments) {
    return find(sql, (row, n) -> row.getLong(1), arguments);
  }

  /** Replicas compare these times, so their clocks must agree to within seconds. */
  public static long now() {
    return Instant.now().toEpochMilli();
  }

  public static String json(Object value) {
    return new String(Json.write(value), UTF_8);
  }

  public static <T> T parse(String json, Class<T> type) {
    return Json.read(json.getBytes(UTF_8), type, ErrorCode.CONFIGURATION);
  }

  private <T> T writing(Supplier<T> work) {
    if (writer == null) {
      return work.get();
    }
    writer.lock();
    try {
      return work.get();
    } finally {
      writer.unlock();
    }
  }

  @Override
  public void close() {
    if (source instanceof HikariDataSource pool) {
      pool.close();
    }
  }
}
