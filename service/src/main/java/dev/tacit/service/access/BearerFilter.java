package dev.tacit.service.access;

import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.Set;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.http.HttpHeaders;
import org.springframework.stereotype.Component;
import org.springframework.web.filter.OncePerRequestFilter;
import org.springframework.web.servlet.HandlerExceptionResolver;

/** Refuses every request without the token, but for health and the API's description. */
@Component
class BearerFilter extends OncePerRequestFilter {
  private static final Set<String> OPEN = Set.of("/actuator/health", "/v1/openapi");
  private static final String SCHEME = "Bearer ";

  private final AdminToken token;
  private final HandlerExceptionResolver problems;

  BearerFilter(
      AdminToken token, @Qualifier("handlerExceptionResolver") HandlerExceptionResolver problems) {
    this.token = token;
    this.problems = problems;
  }

  @Override
  protected boolean shouldNotFilter(HttpServletRequest request) {
    return OPEN.contains(request.getRequestURI());
  }

  @Override
  protected void doFilterInternal(
      HttpServletRequest request, HttpServletResponse response, FilterChain chain)
      throws ServletException, IOException {
    String header = request.getHeader(HttpHeaders.AUTHORIZATION);
    if (header != null
        && header.regionMatches(true, 0, SCHEME, 0, SCHEME.length())
        && token.accepts(header.substring(SCHEME.length()))) {
      request.setAttribute(Tenant.ATTRIBUTE, Tenant.DEFAULT);
      chain.doFilter(request, response);
    } else {
      response.setHeader(HttpHeaders.WWW_AUTHENTICATE, "Bearer");
      problems.resolveException(
          request,
          response,
          null,
          new TacitException(
              ErrorCode.UNAUTHENTICATED,
              "The bearer token is missing or wrong. Set TACIT_TOKEN to the contents of the"
                  + " service's admin.token."));
    }
  }
}
