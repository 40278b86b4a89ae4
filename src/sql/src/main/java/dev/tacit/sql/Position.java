package dev.tacit.sql;

import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A place in the SQL text, counted from 1. */
public record Position(int line, int column) {
  public static final Position START = new Position(1, 1);

  /** The place of the character at {@code offset}. */
  public static Position of(String sql, int offset) {
    String before = sql.substring(0, offset);
    return new Position(
        (int) before.chars().filter(c -> c == '\n').count() + 1, offset - before.lastIndexOf('\n'));
  }

  public TacitException error(ErrorCode code, String message) {
    return new TacitException(code, place() + message);
  }

  private String place() {
    return "Line " + line + ", column " + column + ": ";
  }

  /** Runs {@code work} and gives its refusal this position. */
  public <T extends @Nullable Object> T locate(Supplier<T> work) {
    try {
      return work.get();
    } catch (TacitException e) {
      throw e.after(place());
    }
  }
}
