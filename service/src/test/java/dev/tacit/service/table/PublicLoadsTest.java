package dev.tacit.service.table;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.tacit.protocol.table.LoadMode;
import dev.tacit.protocol.table.Policy;
import dev.tacit.protocol.wire.LoadRequest;
import dev.tacit.runtime.blob.BlobStore;
import dev.tacit.runtime.blob.DirectoryBlobStore;
import dev.tacit.service.access.Audit;
import dev.tacit.service.access.Caller;
import dev.tacit.service.access.Tenants;
import dev.tacit.service.config.ServiceSettings;
import dev.tacit.service.store.BackgroundTasks;
import dev.tacit.service.store.Blobs;
import dev.tacit.service.store.Collector;
import dev.tacit.service.store.Leases;
import dev.tacit.service.store.Records;
import dev.tacit.service.tenant.Tenant;
import dev.tacit.sql.algebra.SqlWriter;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BiConsumer;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.springframework.jdbc.datasource.SingleConnectionDataSource;

/**
 * Fails the Nth call to the catalog or the blob store, for every N, before and after it takes
 * effect.
 */
class PublicLoadsTest {
  @TempDir Path directory;
  private int countdown = -1;

  private <T> T failing(Class<T> type, T target) {
    return type.cast(
        Proxy.newProxyInstance(
            getClass().getClassLoader(),
            new Class<?>[] {type},
            (proxy, method, args) -> {
              boolean counts = method.getName().matches("execute.*|commit|put|open|delete");
              tick(counts, type);
              Object result;
              try {
                result = method.invoke(target, args);
              } catch (InvocationTargetException e) {
                throw e.getCause();
              }
              tick(counts, type);
              return result instanceof Connection connection && type == DataSource.class
                  ? failing(Connection.class, connection)
                  : result instanceof PreparedStatement statement
                          && method.getName().equals("prepareStatement")
                      ? failing(PreparedStatement.class, statement)
                      : result;
            }));
  }

  private void tick(boolean counts, Class<?> type) throws IOException, SQLException {
    if (counts && countdown-- == 0) {
      if (type == BlobStore.class) {
        throw new IOException("injected");
      }
      throw new SQLException("injected");
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"APPEND", "REPLACE"})
  void aLoadHappensWholeOrNotAtAllAndLeavesNoOrphan(LoadMode mode) throws Exception {
    ServiceSettings settings = ServiceSettings.local(directory);
    Records records =
        new Records(
            failing(DataSource.class, new SingleConnectionDataSource("jdbc:sqlite::memory:", true)),
            false);
    BlobStore store = failing(BlobStore.class, new DirectoryBlobStore(directory.resolve("blobs")));
    BackgroundTasks background = new BackgroundTasks();
    Audit audit = new Audit(records, settings, background);
    Tenants tenants = new Tenants(records, audit);
    Catalog catalog = new Catalog(records);
    Leases leases = new Leases(records);
    Blobs blobs = new Blobs(records, store);
    Collector collector = new Collector(records, store, settings, background);
    Uploads uploads = new Uploads(leases, blobs, collector, settings);
    try (Database database = database(directory)) {
      PublicLoads loads =
          new PublicLoads(
              uploads,
              new TableChanges(
                  catalog,
                  new Grants(
                      records,
                      catalog,
                      tenants,
                      audit,
                      new Budgets(records, background),
                      new Estimates(blobs, database)),
                  tenants,
                  leases,
                  blobs,
                  collector,
                  audit,
                  event -> {}),
              blobs,
              database,
              catalog,
              new Estimates(blobs, database));
      BiConsumer<LoadMode, byte[]> load =
          (how, parquet) ->
              uploads.within(
                  Tenant.DEFAULT,
                  upload ->
                      loads.load(
                          Caller.OPERATOR,
                          upload,
                          new LoadRequest("t", how, null, Policy.OPEN, List.of()),
                          new ByteArrayInputStream(parquet)));
      byte[] one = parquet(database, 1);
      byte[] ten = parquet(database, 10);
      Set<Long> outcomes = new HashSet<>();
      boolean injected = true;
      for (int failAt = 0; injected; failAt++) {
        load.accept(LoadMode.REPLACE, one);
        countdown = failAt;
        Throwable failure = catchThrowable(() -> load.accept(mode, ten));
        injected = countdown < 0;
        countdown = -1;

        // As after a restart, once every lease has run out.
        records.update("DELETE FROM leases");
        new Collector(records, store, settings, background).collectNow();
        StoredTable table = catalog.find(Tenant.DEFAULT, "t").orElseThrow();
        assertThat(rows(database, new TableFiles(blobs).relation(table)))
            .isEqualTo(table.info().rows());
        assertThat(directory.resolve("blobs/default/tables").toFile().list())
            .hasSameSizeAs(table.files());
        assertThat(failure != null || table.info().rows() > 1)
            .as("an acknowledged load is there")
            .isTrue();
        outcomes.add(table.info().rows());
      }
      assertThat(outcomes).containsExactlyInAnyOrder(1L, mode == LoadMode.APPEND ? 11L : 10L);
    }
  }

  private Database database(Path files) throws SQLException {
    return new Database(files, directory.resolve("scratch"), 1, 100_000_000, Duration.ofSeconds(2));
  }

  private byte[] parquet(Database database, int rows) throws Exception {
    Path file = directory.resolve(rows + ".parquet");
    database.run(
        statement ->
            statement.execute(
                "COPY (FROM range(" + rows + ")) TO " + SqlWriter.quote(file.toString())));
    return Files.readAllBytes(file);
  }

  private static long rows(Database database, String relation) throws SQLException {
    return database.run(
        statement -> {
          try (ResultSet result = statement.executeQuery("SELECT COUNT(*) FROM " + relation)) {
            result.next();
            return result.getLong(1);
          }
        });
  }

  @Test
  void theDatabaseReadsNothingOutsideItsDirectoryAndStopsAtItsTimeLimit() throws Exception {
    Path outside = Files.writeString(directory.resolve("outside.csv"), "a\n1\n");
    try (Database database = database(Files.createDirectory(directory.resolve("blobs")))) {
      assertThatThrownBy(() -> rows(database, SqlWriter.quote(outside.toString())))
          .hasMessageContaining("Permission");
      assertThatThrownBy(() -> rows(database, "range(1000000000000) r(i) WHERE hash(i) = 0"))
          .hasMessageContaining("TACIT_PLAN_SECONDS");
    }
  }
}
