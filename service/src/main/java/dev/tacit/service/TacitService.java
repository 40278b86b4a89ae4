package dev.tacit.service;

import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.service.access.AdminToken;
import java.net.BindException;
import java.net.URI;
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
    DataDirectory directory = DataDirectory.open(settings.dataDirectory());
    try {
      AdminToken token = AdminToken.of(settings);
      CatalogFile.compact(settings.dataDirectory());
      // Two threads that both start the logging framework make it warn.
      LoggerFactory.getILoggerFactory();
      CompletableFuture<Void> warm = CompletableFuture.runAsync(() -> WarmUp.run(settings));
      ConfigurableApplicationContext context =
          new SpringApplicationBuilder(Wiring.class)
              .initializers(
                  (ConfigurableApplicationContext created) -> {
                    created.getBeanFactory().registerSingleton("settings", settings);
                    created.getBeanFactory().registerSingleton("adminToken", token);
                  })
              .registerShutdownHook(false)
              .run(
                  "--spring.config.location=classpath:/tacit-service.properties",
                  "--server.address=" + settings.address(),
                  "--server.port=" + settings.port(),
                  "--spring.datasource.url=" + CatalogFile.url(settings.dataDirectory()));
      try {
        warm.join();
      } catch (CompletionException e) {
        context.close();
        throw e.getCause() instanceof TacitException known ? known : e;
      }
      return new TacitService(context, directory, settings);
    } catch (RuntimeException e) {
      directory.close();
      throw e instanceof TacitException ? e : startFailure(e, settings);
    }
  }

  private static TacitException startFailure(RuntimeException e, ServiceSettings settings) {
    Throwable cause = NestedExceptionUtils.getMostSpecificCause(e);
    String remedy =
        cause instanceof BindException
            ? "Choose another --port or --address than "
                + settings.address()
                + ":"
                + settings.port()
            : "Check the data directory " + settings.dataDirectory();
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
        "http://"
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
