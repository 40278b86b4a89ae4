package dev.tacit.gateway;

import dev.tacit.gateway.pg.PostgresServer;
import dev.tacit.gateway.user.Actions;
import dev.tacit.gateway.user.AuditLog;
import dev.tacit.gateway.user.Users;
import dev.tacit.gateway.web.HttpServer;
import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.sdk.Keys;
import dev.tacit.sdk.TacitClient;
import dev.tacit.sdk.http.Environment;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.UnknownHostException;
import java.util.HashMap;
import java.util.Map;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/** Holds a team's keys, and answers plain SQL. It runs on the trusted side. */
public final class Gateway implements AutoCloseable {
  private final TacitClient client;
  private final HttpServer http;
  private final @Nullable PostgresServer postgres;
  private final @Nullable ServedCertificate tls;

  private Gateway(
      TacitClient client,
      HttpServer http,
      @Nullable PostgresServer postgres,
      @Nullable ServedCertificate tls) {
    this.client = client;
    this.http = http;
    this.postgres = postgres;
    this.tls = tls;
  }

  public static Gateway start(GatewaySettings settings) {
    InetAddress address = address(settings);
    ServedCertificate tls = settings.tls() == null ? null : new ServedCertificate(settings.tls());
    requireKeyring(settings.variables());
    Users users = new Users(settings.users());
    users.list();
    AuditLog audit = new AuditLog(settings.auditLog());
    Map<String, String> variables = new HashMap<>(settings.variables());
    variables.put("TACIT_CREATE_KEYS", "false");
    TacitClient client = TacitClient.connect(variables);
    Actions actions = new Actions(client, users, audit);
    PostgresServer postgres = null;
    try {
      if (settings.postgresPort() != null) {
        postgres =
            new PostgresServer(
                new InetSocketAddress(address, settings.postgresPort()),
                tls == null ? null : tls::context,
                actions,
                new Environment(variables).home());
      }
      HttpServer http =
          new HttpServer(
              new InetSocketAddress(address, settings.port()),
              settings.hosts(),
              tls == null ? null : tls.bundles(),
              actions);
      if (tls != null) {
        tls.follow();
      }
      return new Gateway(client, http, postgres, tls);
    } catch (RuntimeException e) {
      if (postgres != null) {
        postgres.close();
      }
      client.close();
      throw e;
    }
  }

  public URI uri() {
    return http.uri();
  }

  public OptionalInt postgresPort() {
    return postgres == null ? OptionalInt.empty() : OptionalInt.of(postgres.port());
  }

  private static InetAddress address(GatewaySettings settings) {
    InetAddress address;
    try {
      address = InetAddress.getByName(settings.address());
    } catch (UnknownHostException e) {
      throw new TacitException(
          ErrorCode.CONFIGURATION,
          "--address is not known. Give an IP address of this machine.",
          e);
    }
    if (!address.isLoopbackAddress() && settings.tls() == null) {
      throw new TacitException(
          ErrorCode.CONFIGURATION,
          "The gateway carries tokens, constants and answers in the clear, so beyond loopback it"
              + " needs TLS. Give --tls-certificate and --tls-key.");
    }
    return address;
  }

  /** A key made on a disk that nobody backs up would take its tables with it. */
  private static void requireKeyring(Map<String, String> variables) {
    Keys keys = Keys.open(variables);
    if (keys.list().isEmpty()) {
      throw new TacitException(
          ErrorCode.CONFIGURATION,
          "There is no keyring in "
              + new Environment(variables).home()
              + ", and the gateway never makes a key. Set TACIT_HOME to your keyring, or make one:"
              + " `tacit keys create` for encrypted tables, and `tacit keys create --queries` for"
              + " public ones.");
    }
    keys.check();
  }

  @Override
  public void close() {
    if (tls != null) {
      tls.close();
    }
    if (postgres != null) {
      postgres.close();
    }
    client.close();
    http.close();
  }
}
