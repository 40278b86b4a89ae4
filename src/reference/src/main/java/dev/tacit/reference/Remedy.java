package dev.tacit.reference;

import dev.tacit.protocol.error.TacitException;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Does what a refusal says, as a user would. */
public final class Remedy {
  private static final Pattern STATEMENTS = Pattern.compile("Run: (.*)$");

  private Remedy() {}

  /** Returns the statements that it ran, or empty if the message ends in none. */
  public static Optional<String> apply(TacitException refusal, Consumer<String> execute) {
    Matcher statements = STATEMENTS.matcher(String.valueOf(refusal.getMessage()));
    if (!statements.find()) {
      return Optional.empty();
    }
    List.of(statements.group(1).split("; ", -1)).forEach(execute);
    return Optional.of(statements.group(1));
  }
}
