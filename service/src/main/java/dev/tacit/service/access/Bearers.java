package dev.tacit.service.access;

import dev.tacit.protocol.admin.AccessRole;
import dev.tacit.service.config.ServiceSettings;
import dev.tacit.service.config.Setting;
import java.util.Arrays;
import java.util.Optional;
import java.util.stream.Stream;
import org.springframework.security.authentication.AuthenticationManager;
import org.springframework.security.authentication.UsernamePasswordAuthenticationToken;
import org.springframework.security.core.Authentication;
import org.springframework.security.core.authority.AuthorityUtils;
import org.springframework.security.oauth2.server.resource.InvalidBearerTokenException;
import org.springframework.stereotype.Component;

/**
 * Finds whose a bearer token is: the operator's, a metrics scraper's, an API token's or a JWT's.
 */
@Component
class Bearers implements AuthenticationManager {
  static final String OPERATOR = "OPERATOR";
  static final String METRICS = "METRICS";

  private final FixedToken admin;
  private final Optional<FixedToken> metrics;
  private final Tokens tokens;
  private final Optional<Oidc> oidc;

  Bearers(ServiceSettings settings, Tokens tokens, Tenants tenants) {
    this.admin = FixedToken.admin(settings);
    this.metrics =
        settings
            .text(Setting.METRICS_TOKEN)
            .map(token -> new FixedToken(Setting.METRICS_TOKEN, token.strip()));
    this.tokens = tokens;
    this.oidc = settings.text(Setting.OIDC_ISSUER).map(issuer -> new Oidc(settings, tenants));
  }

  @Override
  public Authentication authenticate(Authentication request) {
    String token = String.valueOf(request.getCredentials());
    if (admin.accepts(token)) {
      return known(
          Caller.OPERATOR, Stream.concat(roles(Caller.OPERATOR), Stream.of(OPERATOR, METRICS)));
    }
    if (metrics.filter(fixed -> fixed.accepts(token)).isPresent()) {
      return known("metrics", Stream.of(METRICS));
    }
    return (Tokens.looksLikeOne(token)
            ? tokens.bearer(token)
            : oidc.flatMap(provider -> provider.bearer(token)))
        .map(caller -> known(caller, roles(caller)))
        .orElseThrow(() -> new InvalidBearerTokenException("Unknown token"));
  }

  private static Stream<String> roles(Caller caller) {
    return Arrays.stream(AccessRole.values())
        .filter(role -> role.compareTo(caller.role()) <= 0)
        .map(AccessRole::name);
  }

  private static Authentication known(Object principal, Stream<String> authorities) {
    return UsernamePasswordAuthenticationToken.authenticated(
        principal, null, AuthorityUtils.createAuthorityList(authorities.toList()));
  }
}
