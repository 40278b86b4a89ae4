package dev.tacit.jdbc;

import dev.tacit.sdk.TacitClient;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.DriverPropertyInfo;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.util.Objects;
import java.util.Properties;
import java.util.logging.Logger;
import org.jspecify.annotations.Nullable;

/**
 * The JDBC driver, for URLs like {@code jdbc:tacit:http://127.0.0.1:8080}. With {@code jdbc:tacit:}
 * alone it connects as the command line does. It holds the keys, so it belongs on the trusted side.
 */
public final class Driver implements java.sql.Driver {
  static {
    try {
      DriverManager.registerDriver(new Driver());
    } catch (SQLException e) {
      throw new ExceptionInInitializerError(e);
    }
  }

  @Override
  public @Nullable Connection connect(String url, @Nullable Properties info) throws SQLException {
    if (!acceptsURL(url)) {
      return null;
    }
    Properties given = Objects.requireNonNullElseGet(info, Properties::new);
    return Avatica.FACTORY.newConnection(Avatica.DRIVER, Avatica.FACTORY, url, given);
  }

  /** A client of the SDK with the settings of such a connection. The caller closes it. */
  public static TacitClient client(String url, Properties info) throws SQLException {
    Settings settings = Settings.of(url, info, System.getenv());
    TacitClient client = Failures.translating(() -> TacitClient.connect(settings.variables()));
    return settings.maxRows() == null ? client : client.withMaxRows(settings.maxRows());
  }

  @Override
  public boolean acceptsURL(@Nullable String url) {
    return url != null && url.startsWith(Settings.PREFIX);
  }

  @Override
  public DriverPropertyInfo[] getPropertyInfo(String url, @Nullable Properties info) {
    return Settings.describe(Objects.requireNonNullElseGet(info, Properties::new));
  }

  @Override
  public int getMajorVersion() {
    return Avatica.DRIVER.getMajorVersion();
  }

  @Override
  public int getMinorVersion() {
    return Avatica.DRIVER.getMinorVersion();
  }

  @Override
  public boolean jdbcCompliant() {
    return false;
  }

  @Override
  public Logger getParentLogger() throws SQLFeatureNotSupportedException {
    throw Failures.unsupported("The driver logs nothing.");
  }
}
