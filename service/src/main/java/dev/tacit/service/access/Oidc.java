package dev.tacit.service.access;

import com.nimbusds.jose.jwk.source.JWKSourceBuilder;
import dev.tacit.protocol.admin.AccessRole;
import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.service.config.ServiceSettings;
import dev.tacit.service.config.Setting;
import dev.tacit.service.tenant.Tenant;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.springframework.security.oauth2.core.DelegatingOAuth2TokenValidator;
import org.springframework.security.oauth2.core.OAuth2TokenValidator;
import org.springframework.security.oauth2.jose.jws.SignatureAlgorithm;
import org.springframework.security.oauth2.jwt.BadJwtException;
import org.springframework.security.oauth2.jwt.Jwt;
import org.springframework.security.oauth2.jwt.JwtAudienceValidator;
import org.springframework.security.oauth2.jwt.JwtClaimNames;
import org.springframework.security.oauth2.jwt.JwtClaimValidator;
import org.springframework.security.oauth2.jwt.JwtDecoder;
import org.springframework.security.oauth2.jwt.JwtException;
import org.springframework.security.oauth2.jwt.JwtIssuerValidator;
import org.springframework.security.oauth2.jwt.JwtTimestampValidator;
import org.springframework.security.oauth2.jwt.NimbusJwtDecoder;

/** Accepts the JWTs of one OpenID provider, whose claims name a tenant and a role. */
final class Oidc {
  private static final Duration BETWEEN_FETCHES = Duration.ofSeconds(10);

  private final JwtDecoder decoder;
  private final Tenants tenants;
  private final String tenantClaim;
  private final String roleClaim;

  Oidc(ServiceSettings settings, Tenants tenants) {
    for (Setting url : List.of(Setting.OIDC_ISSUER, Setting.OIDC_JWKS_URL)) {
      if (!settings
          .text(url)
          .map(text -> ProviderKeys.SAFE_URL.matcher(text).matches())
          .orElse(true)) {
        throw url.wrong("Give an https URL, since whoever answers there decides who gets in.");
      }
    }
    this.tenants = tenants;
    this.tenantClaim = settings.text(Setting.OIDC_TENANT_CLAIM).orElse("tenant");
    this.roleClaim = settings.text(Setting.OIDC_ROLE_CLAIM).orElse("roles");
    this.decoder = decoder(settings);
  }

  private static JwtDecoder decoder(ServiceSettings settings) {
    String issuer = settings.text(Setting.OIDC_ISSUER).orElseThrow();
    ProviderKeys keys =
        new ProviderKeys(
            issuer, settings.text(Setting.OIDC_JWKS_URL).orElse(null), BETWEEN_FETCHES);
    // Nimbus keeps keys for five minutes. Its own rate limit would report an unknown key as an
    // outage.
    NimbusJwtDecoder decoder =
        NimbusJwtDecoder.withJwkSource(
                JWKSourceBuilder.create(keys).refreshAheadCache(false).rateLimited(false).build())
            .jwsAlgorithms(algorithms -> algorithms.addAll(List.of(SignatureAlgorithm.values())))
            .build();
    List<OAuth2TokenValidator<Jwt>> checks =
        List.of(
            new JwtTimestampValidator(),
            new JwtIssuerValidator(issuer),
            new JwtAudienceValidator(settings.text(Setting.OIDC_AUDIENCE).orElseThrow()),
            new JwtClaimValidator<Instant>(JwtClaimNames.EXP, Objects::nonNull),
            new JwtClaimValidator<String>(
                JwtClaimNames.SUB,
                subject -> subject != null && subject.matches("\\P{Cc}{1,255}")));
    decoder.setJwtValidator(new DelegatingOAuth2TokenValidator<>(checks));
    return decoder;
  }

  Optional<Caller> bearer(String token) {
    Jwt jwt;
    try {
      jwt = decoder.decode(token);
    } catch (BadJwtException e) {
      return Optional.empty();
    } catch (JwtException e) {
      throw new TacitException(
          ErrorCode.UNAVAILABLE,
          "The service cannot get the identity provider's keys. Try again, or use an API token.");
    }
    List<String> named = values(jwt, tenantClaim);
    Tenant tenant =
        (named.size() == 1 ? tenants.find(named.get(0)) : Optional.<Tenant>empty())
            .orElseThrow(() -> forbidden(tenantClaim, "the name of one tenant of this service"));
    List<String> roles = values(jwt, roleClaim);
    AccessRole role =
        Arrays.stream(AccessRole.values())
            .filter(each -> roles.contains("tacit-" + each.name().toLowerCase(Locale.ROOT)))
            .max(Comparator.naturalOrder())
            .orElseThrow(() -> forbidden(roleClaim, "tacit-analyst, tacit-writer or tacit-admin"));
    return Optional.of(new Caller(tenant, "oidc:" + jwt.getSubject(), role));
  }

  /** A claim by its name, or else by a path such as {@code realm_access.roles}. */
  private static List<String> values(Jwt jwt, String claim) {
    Object value = jwt.getClaims().get(claim);
    if (value == null) {
      value = jwt.getClaims();
      for (String part : claim.split("\\.", -1)) {
        value = value instanceof Map<?, ?> members ? members.get(part) : null;
      }
    }
    return (value instanceof Collection<?> many ? many.stream() : Stream.ofNullable(value))
        .map(String::valueOf)
        .toList();
  }

  private static TacitException forbidden(String claim, String wanted) {
    return new TacitException(
        ErrorCode.FORBIDDEN,
        "The token is valid, but its claim "
            + claim
            + " must hold "
            + wanted
            + ". Have the identity provider add it.");
  }
}
