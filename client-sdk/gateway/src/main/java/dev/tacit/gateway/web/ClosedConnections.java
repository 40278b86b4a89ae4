package dev.tacit.gateway.web;

import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpServletRequest;
import java.io.IOException;
import org.apache.catalina.connector.Request;
import org.apache.catalina.connector.Response;
import org.apache.catalina.valves.ValveBase;
import org.apache.coyote.ActionCode;

/** Tells a route that its client has gone, which a servlet by itself learns only by writing. */
final class ClosedConnections extends ValveBase {
  private static final String CONNECTION = ClosedConnections.class.getName();

  @Override
  public void invoke(Request request, Response response) throws IOException, ServletException {
    request.setAttribute(CONNECTION, request.getCoyoteRequest());
    getNext().invoke(request, response);
  }

  /**
   * Drops the connection in the midst of a response, so that the client cannot take that for whole.
   */
  static void abort(HttpServletRequest request) {
    ((org.apache.coyote.Request) request.getAttribute(CONNECTION))
        .action(ActionCode.CLOSE_NOW, null);
  }

  /** To be asked on the request's own thread, once its body is read. */
  static boolean isClosed(HttpServletRequest request) {
    var connection = (org.apache.coyote.Request) request.getAttribute(CONNECTION);
    // Tomcat reports a failed read as one byte, and a pipelined request has more.
    connection.action(ActionCode.AVAILABLE, true);
    return connection.getAvailable() == 1;
  }
}
