package dev.tacit.gateway.web;

import com.google.common.net.InetAddresses;
import dev.tacit.gateway.user.Actions;
import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import java.net.InetSocketAddress;
import java.net.URI;
import java.util.List;
import java.util.logging.Level;
import java.util.logging.Logger;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.ssl.SslBundles;
import org.springframework.boot.tomcat.servlet.TomcatServletWebServerFactory;
import org.springframework.boot.web.server.Ssl;
import org.springframework.boot.web.server.WebServer;
import org.springframework.boot.web.server.WebServerException;

/** Tomcat, with the gateway's one servlet. */
public final class HttpServer implements AutoCloseable {
  /** The name of the certificate among the bundles. Tomcat follows its updates. */
  public static final String BUNDLE = "gateway";

  /** Held, since a logger that is collected forgets its level. */
  private static final Logger TOMCAT_LOG = Logger.getLogger("org.apache");

  private final WebServer server;
  private final URI uri;

  public HttpServer(
      InetSocketAddress address, List<String> hosts, @Nullable SslBundles tls, Actions actions) {
    // At INFO it would quote a malformed request, token and all.
    TOMCAT_LOG.setLevel(Level.WARNING);
    TomcatServletWebServerFactory factory = new TomcatServletWebServerFactory(address.getPort());
    factory.setAddress(address.getAddress());
    factory.addContextValves(new ClosedConnections());
    if (tls != null) {
      factory.setSsl(Ssl.forBundle(BUNDLE));
      factory.setSslBundles(tls);
    }
    String host = InetAddresses.toUriString(address.getAddress());
    GatewayServlet front =
        new GatewayServlet(
            new Origins(Stream.concat(hosts.stream(), Stream.of(host)).toList()), actions);
    try {
      server =
          factory.getWebServer(context -> context.addServlet("gateway", front).addMapping("/*"));
      server.start();
    } catch (WebServerException e) {
      throw new TacitException(
          ErrorCode.CONFIGURATION,
          "Cannot listen on " + host + ":" + address.getPort() + ". Choose another --port.",
          e);
    }
    uri = URI.create((tls == null ? "http://" : "https://") + host + ":" + server.getPort());
  }

  public URI uri() {
    return uri;
  }

  @Override
  public void close() {
    server.stop();
    server.destroy();
  }
}
