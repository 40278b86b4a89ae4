package dev.tacit.service.access;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.wire.PrivateFiles;
import dev.tacit.service.ServiceSettings;
import java.io.IOException;
import java.nio.file.Files;
import java.security.MessageDigest;
import java.security.SecureRandom;
import java.util.HexFormat;

/** The bearer token that the service accepts. */
public final class AdminToken {
  private static final int MIN_LENGTH = 16;

  private final byte[] token;

  private AdminToken(String token) {
    if (token.length() < MIN_LENGTH) {
      throw new TacitException(
          ErrorCode.CONFIGURATION,
          "The admin token is too short. Use "
              + MIN_LENGTH
              + " characters or more, or remove it to get a random one.");
    }
    this.token = token.getBytes(UTF_8);
  }

  /** The configured token, or else the data directory's, which is made if it is missing. */
  public static AdminToken of(ServiceSettings settings) {
    if (settings.token() != null) {
      return new AdminToken(settings.token());
    }
    byte[] random = new byte[32];
    new SecureRandom().nextBytes(random);
    try {
      PrivateFiles.createIfAbsent(
          settings.tokenFile(), (HexFormat.of().formatHex(random) + "\n").getBytes(UTF_8));
      return new AdminToken(Files.readString(settings.tokenFile()).strip());
    } catch (IOException e) {
      throw new TacitException(
          ErrorCode.CONFIGURATION,
          "Cannot use " + settings.tokenFile() + ". Check its permissions.",
          e);
    }
  }

  /** Takes a time that depends on the length of the guess alone. */
  boolean accepts(String guess) {
    return MessageDigest.isEqual(guess.getBytes(UTF_8), token);
  }
}
