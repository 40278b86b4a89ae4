package dev.tacit.jdbc.flyway;

import com.google.common.base.Throwables;
import java.util.concurrent.Callable;
import org.flywaydb.core.api.FlywayException;
import org.flywaydb.core.api.configuration.Configuration;
import org.flywaydb.core.internal.database.base.Connection;
import org.flywaydb.core.internal.database.base.Database;
import org.flywaydb.core.internal.database.base.Table;
import org.flywaydb.core.internal.jdbc.JdbcConnectionFactory;
import org.flywaydb.core.internal.jdbc.StatementInterceptor;

/** Tacit as Flyway sees it: one schema, whose history is an encrypted table. */
final class TacitDatabase extends Database<TacitDatabase.Session> {
  TacitDatabase(
      Configuration configuration,
      JdbcConnectionFactory connections,
      StatementInterceptor interceptor) {
    super(configuration, connections, interceptor);
  }

  @Override
  protected Session doGetConnection(java.sql.Connection connection) {
    return new Session(this, connection);
  }

  @Override
  public void ensureSupported(Configuration configuration) {}

  @Override
  protected String doGetCurrentUser() {
    return "tacit";
  }

  @Override
  public boolean supportsDdlTransactions() {
    return true;
  }

  @Override
  public String getBooleanTrue() {
    return "TRUE";
  }

  @Override
  public String getBooleanFalse() {
    return "FALSE";
  }

  @Override
  public boolean catalogIsSchema() {
    return false;
  }

  @Override
  @SuppressWarnings("rawtypes")
  public String getRawCreateScript(Table table, boolean baseline) {
    return """
    CREATE TABLE %s (
      installed_rank INT PRIMARY KEY, version VARCHAR(50), description VARCHAR(200) NOT NULL,
      type VARCHAR(20) NOT NULL, script VARCHAR(1000) NOT NULL, checksum INT,
      installed_by VARCHAR(100) NOT NULL, installed_on TIMESTAMP NOT NULL DEFAULT now(),
      execution_time INT NOT NULL, success BOOLEAN NOT NULL);
    """
            .formatted(table)
        + (baseline ? getBaselineStatement(table) + ";\n" : "");
  }

  static final class Session extends Connection<TacitDatabase> {
    Session(TacitDatabase database, java.sql.Connection connection) {
      super(database, connection);
    }

    @Override
    protected String getCurrentSchemaNameOrSearchPath() {
      return TacitSchema.NAME;
    }

    @Override
    public TacitSchema getSchema(String name) {
      return new TacitSchema(jdbcTemplate, database, name);
    }

    /** The lock is a row of the history, which others see only outside a transaction. */
    @Override
    @SuppressWarnings("rawtypes")
    public <T> T lock(Table table, Callable<T> work) {
      table.lock();
      try {
        return work.call();
      } catch (Exception e) {
        Throwables.throwIfUnchecked(e);
        throw new FlywayException(e);
      } finally {
        table.unlock();
      }
    }
  }
}
