package dev.tacit.service.table;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.wire.Json;
import dev.tacit.service.access.Tenant;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.dao.DuplicateKeyException;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/** The catalog in the embedded H2 database. */
@Component
class JdbcCatalog implements Catalog {
  private static final String ROW = "tenant = :tenant AND lookup_name = :name";

  private final JdbcClient database;

  JdbcCatalog(JdbcClient database) {
    this.database = database;
  }

  @Override
  public List<StoredTable> list(Tenant tenant) {
    return database
        .sql("SELECT definition FROM stored_tables WHERE tenant = ? ORDER BY lookup_name")
        .param(tenant.id())
        .query((row, number) -> parse(row.getString(1)))
        .list();
  }

  @Override
  public Optional<StoredTable> find(Tenant tenant, String name) {
    return statement("SELECT definition FROM stored_tables WHERE " + ROW, tenant, name)
        .query((row, number) -> parse(row.getString(1)))
        .optional();
  }

  @Override
  public long nextVersion() {
    return database.sql("SELECT NEXT VALUE FOR table_versions").query(Long.class).single();
  }

  @Override
  public boolean swap(
      Tenant tenant,
      String name,
      @Nullable StoredTable expected,
      @Nullable StoredTable replacement) {
    String sql =
        expected == null
            ? "INSERT INTO stored_tables VALUES (:tenant, :name, :version, :definition)"
            : (replacement == null
                    ? "DELETE FROM stored_tables"
                    : "UPDATE stored_tables SET version = :version, definition = :definition")
                + " WHERE version = :expected AND "
                + ROW;
    JdbcClient.StatementSpec change = statement(sql, tenant, name);
    if (expected != null) {
      change = change.param("expected", expected.info().version());
    }
    if (replacement != null) {
      change =
          change
              .param("version", replacement.info().version())
              .param("definition", new String(Json.write(replacement), UTF_8));
    }
    try {
      boolean changed = change.update() == 1;
      // H2 writes a commit out, but forces it to the disk only when asked.
      database.sql("CHECKPOINT SYNC").update();
      return changed;
    } catch (DuplicateKeyException e) {
      return false;
    }
  }

  private JdbcClient.StatementSpec statement(String sql, Tenant tenant, String name) {
    return database
        .sql(sql)
        .param("tenant", tenant.id())
        .param("name", name.toLowerCase(Locale.ROOT));
  }

  private static StoredTable parse(String definition) {
    StoredTable table =
        Json.read(definition.getBytes(UTF_8), StoredTable.class, ErrorCode.CONFIGURATION);
    if (table.format() != StoredTable.FORMAT) {
      throw new TacitException(
          ErrorCode.CONFIGURATION,
          "The catalog has a table of format "
              + table.format()
              + ", which this build does not read. Upgrade Tacit.");
    }
    return table;
  }
}
