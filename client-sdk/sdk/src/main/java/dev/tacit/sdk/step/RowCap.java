package dev.tacit.sdk.step;

import dev.tacit.protocol.plan.Limits;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * How many of a table's rows one reply may hold.
 *
 * @param given null if the user gave no number
 * @param paged whether further matches come in further pages, and are no error
 */
public record RowCap(@Nullable Integer given, boolean paged) {
  public int rows() {
    return Objects.requireNonNullElse(given, Limits.DEFAULT_ROWS);
  }
}
