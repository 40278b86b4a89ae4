package dev.tacit.distribution;

import static java.util.Objects.requireNonNull;

import dev.tacit.cli.Terminal;
import dev.tacit.gateway.Gateway;
import dev.tacit.gateway.GatewaySettings;
import dev.tacit.gateway.user.Users;
import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.sdk.http.Environment;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.ArgGroup;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** {@code tacit gateway}. */
@Command(
    name = "gateway",
    description =
        "Hold the keys, and offer plain SQL over REST, PostgreSQL's protocol and a console.",
    subcommands = GatewayUserCommand.class,
    sortOptions = false)
final class GatewayCommand implements Callable<Integer> {
  final Terminal terminal;

  @Option(
      names = "--port",
      paramLabel = "N",
      description = "Of REST and the console. Default: 8081.")
  private int port = 8081;

  @Option(names = "--postgres-port", paramLabel = "N", description = "Default: 5433; -1 for none.")
  private int postgresPort = 5433;

  @Option(
      names = "--address",
      paramLabel = "IP",
      description = "Default: 127.0.0.1. Any other needs TLS.")
  private String address = "127.0.0.1";

  @Option(
      names = "--host",
      paramLabel = "NAME",
      split = ",",
      description = "A name by which browsers and programs reach the gateway.")
  private List<String> hosts = new ArrayList<>();

  @ArgGroup(exclusive = false)
  private @Nullable TlsFiles tls;

  @Option(
      names = "--users",
      paramLabel = "FILE",
      scope = CommandLine.ScopeType.INHERIT,
      description = "Default: gateway/users.json in TACIT_HOME.")
  private @Nullable Path users;

  @Option(
      names = "--audit-log",
      paramLabel = "FILE",
      description = "Default: gateway/audit.jsonl in TACIT_HOME.")
  private @Nullable Path auditLog;

  /** Both or neither. */
  static final class TlsFiles {
    @Option(names = "--tls-certificate", required = true, paramLabel = "FILE", description = "PEM.")
    @Nullable Path certificate;

    @Option(names = "--tls-key", required = true, paramLabel = "FILE", description = "PEM.")
    @Nullable Path key;
  }

  GatewayCommand(Terminal terminal) {
    this.terminal = terminal;
  }

  Path usersFile() {
    return users != null ? users : folder().resolve("users.json");
  }

  private Path folder() {
    return new Environment(terminal.variables()).home().resolve("gateway");
  }

  @Override
  public Integer call() throws InterruptedException {
    if (port < 0 || postgresPort < -1 || Math.max(port, postgresPort) > 65_535) {
      throw new TacitException(ErrorCode.CONFIGURATION, "That is no port. Give 0 to 65535.");
    }
    Gateway gateway =
        Gateway.start(
            new GatewaySettings(
                terminal.variables(),
                address,
                port,
                postgresPort < 0 ? null : postgresPort,
                hosts,
                tls == null
                    ? null
                    : new GatewaySettings.Tls(
                        requireNonNull(tls.certificate), requireNonNull(tls.key)),
                usersFile(),
                auditLog != null ? auditLog : folder().resolve("audit.jsonl")));
    Runtime.getRuntime().addShutdownHook(new Thread(gateway::close));
    if (new Users(usersFile()).list().isEmpty()) {
      terminal.err().println("note: There is no user yet. Run `tacit gateway user add NAME`.");
    }
    StringBuilder ready = new StringBuilder("The gateway is ready at " + gateway.uri());
    gateway
        .postgresPort()
        .ifPresent(n -> ready.append(", and for PostgreSQL clients on port " + n));
    terminal.err().println(ready);
    Thread.currentThread().join();
    return 0;
  }
}
