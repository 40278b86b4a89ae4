package dev.tacit.distribution;

import static java.util.Objects.requireNonNull;

import dev.tacit.bridge.Engine;
import dev.tacit.cli.Terminal;
import dev.tacit.planner.cube.PlannerOptions;
import dev.tacit.protocol.wire.UnpackedLibraries;
import dev.tacit.sdk.http.Environment;
import dev.tacit.service.TacitService;
import dev.tacit.service.config.ServiceSettings;
import dev.tacit.service.config.Setting;
import java.net.URI;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;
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
      description =
          "Default: 127.0.0.1. Give any other TLS, with TACIT_TLS_CERTIFICATE and TACIT_TLS_KEY.")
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
    ServiceSettings settings =
        new ServiceSettings(
            dataDirectory != null
                ? dataDirectory
                : environment.userHome().resolve(".local/share/tacit"),
            address,
            port,
            threads,
            terminal.variables(),
            PlannerOptions.DEFAULT);
    TacitService service = TacitService.start(settings);
    UnpackedLibraries.unlink();
    URI uri = service.uri();
    Runtime.getRuntime()
        .addShutdownHook(
            new Thread(
                () -> {
                  environment.withdraw(uri);
                  service.close();
                }));
    // A line of plain text would break a stream of JSON logs.
    Consumer<String> say =
        settings.text(Setting.LOG_FORMAT).filter("json"::equals).isPresent()
            ? LoggerFactory.getLogger(ServeCommand.class)::info
            : terminal.err()::println;
    if (!environment.announce(uri, settings.tokenFile())) {
      say.accept(
          "Cannot write to "
              + environment.home()
              + ", so local clients need TACIT_URL and TACIT_TOKEN.");
    }
    say.accept(
        "Tacit is ready at "
            + uri
            + " with "
            + Engine.kernels()
            + " kernels. "
            + (settings.text(Setting.ADMIN_TOKEN).isEmpty()
                ? "The admin token is in " + settings.tokenFile()
                : "The admin token is TACIT_ADMIN_TOKEN."));
    Thread.currentThread().join();
    return 0;
  }
}
