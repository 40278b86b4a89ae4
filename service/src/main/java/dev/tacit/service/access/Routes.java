package dev.tacit.service.access;

import dev.tacit.protocol.admin.AccessRole;
import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.service.web.Problems;
import jakarta.servlet.DispatcherType;
import jakarta.servlet.http.HttpServletRequest;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpMethod;
import org.springframework.security.authorization.AuthorityAuthorizationDecision;
import org.springframework.security.authorization.AuthorizationDeniedException;
import org.springframework.security.config.annotation.web.builders.HttpSecurity;
import org.springframework.security.config.annotation.web.configurers.AbstractHttpConfigurer;
import org.springframework.security.config.http.SessionCreationPolicy;
import org.springframework.security.config.observation.SecurityObservationSettings;
import org.springframework.security.web.AuthenticationEntryPoint;
import org.springframework.security.web.SecurityFilterChain;
import org.springframework.security.web.access.AccessDeniedHandler;
import org.springframework.security.web.firewall.RequestRejectedHandler;

/** Who may call which route. A route that is not listed is the operator's alone. */
@Configuration(proxyBeanMethods = false)
class Routes {
  private static final String SCHEME = "Bearer ";

  /** Timing each filter would take a tenth of a small request. */
  @Bean
  SecurityObservationSettings observations() {
    return SecurityObservationSettings.noObservations();
  }

  @Bean
  SecurityFilterChain security(HttpSecurity http, Bearers bearers) {
    AuthenticationEntryPoint unknown =
        (request, response, failure) -> {
          response.setHeader(HttpHeaders.WWW_AUTHENTICATE, "Bearer");
          throw new TacitException(
              ErrorCode.UNAUTHENTICATED,
              "The bearer token is missing, wrong, expired or revoked. Set TACIT_TOKEN to one from"
                  + " `tacit admin token`, or to the service's admin.token.");
        };
    AccessDeniedHandler denied =
        (request, response, failure) -> {
          String needed =
              failure instanceof AuthorizationDeniedException refusal
                      && refusal.getAuthorizationResult()
                          instanceof AuthorityAuthorizationDecision decision
                  ? decision.getAuthorities().iterator().next().getAuthority()
                  : Bearers.OPERATOR;
          throw new TacitException(
              ErrorCode.FORBIDDEN,
              Bearers.OPERATOR.equals(needed) || Bearers.METRICS.equals(needed)
                  ? "This is no route for a tenant. Check the path, or use the service's admin"
                      + " token."
                  : "This needs the role "
                      + String.valueOf(needed).toLowerCase(Locale.ROOT)
                      + ". Ask an admin of your tenant for such a token.");
        };
    return http.csrf(AbstractHttpConfigurer::disable)
        .logout(AbstractHttpConfigurer::disable)
        .requestCache(AbstractHttpConfigurer::disable)
        .sessionManagement(
            sessions -> sessions.sessionCreationPolicy(SessionCreationPolicy.STATELESS))
        .oauth2ResourceServer(
            server ->
                server
                    .bearerTokenResolver(Routes::token)
                    .authenticationManagerResolver(request -> bearers)
                    .authenticationEntryPoint(unknown))
        .exceptionHandling(
            failures -> failures.authenticationEntryPoint(unknown).accessDeniedHandler(denied))
        .authorizeHttpRequests(
            routes -> {
              routes.dispatcherTypeMatchers(DispatcherType.ERROR).permitAll();
              routes
                  .requestMatchers("/actuator/health", "/actuator/health/*", "/v1/openapi")
                  .permitAll();
              routes.requestMatchers("/actuator/prometheus").hasAuthority(Bearers.METRICS);
              routes.requestMatchers("/v1/admin/tenants/**").hasAuthority(Bearers.OPERATOR);
              routes
                  .requestMatchers("/v1/admin/**", "/v1/tables/*/policy")
                  .hasAuthority(AccessRole.ADMIN.name());
              routes
                  .requestMatchers(HttpMethod.PUT, "/v1/tables/*/link")
                  .hasAuthority(AccessRole.ADMIN.name());
              // A policy binds analysts, and an export would pass it by.
              routes.requestMatchers("/v1/tables/*/export").hasAuthority(AccessRole.WRITER.name());
              routes
                  .requestMatchers(HttpMethod.GET, "/v1/tables/**")
                  .hasAuthority(AccessRole.ANALYST.name());
              routes
                  .requestMatchers(
                      "/v1/tables/**",
                      "/v1/uploads/**",
                      "/v1/commits",
                      "/v1/turns/*",
                      "/v1/sequences/*")
                  .hasAuthority(AccessRole.WRITER.name());
              routes
                  .requestMatchers("/v1/plans", "/v1/keys/**", "/v1/queries/**", "/v1/readers/**")
                  .hasAuthority(AccessRole.ANALYST.name());
              routes.anyRequest().hasAuthority(Bearers.OPERATOR);
            })
        .build();
  }

  @Bean
  RequestRejectedHandler malformed() {
    return (request, response, failure) -> {
      throw Problems.malformed();
    };
  }

  /** From the header alone: a token in a URL would end up in logs. */
  private static @Nullable String token(HttpServletRequest request) {
    String header = request.getHeader(HttpHeaders.AUTHORIZATION);
    return header != null
            && header.regionMatches(true, 0, SCHEME, 0, SCHEME.length())
            && !header.substring(SCHEME.length()).isBlank()
        ? header.substring(SCHEME.length())
        : null;
  }
}
