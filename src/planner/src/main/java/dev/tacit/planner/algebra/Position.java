package dev.tacit.planner.algebra;

import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A place in the SQL text, counted from 1. */
public record Position(int line, int column) {
  public TacitException error(ErrorCode code, String message) {
    return new TacitException(code, "Line " + line + ", column " + column + ": " + message);
  }

  /** Runs {@code work} and gives its refusal this position. */
  public <T extends @Nullable Object> T locate(Supplier<T> work) {
    try {
      return work.get();
    } catch (TacitException e) {
      throw error(e.code(), String.valueOf(e.getMessage()));
    }
  }
}
