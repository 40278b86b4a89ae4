package dev.tacit.gateway.web;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.google.common.hash.Hashing;
import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.HexFormat;
import java.util.Map;

/**
 * Stand-ins for tokens. A browser writes what survives a reload to its disk, so the console keeps
 * one of these there, which is worth nothing after signing out.
 */
final class Sessions {
  private static final String PREFIX = "tgs_";
  private static final int RANDOM_BYTES = 32;
  private static final SecureRandom RANDOM = new SecureRandom();

  private final Cache<String, String> tokens =
      Caffeine.newBuilder().maximumSize(10_000).expireAfterAccess(Duration.ofHours(8)).build();

  /** The user's own token, given that or a session's. */
  String token(String bearer) {
    String token = bearer.startsWith(PREFIX) ? tokens.getIfPresent(bearer) : bearer;
    if (token == null) {
      throw new TacitException(
          ErrorCode.UNAUTHENTICATED,
          "The session has ended, or the gateway has restarted. Sign in again.");
    }
    return token;
  }

  /** For a bearer that has been authenticated. */
  Reply answer(String method, String bearer) {
    if (method.equals("GET")) {
      return Reply.json(
          200,
          Map.of(
              "secret",
              Hashing.hmacSha256(token(bearer).getBytes(UTF_8))
                  .hashString("console", UTF_8)
                  .toString()));
    } else if (method.equals("DELETE")) {
      tokens.invalidate(bearer);
      return Reply.json(200, Map.of());
    } else if (!method.equals("POST") || bearer.startsWith(PREFIX)) {
      throw Call.refusal("A session starts from a user's own token. POST with that.");
    }
    byte[] random = new byte[RANDOM_BYTES];
    RANDOM.nextBytes(random);
    String session = PREFIX + HexFormat.of().formatHex(random);
    tokens.put(session, bearer);
    return Reply.json(200, Map.of("token", session));
  }
}
