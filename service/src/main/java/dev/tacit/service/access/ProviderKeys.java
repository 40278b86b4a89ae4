package dev.tacit.service.access;

import com.google.common.base.Suppliers;
import com.google.common.base.Throwables;
import com.nimbusds.jose.KeySourceException;
import com.nimbusds.jose.jwk.JWKSet;
import com.nimbusds.jose.jwk.source.JWKSetCacheRefreshEvaluator;
import com.nimbusds.jose.jwk.source.JWKSetSource;
import com.nimbusds.jose.proc.SecurityContext;
import com.nimbusds.jose.util.DefaultResourceRetriever;
import com.nimbusds.jose.util.JSONObjectUtils;
import com.nimbusds.jose.util.ResourceRetriever;
import java.io.IOException;
import java.net.URI;
import java.text.ParseException;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Fetches an identity provider's keys. Anyone can send a token that names an unknown key, so the
 * outcome of a fetch, good or bad, stands for a while.
 */
final class ProviderKeys implements JWKSetSource<SecurityContext> {
  static final Pattern SAFE_URL =
      Pattern.compile("(https://[^/@]+|http://(127\\.0\\.0\\.1|localhost)(:\\d+)?)(/.*)?");

  private static final Logger LOG = LoggerFactory.getLogger(ProviderKeys.class);
  private static final int TIMEOUT_MILLIS = 5000;
  private static final int MAX_BYTES = 1_000_000;

  private final ResourceRetriever http =
      new DefaultResourceRetriever(TIMEOUT_MILLIS, TIMEOUT_MILLIS, MAX_BYTES);
  private final String issuer;
  private final @Nullable String url;
  private final Supplier<Optional<JWKSet>> latest;

  /**
   * Fetches nothing yet, so that the service starts while the provider is down.
   *
   * @param url of the keys, or null to find it in the issuer's discovery document
   * @param pause the least time between two fetches
   */
  ProviderKeys(String issuer, @Nullable String url, Duration pause) {
    this.issuer = issuer;
    this.url = url;
    this.latest = Suppliers.memoizeWithExpiration(this::fetch, pause);
  }

  @Override
  public JWKSet getJWKSet(JWKSetCacheRefreshEvaluator stale, long now, SecurityContext context)
      throws KeySourceException {
    return latest.get().orElseThrow(() -> new KeySourceException("the last fetch failed"));
  }

  private Optional<JWKSet> fetch() {
    try {
      return Optional.of(JWKSet.parse(read(url != null ? url : discover())));
    } catch (IOException | ParseException | IllegalArgumentException e) {
      LOG.warn(
          "Cannot get the identity provider's keys: {}",
          Throwables.getRootCause(e).getClass().getName());
      return Optional.empty();
    }
  }

  private String discover() throws IOException, ParseException {
    Map<String, Object> provider =
        JSONObjectUtils.parse(
            read(issuer.replaceFirst("/$", "") + "/.well-known/openid-configuration"));
    if (issuer.equals(provider.get("issuer"))
        && provider.get("jwks_uri") instanceof String found
        && SAFE_URL.matcher(found).matches()) {
      return found;
    }
    throw new ParseException("the discovery document is not this issuer's", 0);
  }

  private String read(String address) throws IOException {
    return http.retrieveResource(URI.create(address).toURL()).getContent();
  }

  @Override
  public void close() {}
}
