package dev.tacit.protocol.table;

import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import java.util.stream.Stream;

/** How an encrypted table stores its values. */
public enum TableLayout {
  /** One ciphertext for each value of each digit. It is the default, and the fastest. */
  DIGITS,
  /** One ciphertext for each 15 bits. It is the smallest, and can compare computed values. */
  WORD;

  public static TableLayout parse(String name) {
    return Stream.of(values())
        .filter(layout -> layout.name().equalsIgnoreCase(name))
        .findFirst()
        .orElseThrow(
            () ->
                new TacitException(
                    ErrorCode.BAD_REQUEST, "There is no such layout. Give digits or word."));
  }
}
