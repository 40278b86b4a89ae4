package dev.tacit.gateway.web;

import com.google.common.io.Resources;
import dev.tacit.gateway.user.Actions;
import dev.tacit.gateway.user.Caller;
import dev.tacit.gateway.user.Failures;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.net.URL;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Guards each request, serves the console's files, and hands the rest to the routes. */
final class GatewayServlet extends HttpServlet {
  private static final long serialVersionUID = 1L;
  private static final String POLICY =
      "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; img-src 'self';"
          + " base-uri 'none'; form-action 'none'; frame-ancestors 'none';"
          + " require-trusted-types-for 'script'; trusted-types default";
  private static final Pattern ASSET =
      Pattern.compile("/((?:lib/)?[a-z_-]+(?:\\.umd\\.min)?\\.(html|js|css|svg))");
  private static final Map<String, String> TYPES =
      Map.of(
          "html", "text/html", "js", "text/javascript", "css", "text/css", "svg", "image/svg+xml");

  private final transient Origins origins;
  private final transient Actions actions;
  private final transient Routes routes;
  private final transient Sessions sessions = new Sessions();

  GatewayServlet(Origins origins, Actions actions) {
    this.origins = origins;
    this.actions = actions;
    this.routes = new Routes(actions);
  }

  @Override
  protected void service(HttpServletRequest request, HttpServletResponse response)
      throws IOException {
    response.setHeader("Content-Security-Policy", POLICY);
    response.setHeader("X-Content-Type-Options", "nosniff");
    response.setHeader("Referrer-Policy", "same-origin");
    response.setHeader("Cache-Control", "no-store");
    Reply reply;
    try {
      reply = answer(request);
    } catch (RuntimeException | Error e) {
      reply = Reply.problem(Failures.of(e), request);
    }
    reply.send(response);
  }

  private Reply answer(HttpServletRequest request) throws IOException {
    String path = Objects.requireNonNullElse(request.getPathInfo(), "/");
    boolean get = request.getMethod().equals("GET");
    // A probe comes by the pod's address, which is no known name.
    if (get && path.equals("/health")) {
      return Reply.json(200, Map.of("status", "UP"));
    }
    origins.check(request);
    if (get && path.equals("/v1/openapi")) {
      return new Reply(
          200,
          "application/json",
          Resources.toByteArray(Resources.getResource(GatewayServlet.class, "openapi.json")));
    }
    Matcher asset = ASSET.matcher(path.equals("/") ? "/index.html" : path);
    URL file =
        get && asset.matches()
            ? GatewayServlet.class.getResource("console/" + asset.group(1))
            : null;
    if (file != null) {
      return new Reply(
          200, TYPES.get(asset.group(2)) + ";charset=utf-8", Resources.toByteArray(file));
    }
    String header = Objects.requireNonNullElse(request.getHeader("Authorization"), "");
    String bearer = header.replaceFirst("(?i)^Bearer +", "");
    Caller caller = actions.logIn(null, sessions.token(bearer), "rest", request.getRemoteAddr());
    if (path.equals("/v1/session")) {
      return sessions.answer(request.getMethod(), bearer);
    }
    return routes.answer(new Call(caller, request), request.getMethod() + " " + path);
  }
}
