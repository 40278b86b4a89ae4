package dev.tacit.jdbc;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.CaseFormat;
import com.google.common.base.Splitter;
import dev.tacit.protocol.error.ErrorCode;
import java.net.URLDecoder;
import java.sql.DriverPropertyInfo;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Properties;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * What a connection's client is made from.
 *
 * @param variables as {@link TacitClient#connect(Map)} takes them
 */
record Settings(
    Map<String, String> variables, @Nullable Integer maxRows, Streaming streaming, boolean verify) {
  static final String PREFIX = "jdbc:tacit:";

  /**
   * Which queries read their rows in pages. Tools set a fetch size unasked, and pages show the
   * service about how many rows match, so that alone is not enough.
   */
  enum Streaming {
    NEVER,
    WITH_FETCH_SIZE,
    ALWAYS
  }

  /** A property, which is named as its variable is: {@code tokenFile} for TACIT_TOKEN_FILE. */
  private enum Property {
    TOKEN("The service's token. The password serves too"),
    TOKEN_FILE("A file with the token, read for each request"),
    HOME("The keyring's directory"),
    PASSPHRASE("The keyring's passphrase"),
    KEY_STORE("The key store that protects the keyring"),
    CA_FILE("The authorities to trust for TLS"),
    ALLOW_HTTP("true allows plain HTTP to another host"),
    RETRY_SECONDS("How long a request is repeated through an outage"),
    CREATE_KEYS("false refuses to make a key that the keyring lacks"),
    TIME_ZONE("The session's time zone, such as Europe/Paris; UTC by default"),
    MAX_ROWS("The row cap of a query without a LIMIT"),
    MAX_READ(
        "The megabytes that a query may read of an encrypted table's whole columns; 64 by default"),
    VERIFY("true also computes each answer from the sealed columns, and fails if the two differ"),
    STREAM(
        "true reads any number of rows in pages, which the service can count; fetchSize does so for"
            + " statements with a fetch size");

    private final String description;

    Property(String description) {
      this.description = description;
    }

    String key() {
      return CaseFormat.UPPER_UNDERSCORE.to(CaseFormat.LOWER_CAMEL, name());
    }

    String variable() {
      return "TACIT_" + name();
    }

    boolean secret() {
      return this == TOKEN || this == PASSPHRASE;
    }
  }

  /** The URL goes before the properties, and they go before the environment. */
  static Settings of(String url, Properties info, Map<String, String> environment)
      throws SQLException {
    List<String> parts = Splitter.on('?').limit(2).splitToList(url.substring(PREFIX.length()));
    Map<Property, String> given = new EnumMap<>(Property.class);
    value(info, "password").ifPresent(token -> given.put(Property.TOKEN, token));
    for (Property property : Property.values()) {
      value(info, property.key()).ifPresent(value -> given.put(property, value));
    }
    if (parts.size() > 1) {
      readQuery(parts.get(1), given);
    }
    String maxRows = given.remove(Property.MAX_ROWS);
    if (maxRows != null && !maxRows.matches("\\d{1,9}")) {
      throw refusal("maxRows is not usable. Give a whole number, zero or more.");
    }
    if (!given.getOrDefault(Property.MAX_READ, "0").matches("\\d{1,9}")) {
      throw refusal(
          "maxRead is not usable. Give a whole number of megabytes, or 0 to forbid reads.");
    }
    boolean verify =
        switch (Objects.requireNonNullElse(given.remove(Property.VERIFY), "false")) {
          case "false" -> false;
          case "true" -> true;
          default -> throw refusal("verify is not usable. Give true or false.");
        };
    Streaming streaming =
        switch (Objects.requireNonNullElse(given.remove(Property.STREAM), "false")) {
          case "false" -> Streaming.NEVER;
          case "fetchSize" -> Streaming.WITH_FETCH_SIZE;
          case "true" -> Streaming.ALWAYS;
          default -> throw refusal("stream is not usable. Give true, false or fetchSize.");
        };
    if (verify && streaming != Streaming.NEVER) {
      throw refusal("Only a whole answer can be verified. Leave out stream or verify.");
    }
    Map<String, String> variables = inherited(environment, parts.get(0), given.keySet());
    given.forEach((property, value) -> variables.put(property.variable(), value));
    return new Settings(
        Map.copyOf(variables),
        maxRows == null ? null : Integer.valueOf(maxRows),
        streaming,
        verify);
  }

  static DriverPropertyInfo[] describe(Properties info) {
    return Arrays.stream(Property.values())
        .map(
            property -> {
              String value = property.secret() ? null : value(info, property.key()).orElse(null);
              DriverPropertyInfo described = new DriverPropertyInfo(property.key(), value);
              described.description = property.description;
              return described;
            })
        .toArray(DriverPropertyInfo[]::new);
  }

  /** Pools put numbers and Booleans into properties too, which {@code getProperty} passes over. */
  private static Optional<String> value(Properties info, String key) {
    return Optional.ofNullable(info.get(key))
        .map(Object::toString)
        .or(() -> Optional.ofNullable(info.getProperty(key)))
        .filter(value -> !value.isEmpty());
  }

  private static void readQuery(String query, Map<Property, String> given) throws SQLException {
    List<Property> allowed =
        Arrays.stream(Property.values()).filter(property -> !property.secret()).toList();
    for (String pair : Splitter.on('&').omitEmptyStrings().split(query)) {
      Optional<Property> named =
          allowed.stream().filter(property -> pair.startsWith(property.key() + "=")).findFirst();
      if (named.isEmpty()) {
        throw refusal(
            "A URL can set only "
                + allowed.stream().map(Property::key).collect(Collectors.joining(", "))
                + ". URLs get logged, so give a token or a passphrase as the password or a"
                + " property.");
      }
      try {
        given.put(
            named.get(),
            URLDecoder.decode(pair.substring(pair.indexOf('=') + 1).replace("+", "%2B"), UTF_8));
      } catch (IllegalArgumentException e) {
        throw refusal("The URL has a % that starts no escape. Write it as %25.");
      }
    }
  }

  /** The variables that neither the address nor a property supersedes. */
  private static Map<String, String> inherited(
      Map<String, String> environment, String address, Set<Property> given) throws SQLException {
    if (!address.matches("(https?://[^;#@\\s]+)?")) {
      throw refusal(
          "The URL is not usable. Give one like jdbc:tacit:http://127.0.0.1:8080?maxRows=5000, or"
              + " jdbc:tacit: alone.");
    }
    Map<String, String> variables = new HashMap<>(environment);
    variables.keySet().removeIf(name -> !name.startsWith("TACIT_") && !name.equals("HOME"));
    // The environment's token goes to the environment's service alone.
    boolean elsewhere = !address.isEmpty() && !address.equals(variables.put("TACIT_URL", address));
    if (elsewhere || given.contains(Property.TOKEN_FILE)) {
      variables.remove(Property.TOKEN.variable());
      variables.remove(Property.TOKEN_FILE.variable());
    }
    if (given.contains(Property.PASSPHRASE) || given.contains(Property.KEY_STORE)) {
      variables.remove(Property.PASSPHRASE.variable());
      variables.remove(Property.KEY_STORE.variable());
    }
    return variables;
  }

  private static SQLException refusal(String message) {
    return Failures.of(ErrorCode.CONFIGURATION, message);
  }

  @Override
  public String toString() {
    return "Settings[redacted]";
  }
}
