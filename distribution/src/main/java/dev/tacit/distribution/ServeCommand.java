package dev.tacit.distribution;

import static java.util.Objects.requireNonNull;

import dev.tacit.bridge.Engine;
import dev.tacit.cli.Terminal;
import dev.tacit.sdk.http.Environment;
import dev.tacit.service.ServiceSettings;
import dev.tacit.service.TacitService;
import java.net.URI;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** {@code tacit serve}. */
@Command(name = "serve", description = "Run the service until it is stopped.", sortOptions = false)
final class ServeCommand implements Callable<Integer> {
  private final Terminal terminal;

  @Spec private @Nullable CommandSpec spec;

  @Option(names = "--port", paramLabel = "N", description = "Default: 8080; 0 picks a free one.")
  private int port = 8080;

  @Option(names = "--data-dir", paramLabel = "DIR", description = "Default: ~/.local/share/tacit.")
  private @Nullable Path dataDirectory;

  @Option(names = "--threads", paramLabel = "N", description = "Default: all cores.")
  private int threads = Runtime.getRuntime().availableProcessors();

  @Option(
      names = "--address",
      paramLabel = "IP",
      description = "Default: 127.0.0.1. Put TLS in front of any other.")
  private String address = "127.0.0.1";

  ServeCommand(Terminal terminal) {
    this.terminal = terminal;
  }

  @Override
  public Integer call() throws InterruptedException {
    if (port < 0 || port > 65_535 || threads < 1 || threads > 1024) {
      throw new CommandLine.ParameterException(
          requireNonNull(spec).commandLine(),
          "--port is from 0 to 65535, and --threads from 1 to 1024.");
    }
    Environment environment = new Environment(terminal.variables());
    ServiceSettings defaults =
        ServiceSettings.local(
            dataDirectory != null
                ? dataDirectory
                : environment.userHome().resolve(".local/share/tacit"));
    ServiceSettings settings =
        new ServiceSettings(
            defaults.dataDirectory(),
            address,
            port,
            threads,
            environment.variable("TACIT_ADMIN_TOKEN").orElse(null),
            defaults.cacheBytes(),
            defaults.planner());
    TacitService service = TacitService.start(settings);
    URI uri = service.uri();
    Runtime.getRuntime()
        .addShutdownHook(
            new Thread(
                () -> {
                  environment.withdraw(uri);
                  service.close();
                }));
    if (!environment.announce(uri, settings.tokenFile())) {
      terminal
          .err()
          .println(
              "Cannot write to "
                  + environment.home()
                  + ", so local clients need TACIT_URL and TACIT_TOKEN.");
    }
    terminal
        .err()
        .println(
            "Tacit is ready at "
                + uri
                + " with "
                + Engine.kernels()
                + " kernels. "
                + (settings.token() == null
                    ? "The admin token is in " + settings.tokenFile()
                    : "The admin token is TACIT_ADMIN_TOKEN."));
    Thread.currentThread().join();
    return 0;
  }
}
