package dev.tacit.service.web;

import jakarta.servlet.ServletException;
import java.io.IOException;
import java.util.function.BooleanSupplier;
import org.apache.catalina.connector.Request;
import org.apache.catalina.connector.Response;
import org.apache.catalina.valves.ValveBase;
import org.apache.coyote.ActionCode;
import org.springframework.boot.tomcat.servlet.TomcatServletWebServerFactory;
import org.springframework.boot.web.server.WebServerFactoryCustomizer;
import org.springframework.stereotype.Component;

/**
 * Lets long work learn that its client has closed the connection. A servlet learns that only by
 * writing, which would fix the reply's status before it is known.
 */
@Component
public class ConnectionWatch extends ValveBase
    implements WebServerFactoryCustomizer<TomcatServletWebServerFactory> {
  /**
   * The request attribute that holds a {@link BooleanSupplier}. One thread at a time may ask it,
   * after the body is read and before the handler returns.
   */
  public static final String CLOSED = "tacit.connection.closed";

  ConnectionWatch() {
    super(true);
  }

  @Override
  public void customize(TomcatServletWebServerFactory tomcat) {
    tomcat.addContextValves(this);
  }

  @Override
  public void invoke(Request request, Response response) throws IOException, ServletException {
    org.apache.coyote.Request connection = request.getCoyoteRequest();
    BooleanSupplier closed =
        () -> {
          // A read that does not block. Tomcat reports a failed one as one byte, and keeps the
          // bytes of a pipelined request, which are more, for their turn.
          connection.action(ActionCode.AVAILABLE, true);
          return connection.getAvailable() == 1;
        };
    request.setAttribute(CLOSED, closed);
    getNext().invoke(request, response);
  }
}
