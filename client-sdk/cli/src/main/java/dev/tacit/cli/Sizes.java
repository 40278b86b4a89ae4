package dev.tacit.cli;

import dev.tacit.sdk.QueryResult;
import java.util.Locale;

/** Quantities for people to read. */
public final class Sizes {
  private Sizes() {}

  static String bytes(long bytes) {
    return bytes < 1_000_000
        ? String.format(Locale.ROOT, "%.0f kB", Math.ceil(bytes / 1e3))
        : bytes < 1_000_000_000
            ? String.format(Locale.ROOT, "%.1f MB", bytes / 1e6)
            : String.format(Locale.ROOT, "%.2f GB", bytes / 1e9);
  }

  public static String count(long count, String noun) {
    return String.format(Locale.ROOT, "%,d %s%s", count, noun, count == 1 ? "" : "s");
  }

  public static String summary(QueryResult result) {
    return summary(result.rows().size(), result.stats());
  }

  static String summary(long rows, QueryResult.Stats stats) {
    return String.format(
        Locale.ROOT,
        "%s in %.2f s; %s, %s sent, %s received",
        count(rows, "row"),
        stats.seconds(),
        count(stats.rounds(), "round"),
        bytes(stats.bytesSent()),
        bytes(stats.bytesReceived()));
  }
}
