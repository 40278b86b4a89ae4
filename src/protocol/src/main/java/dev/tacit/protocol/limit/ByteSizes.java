package dev.tacit.protocol.limit;

import java.util.Locale;

/** Numbers of bytes for people to read. */
public final class ByteSizes {
  private ByteSizes() {}

  public static String text(long bytes) {
    return bytes < 1_000_000
        ? String.format(Locale.ROOT, "%.0f kB", Math.ceil(bytes / 1e3))
        : bytes < 1_000_000_000
            ? String.format(Locale.ROOT, "%.1f MB", bytes / 1e6)
            : String.format(Locale.ROOT, "%.2f GB", bytes / 1e9);
  }
}
