package dev.tacit.sdk.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.plan.ReadLimit;
import dev.tacit.protocol.wire.Json;
import dev.tacit.protocol.wire.PrivateFiles;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** The TACIT_ variables, and the note through which a client finds a local {@code tacit serve}. */
public final class Environment {
  private static final String NOTE = "local-service.json";

  private final Map<String, String> variables;

  /** The note holds the path of the token, not the token. */
  private record LocalService(int version, String url, String tokenFile) {}

  public Environment(Map<String, String> variables) {
    this.variables = variables;
  }

  public Path home() {
    return variable("TACIT_HOME").map(Path::of).orElseGet(this::defaultHome);
  }

  public Path userHome() {
    return Path.of(variable("HOME").orElse(System.getProperty("user.home")));
  }

  private Path defaultHome() {
    return userHome().resolve(".tacit");
  }

  public Optional<String> variable(String name) {
    return Optional.ofNullable(variables.get(name)).filter(value -> !value.isEmpty());
  }

  /** Whether a client may make a key that its keyring lacks. */
  public boolean createsKeys() {
    String value = variable("TACIT_CREATE_KEYS").orElse("true");
    if (!value.matches("true|false")) {
      throw new TacitException(
          ErrorCode.CONFIGURATION, "TACIT_CREATE_KEYS is not usable. Give true or false.");
    }
    return value.equals("true");
  }

  public ReadLimit maxRead() {
    String megabytes = variable("TACIT_MAX_READ").orElse(null);
    if (megabytes != null && !megabytes.matches("\\d{1,9}")) {
      throw new TacitException(
          ErrorCode.CONFIGURATION,
          "TACIT_MAX_READ is not usable. Give a whole number of megabytes, or 0 to forbid reads.");
    }
    return megabytes == null ? ReadLimit.DEFAULT : ReadLimit.parse(megabytes);
  }

  /** How long a request is repeated through an outage. */
  Duration retryTime() {
    return seconds("TACIT_RETRY_SECONDS", 0);
  }

  /** How long a request or its reply may stand still. */
  Duration stallTime() {
    return seconds("TACIT_STALL_SECONDS", 2);
  }

  private Duration seconds(String name, int least) {
    String seconds = variable(name).orElse("30");
    if (!seconds.matches("\\d{1,6}") || Integer.parseInt(seconds) < least) {
      throw new TacitException(
          ErrorCode.CONFIGURATION,
          name + " is not usable. Give a whole number from " + least + " to 999999.");
    }
    return Duration.ofSeconds(Long.parseLong(seconds));
  }

  public Api api() {
    Optional<LocalService> local =
        Stream.of(home(), defaultHome()).flatMap(directory -> read(directory).stream()).findFirst();
    String url =
        variable("TACIT_URL")
            .or(() -> local.map(LocalService::url))
            .orElseThrow(
                () ->
                    new TacitException(
                        ErrorCode.CONFIGURATION,
                        "No service was found. Start one with `tacit serve`, or set TACIT_URL and"
                            + " TACIT_TOKEN."));
    // The local token goes to the local service alone.
    Optional<String> given = variable("TACIT_TOKEN");
    Optional<Path> file =
        variable("TACIT_TOKEN_FILE")
            .map(Path::of)
            .or(
                () ->
                    local
                        .filter(service -> service.url.equals(url))
                        .map(service -> Path.of(service.tokenFile)));
    // A file is read for each request, since an identity provider's tokens are short-lived.
    Supplier<String> token =
        () ->
            given
                .or(() -> file.flatMap(Environment::text))
                .orElseThrow(
                    () ->
                        new TacitException(
                            ErrorCode.CONFIGURATION,
                            "There is no token for the service. Set TACIT_TOKEN to one, or"
                                + " TACIT_TOKEN_FILE to a readable file such as its admin.token."));
    try {
      return new Api(new Transport(URI.create(url), token, this));
    } catch (IllegalArgumentException e) {
      throw new TacitException(
          ErrorCode.CONFIGURATION, "TACIT_URL is not a URL. Give one like http://127.0.0.1:8080.");
    }
  }

  /** Leaves the note for clients of this user, if the home directory can be written. */
  public boolean announce(URI service, Path tokenFile) {
    try {
      Files.deleteIfExists(home().resolve(NOTE));
      PrivateFiles.createIfAbsent(
          home().resolve(NOTE),
          Json.write(new LocalService(1, service.toString(), tokenFile.toString())));
      return true;
    } catch (IOException e) {
      return false;
    }
  }

  /** Removes the note, unless a later service has left its own. */
  public void withdraw(URI service) {
    if (read(home()).filter(local -> local.url.equals(service.toString())).isPresent()) {
      home().resolve(NOTE).toFile().delete();
    }
  }

  private static Optional<LocalService> read(Path directory) {
    return text(directory.resolve(NOTE))
        .map(json -> Json.read(json.getBytes(UTF_8), LocalService.class, ErrorCode.CONFIGURATION));
  }

  private static Optional<String> text(Path file) {
    try {
      return Optional.of(Files.readString(file));
    } catch (IOException e) {
      return Optional.empty();
    }
  }
}
