package dev.tacit.protocol.admin;

import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An API token.
 *
 * @param secret what the bearer sends; given once, when the token is made
 */
public record Token(
    String id,
    String tenant,
    String name,
    AccessRole role,
    Instant created,
    @Nullable Instant expires,
    @Nullable String secret) {
  /** The tokens of a tenant. */
  public record Listing(List<Token> tokens) {}

  @Override
  public String toString() {
    return "Token[" + id + ", " + name + "]";
  }
}
