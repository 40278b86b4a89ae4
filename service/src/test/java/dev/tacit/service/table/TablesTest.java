package dev.tacit.service.table;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.tacit.planner.algebra.SqlWriter;
import dev.tacit.protocol.table.LoadMode;
import dev.tacit.protocol.table.Policy;
import dev.tacit.runtime.blob.BlobStore;
import dev.tacit.runtime.blob.DirectoryBlobStore;
import dev.tacit.service.access.Tenant;
import java.io.ByteArrayInputStream;
import java.lang.reflect.Proxy;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.HashSet;
import java.util.Set;
import org.flywaydb.core.Flyway;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.jdbc.datasource.DriverManagerDataSource;

/**
 * Fails the Nth call to the catalog or the blob store, for every N, before and after it takes
 * effect.
 */
class TablesTest {
  @TempDir Path directory;
  private int countdown = -1;

  private <T> T failing(Class<T> type, T target) {
    return type.cast(
        Proxy.newProxyInstance(
            type.getClassLoader(),
            new Class<?>[] {type},
            (proxy, method, args) -> {
              tick();
              Object result = method.invoke(target, args);
              tick();
              return result;
            }));
  }

  private void tick() {
    if (countdown-- == 0) {
      throw new IllegalStateException("injected");
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"APPEND", "REPLACE"})
  void aLoadHappensWholeOrNotAtAll(LoadMode mode) throws Exception {
    DriverManagerDataSource source =
        new DriverManagerDataSource("jdbc:h2:mem:" + mode + ";DB_CLOSE_DELAY=-1");
    Flyway.configure().dataSource(source).load().migrate();
    Catalog catalog = failing(Catalog.class, new JdbcCatalog(JdbcClient.create(source)));
    BlobStore blobs = failing(BlobStore.class, new DirectoryBlobStore(directory.resolve("blobs")));
    try (Database database = new Database(directory, directory.resolve("spill"), 1)) {
      byte[] one = parquet(database, 1);
      byte[] ten = parquet(database, 10);
      Set<Long> outcomes = new HashSet<>();
      for (int failAt = 0; failAt < 100; failAt++) {
        Tables tables = new Tables(catalog, blobs, new TableFiles(blobs), database, event -> {});
        tables.load(
            Tenant.DEFAULT,
            "t",
            LoadMode.REPLACE,
            null,
            Policy.OPEN,
            new ByteArrayInputStream(one));
        countdown = failAt;
        Throwable failure =
            catchThrowable(
                () ->
                    tables.load(
                        Tenant.DEFAULT,
                        "t",
                        mode,
                        null,
                        Policy.OPEN,
                        new ByteArrayInputStream(ten)));
        countdown = -1;

        Tables restarted = new Tables(catalog, blobs, new TableFiles(blobs), database, event -> {});
        StoredTable table = restarted.get(Tenant.DEFAULT, "t");
        assertThat(rows(database, restarted.relation(table))).isEqualTo(table.info().rows());
        assertThat(blobs.list("default/tables")).containsExactlyInAnyOrderElementsOf(table.files());
        outcomes.add(table.info().rows());
        if (failure == null) {
          break;
        }
      }
      assertThat(outcomes).containsExactlyInAnyOrder(1L, mode == LoadMode.APPEND ? 11L : 10L);
    }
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
  void theDatabaseCannotReadOutsideItsDirectory() throws Exception {
    Path outside = Files.writeString(directory.resolve("outside.csv"), "a\n1\n");
    try (Database database =
        new Database(
            Files.createDirectory(directory.resolve("blobs")), directory.resolve("spill"), 1)) {
      assertThatThrownBy(() -> rows(database, SqlWriter.quote(outside.toString())))
          .hasMessageContaining("Permission");
    }
  }
}
