package dev.tacit.service.table;

import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.service.config.ServiceSettings;
import dev.tacit.service.config.Setting;
import dev.tacit.service.store.Records;
import dev.tacit.service.tenant.Tenant;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.Locale;
import java.util.Properties;

/**
 * A PostgreSQL database that one tenant may link tables from. Only the operator can name a host.
 */
final class LinkSource {
  private final String url;
  private final Properties properties = new Properties();

  private LinkSource(ServiceSettings settings, String prefix) {
    this.url =
        settings
            .variable(prefix + "URL")
            .filter(Records::isPostgresUrl)
            .orElseThrow(
                () ->
                    new TacitException(
                        ErrorCode.SOURCE_FAILED,
                        "The service's "
                            + prefix
                            + "URL is not usable. Its operator must give one like"
                            + " jdbc:postgresql://HOST/DATABASE, with no password in it."));
    settings.variable(prefix + "USER").ifPresent(user -> properties.setProperty("user", user));
    settings
        .variable(prefix + "PASSWORD")
        .ifPresent(password -> properties.setProperty("password", password));
    properties.setProperty("socketTimeout", Long.toString(settings.number(Setting.PLAN_SECONDS)));
  }

  static LinkSource named(ServiceSettings settings, Tenant tenant, String name) {
    String prefix = "TACIT_SOURCE_" + name.toUpperCase(Locale.ROOT) + "_";
    if (!name.matches("\\w{1,63}")
        || !settings.variable(prefix + "TENANT").orElse(Tenant.DEFAULT.id()).equals(tenant.id())
        || settings.variable(prefix + "URL").isEmpty()) {
      throw new TacitException(
          ErrorCode.NOT_FOUND,
          "This tenant has no source of that name. The service's operator adds one with"
              + " TACIT_SOURCE_NAME_URL and TACIT_SOURCE_NAME_TENANT.");
    }
    return new LinkSource(settings, prefix);
  }

  /**
   * A connection that cannot write, and whose statements each take a snapshot of their own. One
   * snapshot for the whole transaction would be older than the transaction's locks.
   */
  Connection connect() throws SQLException {
    Connection connection = DriverManager.getConnection(url, properties);
    connection.setAutoCommit(false);
    connection.setReadOnly(true);
    connection.setTransactionIsolation(Connection.TRANSACTION_READ_COMMITTED);
    return connection;
  }
}
