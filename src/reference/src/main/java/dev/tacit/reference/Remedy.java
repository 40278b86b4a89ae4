package dev.tacit.reference;

import dev.tacit.protocol.error.TacitException;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.IntConsumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Does what a refusal says, as a user would. */
public final class Remedy {
  private static final Pattern STATEMENTS = Pattern.compile("Run: (.*)$");

  private Remedy() {}

  /** Returns what it did, or empty if the message ends in neither statements nor a row cap. */
  public static Optional<String> apply(
      TacitException refusal, Consumer<String> execute, IntConsumer setMaxRows) {
    String message = String.valueOf(refusal.getMessage());
    Matcher statements = STATEMENTS.matcher(message);

    if (statements.find()) {
      List.of(statements.group(1).split("; ", -1)).forEach(execute);
      return Optional.of(statements.group(1));
    }
    Optional<Long> cap =
        refusal.offers().stream().flatMap(offer -> Stream.ofNullable(offer.value())).findFirst();
    cap.ifPresent(rows -> setMaxRows.accept(Math.toIntExact(rows)));
    return cap.map(rows -> "--max-rows " + rows);
  }
}
