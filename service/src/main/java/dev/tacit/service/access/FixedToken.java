package dev.tacit.service.access;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.wire.PrivateFiles;
import dev.tacit.service.config.ServiceSettings;
import dev.tacit.service.config.Setting;
import dev.tacit.service.store.Ids;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;

/** A token that the service's configuration gives, and that works while the catalog is down. */
final class FixedToken {
  private static final int MIN_LENGTH = 16;

  private final byte[] token;

  FixedToken(Setting setting, String token) {
    if (token.length() < MIN_LENGTH) {
      throw setting.wrong("The token is too short. Use " + MIN_LENGTH + " characters or more.");
    }
    this.token = token.getBytes(UTF_8);
  }

  /** The configured admin token, or else the data directory's, which is made if it is missing. */
  static FixedToken admin(ServiceSettings settings) {
    return new FixedToken(
        Setting.ADMIN_TOKEN,
        settings.text(Setting.ADMIN_TOKEN).orElseGet(() -> stored(settings.tokenFile())).strip());
  }

  private static String stored(Path file) {
    try {
      if (!Files.exists(file)) {
        PrivateFiles.createIfAbsent(file, (Ids.random() + Ids.random() + "\n").getBytes(UTF_8));
      }
      return Files.readString(file);
    } catch (IOException e) {
      throw new TacitException(
          ErrorCode.CONFIGURATION, "Cannot use " + file + ". Check its permissions.", e);
    }
  }

  /** Takes a time that depends on the length of the guess alone. */
  boolean accepts(String guess) {
    return MessageDigest.isEqual(guess.getBytes(UTF_8), token);
  }
}
