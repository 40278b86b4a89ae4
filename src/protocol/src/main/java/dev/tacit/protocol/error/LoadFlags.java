package dev.tacit.protocol.error;

import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** How an interface words the flags of {@code tacit load}. */
public interface LoadFlags {
  LoadFlags AS_WRITTEN = (flag, value) -> Optional.empty();

  /** For one that runs SQL and loads no files: it names the command. */
  LoadFlags IN_COMMAND =
      (flag, value) ->
          Optional.of("`tacit load --" + flag + (value == null ? "" : " " + value) + "`");

  /** What stands in quotes is the user's own text, or a whole command. */
  Pattern MENTION =
      Pattern.compile(
          """
          "[^"]*" | (?<!\\S)'[^']*' | `[^`]*` | (\\b[Pp]ass\\ )? (?<![^\\s(]) --(
            columns|type|null|date-format|decimal|encoding|delimiter|quote|header|skip-last|skip
            |empty-rows|append|replace|public|encrypted|dry-run) (?![\\w-])
          (?:\\ ( "[^"]*" | '[^']*' | (?:\\d+|N|A,B|point|comma|none|keep|(?:utf|windows)-\\w+)\\b
            | \\w+=\\w+ | %\\S*\\w))?
          """,
          Pattern.COMMENTS);

  /** The words for a flag, which has no dashes here. Empty leaves it as it is. */
  Optional<String> words(String flag, @Nullable String value);

  default String reword(String message) {
    return MENTION
        .matcher(message)
        .replaceAll(mention -> Matcher.quoteReplacement(reword(mention)));
  }

  private String reword(MatchResult mention) {
    String passed = mention.group(1);
    String lead = passed == null ? "" : passed.startsWith("P") ? "Use " : "use ";
    return Optional.ofNullable(mention.group(2))
        .flatMap(flag -> words(flag, mention.group(3)))
        .map(lead::concat)
        .orElse(mention.group());
  }
}
