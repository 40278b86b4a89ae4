package dev.tacit.gateway.user;

/**
 * Someone who may use the gateway.
 *
 * @param writer whether they may load, change and drop tables
 * @param tokenSha256 in hexadecimal; a token has 256 random bits, so a fast hash is enough
 */
public record User(String name, boolean writer, String tokenSha256) {
  @Override
  public String toString() {
    return "User[" + name + "]";
  }
}
