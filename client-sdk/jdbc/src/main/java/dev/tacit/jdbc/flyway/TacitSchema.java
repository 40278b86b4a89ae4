package dev.tacit.jdbc.flyway;

import dev.tacit.protocol.error.TacitException;
import dev.tacit.sdk.TacitClient;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.util.Arrays;
import org.flywaydb.core.internal.database.InsertRowLock;
import org.flywaydb.core.internal.database.base.Schema;
import org.flywaydb.core.internal.database.base.Table;
import org.flywaydb.core.internal.jdbc.JdbcTemplate;
import org.jspecify.annotations.Nullable;

/**
 * A tenant's encrypted tables. Public and granted ones are no work of a migration, and are left
 * alone.
 */
final class TacitSchema extends Schema<TacitDatabase, TacitSchema.Stored> {
  static final String NAME = "public";

  TacitSchema(JdbcTemplate jdbc, TacitDatabase database, String name) {
    super(jdbc, database, name);
  }

  @Override
  protected boolean doExists() {
    return name.equals(NAME);
  }

  @Override
  protected boolean doEmpty() throws SQLException {
    return doAllTables().length == 0;
  }

  @Override
  protected void doCreate() throws SQLException {
    throw onlyOne();
  }

  @Override
  protected void doDrop() throws SQLException {
    throw onlyOne();
  }

  private static SQLException onlyOne() {
    return new SQLFeatureNotSupportedException(
        "Tacit has one schema, public. Leave Flyway's schemas unset.");
  }

  @Override
  protected void doClean() throws SQLException {
    for (Stored table : doAllTables()) {
      table.drop();
    }
  }

  @Override
  protected Stored[] doAllTables() throws SQLException {
    try {
      return jdbcTemplate.getConnection().unwrap(TacitClient.class).tables().stream()
          .filter(table -> table.encryption() != null)
          .map(table -> getTable(table.name()))
          .toArray(Stored[]::new);
    } catch (TacitException e) {
      throw new SQLException(e.getMessage(), e.sqlState(), e);
    }
  }

  @Override
  public Stored getTable(String table) {
    return new Stored(this, table);
  }

  static final class Stored extends Table<TacitDatabase, TacitSchema> {
    private @Nullable InsertRowLock lock;

    Stored(TacitSchema schema, String name) {
      super(schema.jdbcTemplate, schema.database, schema, name);
    }

    @Override
    protected boolean doExists() throws SQLException {
      return Arrays.stream(schema.doAllTables())
          .anyMatch(table -> table.name.equalsIgnoreCase(name));
    }

    @Override
    protected void doDrop() throws SQLException {
      jdbcTemplate.execute("DROP TABLE IF EXISTS " + this + " CASCADE");
    }

    @Override
    protected void doLock() throws SQLException {
      if (lockDepth == 0) {
        String own = " WHERE installed_rank = -100 AND version = '?'";
        lock = new InsertRowLock(jdbcTemplate);
        lock.doLock(
            database.getInsertStatement(this),
            "UPDATE " + this + " SET installed_on = now()" + own,
            "DELETE FROM " + this + " WHERE installed_rank = -100 AND installed_on < '?'",
            database.getBooleanTrue());
      }
    }

    @Override
    protected void doUnlock() throws SQLException {
      if (lockDepth == 1 && lock != null) {
        lock.doUnlock("DELETE FROM " + this + " WHERE installed_rank = -100 AND version = '?'");
      }
    }
  }
}
