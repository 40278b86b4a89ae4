package dev.tacit.sql.secret;

import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads an array of one dimension that is written as text, as in {@code {1,NULL,"a b"}}. */
final class ArrayText {
  private static final Pattern ITEM =
      Pattern.compile(
          "\\s*+(?:\"((?:[^\"\\\\]++|\\\\.)*+)\"\\s*+|((?:[^\"\\\\{},]++|\\\\.)++))(?:,(?!\\z)|\\z)",
          Pattern.DOTALL);

  private ArrayText() {}

  static List<@Nullable String> items(String text) {
    String braced = text.strip();
    if (!braced.startsWith("{") || !braced.endsWith("}")) {
      throw malformed();
    }
    String list = braced.substring(1, braced.length() - 1).stripLeading();
    List<@Nullable String> items = new ArrayList<>();
    Matcher item = ITEM.matcher(list);
    for (int at = 0; at < list.length(); at = item.end()) {
      if (!item.region(at, list.length()).lookingAt()) {
        throw malformed();
      }
      String written = item.group(1) == null ? item.group(2).strip() : item.group(1);
      boolean missing = item.group(1) == null && written.equalsIgnoreCase("NULL");
      items.add(missing ? null : written.replaceAll("(?s)\\\\(.)", "$1"));
    }
    return items;
  }

  private static TacitException malformed() {
    return new TacitException(
        ErrorCode.INVALID_PARAMETER,
        "The constant is not an array of one dimension. Write it as '{a,b}' or ARRAY[a, b].");
  }
}
