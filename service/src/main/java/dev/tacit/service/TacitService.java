package dev.tacit.service;

import com.google.common.base.Throwables;
import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.service.config.ServiceSettings;
import dev.tacit.service.config.Setting;
import java.net.BindException;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import org.slf4j.LoggerFactory;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.core.NestedExceptionUtils;

/** A running service. */
public final class TacitService implements AutoCloseable {
  private final ConfigurableApplicationContext context;
  private final DataDirectory directory;
  private final ServiceSettings settings;

  private TacitService(
      ConfigurableApplicationContext context, DataDirectory directory, ServiceSettings settings) {
    this.context = context;
    this.directory = directory;
    this.settings = settings;
  }

  /** Returns once the service accepts requests. */
  public static TacitService start(ServiceSettings settings) {
    settings.check();
    DataDirectory directory = DataDirectory.open(settings);
    try {

      // Two threads that both start the logging framework make it warn.
      LoggerFactory.getILoggerFactory();
      CompletableFuture<Void> warm = CompletableFuture.runAsync(() -> WarmUp.run(settings));
      ConfigurableApplicationContext context =
          new SpringApplicationBuilder(Wiring.class)
              .initializers(
                  (ConfigurableApplicationContext created) ->
                      created.getBeanFactory().registerSingleton("settings", settings))
              .registerShutdownHook(false)
              .run(arguments(settings));
      try {
        warm.join();
      } catch (CompletionException e) {
        context.close();
        throw e.getCause() instanceof TacitException known ? known : e;
      }
      return new TacitService(context, directory, settings);
    } catch (RuntimeException e) {
      directory.close();
      throw Throwables.getCausalChain(e).stream()
          .filter(TacitException.class::isInstance)
          .map(TacitException.class::cast)
          .findFirst()
          .orElseGet(() -> startFailure(e, settings));
    }
  }

  private static String[] arguments(ServiceSettings settings) {
    List<String> arguments =
        new ArrayList<>(
            List.of(
                "--spring.config.location=classpath:/tacit-service.properties",
                "--server.address=" + settings.address(),
                "--server.port=" + settings.port()));
    if (settings.duration(Setting.DRAIN_SECONDS).isZero()) {
      arguments.add("--server.shutdown=immediate");
    }
    settings
        .text(Setting.TLS_CERTIFICATE)
        .ifPresent(
            certificate ->
                arguments.addAll(
                    List.of(
                        "--server.ssl.bundle=tacit",
                        "--spring.ssl.bundle.pem.tacit.keystore.certificate=file:" + certificate,
                        "--spring.ssl.bundle.pem.tacit.keystore.private-key=file:"
                            + settings.text(Setting.TLS_KEY).orElseThrow(),
                        "--spring.ssl.bundle.pem.tacit.keystore.verify-keys=true",
                        "--spring.ssl.bundle.pem.tacit.reload-on-update=true")));
    return arguments.toArray(String[]::new);
  }

  private static TacitException startFailure(RuntimeException e, ServiceSettings settings) {
    Throwable cause = NestedExceptionUtils.getMostSpecificCause(e);
    String remedy =
        cause instanceof BindException
            ? "Choose another --port or --address than "
                + settings.address()
                + ":"
                + settings.port()
            : "Check the data directory " + settings.dataDirectory() + ", and the TACIT_ variables";
    return new TacitException(
        ErrorCode.CONFIGURATION,
        "The service cannot start: " + cause.getMessage() + ". " + remedy + ".",
        e);
  }

  /** Where a client on this machine reaches the service. */
  public URI uri() {
    String host =
        List.of("0.0.0.0", "::").contains(settings.address()) ? "127.0.0.1" : settings.address();
    return URI.create(
        (settings.text(Setting.TLS_CERTIFICATE).isPresent() ? "https://" : "http://")
            + (host.contains(":") ? "[" + host + "]" : host)
            + ":"
            + context.getEnvironment().getRequiredProperty("local.server.port"));
  }

  @Override
  public void close() {
    context.close();
    directory.close();
  }
}
