package dev.tacit.jdbc;

import com.google.common.collect.Streams;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.List;
import java.util.Properties;
import java.util.TimeZone;
import org.apache.calcite.avatica.AvaticaConnection;
import org.apache.calcite.avatica.AvaticaFactory;
import org.apache.calcite.avatica.AvaticaPreparedStatement;
import org.apache.calcite.avatica.AvaticaResultSet;
import org.apache.calcite.avatica.AvaticaResultSetMetaData;
import org.apache.calcite.avatica.AvaticaSpecificDatabaseMetaData;
import org.apache.calcite.avatica.AvaticaStatement;
import org.apache.calcite.avatica.DriverVersion;
import org.apache.calcite.avatica.Meta;
import org.apache.calcite.avatica.QueryState;
import org.apache.calcite.avatica.UnregisteredDriver;

/**
 * Plugs this package's classes into Avatica, and keeps Avatica out of the public {@link Driver}.
 */
final class Avatica implements AvaticaFactory {
  static final Avatica FACTORY = new Avatica();

  static final UnregisteredDriver DRIVER =
      new UnregisteredDriver() {
        @Override
        protected AvaticaFactory createFactory() {
          return FACTORY;
        }

        @Override
        protected DriverVersion createDriverVersion() {
          return DriverVersion.load(getClass(), "dev/tacit/jdbc/driver.properties", "", "", "", "");
        }

        @Override
        protected String getConnectStringPrefix() {
          return Settings.PREFIX;
        }

        @Override
        public Meta createMeta(AvaticaConnection connection) {
          return new Catalog((TacitConnection) connection);
        }
      };

  private Avatica() {}

  @Override
  public int getJdbcMajorVersion() {
    return 4;
  }

  @Override
  public int getJdbcMinorVersion() {
    return 2;
  }

  @Override
  public AvaticaConnection newConnection(
      UnregisteredDriver driver, AvaticaFactory factory, String url, Properties info)
      throws SQLException {
    return TacitConnection.open(url, Settings.of(url, info, System.getenv()));
  }

  @Override
  public AvaticaStatement newStatement(
      AvaticaConnection connection,
      Meta.StatementHandle handle,
      int type,
      int concurrency,
      int holdability)
      throws SQLException {
    requireForwardOnly(type, concurrency);
    return new TacitStatement((TacitConnection) connection, handle, holdability);
  }

  @Override
  public AvaticaPreparedStatement newPreparedStatement(
      AvaticaConnection connection,
      Meta.StatementHandle handle,
      Meta.Signature signature,
      int type,
      int concurrency,
      int holdability)
      throws SQLException {
    requireForwardOnly(type, concurrency);
    return new TacitPreparedStatement((TacitConnection) connection, handle, signature, holdability);
  }

  @Override
  public AvaticaResultSet newResultSet(
      AvaticaStatement statement,
      QueryState state,
      Meta.Signature signature,
      TimeZone zone,
      Meta.Frame frame)
      throws SQLException {
    return new TacitResultSet(
        statement,
        signature,
        Streams.stream(frame.rows).<List<?>>map(row -> (List<?>) row).toList(),
        null);
  }

  @Override
  public AvaticaSpecificDatabaseMetaData newDatabaseMetaData(AvaticaConnection connection) {
    return Capabilities.of(connection);
  }

  @Override
  public ResultSetMetaData newResultSetMetaData(
      AvaticaStatement statement, Meta.Signature signature) {
    return new AvaticaResultSetMetaData(statement, null, signature);
  }

  private static void requireForwardOnly(int type, int concurrency) throws SQLException {
    if (type != ResultSet.TYPE_FORWARD_ONLY || concurrency != ResultSet.CONCUR_READ_ONLY) {
      throw Failures.unsupported(
          "A result cannot be scrolled or updated. Ask for TYPE_FORWARD_ONLY and"
              + " CONCUR_READ_ONLY.");
    }
  }
}
