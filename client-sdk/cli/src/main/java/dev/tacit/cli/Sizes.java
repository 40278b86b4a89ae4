package dev.tacit.cli;

import dev.tacit.protocol.limit.ByteSizes;
import dev.tacit.sdk.QueryResult;
import java.util.List;
import java.util.Locale;

/** Quantities for people to read. */
public final class Sizes {
  private Sizes() {}

  static String bytes(long bytes) {
    return ByteSizes.text(bytes);
  }

  public static String count(long count, String noun) {
    return String.format(Locale.ROOT, "%,d %s%s", count, noun, count == 1 ? "" : "s");
  }

  public static String summary(QueryResult result) {
    return summary(result.rows().size(), result.stats());
  }

  static String summary(long rows, QueryResult.Stats stats) {
    List<String> paths = stats.paths().stream().distinct().toList();
    return String.format(
        Locale.ROOT,
        "%s in %.2f s; %s, %s sent, %s received%s",
        count(rows, "row"),
        stats.seconds(),
        count(stats.rounds(), "round"),
        bytes(stats.bytesSent()),
        bytes(stats.bytesReceived()),
        paths.isEmpty()
            ? ""
            : (paths.size() == 1 ? "; path: " : "; paths: ") + String.join(", ", paths));
  }
}
