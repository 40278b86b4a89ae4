package dev.tacit.jdbc;

import java.sql.SQLException;
import java.sql.Savepoint;
import org.jspecify.annotations.Nullable;

/** A savepoint. Its SQL goes by the id, so the name may be any text. */
record TacitSavepoint(int id, @Nullable String name) implements Savepoint {
  static String sql(Savepoint savepoint) throws SQLException {
    if (!(savepoint instanceof TacitSavepoint own)) {
      throw Failures.of("3B001", "The savepoint is another driver's. Use one of this connection.");
    }
    return "jdbc_" + own.id;
  }

  @Override
  public int getSavepointId() throws SQLException {
    if (name != null) {
      throw Failures.of("42809", "This savepoint has a name, and no id. Use getSavepointName.");
    }
    return id;
  }

  @Override
  public String getSavepointName() throws SQLException {
    if (name == null) {
      throw Failures.of("42809", "This savepoint has an id, and no name. Use getSavepointId.");
    }
    return name;
  }
}
