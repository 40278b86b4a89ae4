package dev.tacit.service.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import java.security.SecureRandom;
import java.util.HexFormat;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Ids of 32 hexadecimal digits, and digests. */
public final class Ids {
  private static final SecureRandom RANDOM = new SecureRandom();
  private static final Pattern ID = Pattern.compile("[0-9a-f]{32}");

  private Ids() {}

  public static String random() {
    byte[] bytes = new byte[16];
    RANDOM.nextBytes(bytes);
    return HexFormat.of().formatHex(bytes);
  }

  /** The same id for the same parts. */
  public static String of(String... parts) {
    return sha256(Records.json(parts)).substring(0, 32);
  }

  public static String sha256(String text) {
    return Hashing.sha256().hashString(text, UTF_8).toString();
  }

  public static boolean valid(@Nullable String id) {
    return id != null && ID.matcher(id).matches();
  }
}
