package dev.tacit.files;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** The texts given to {@code --null}. */
record NullMarkers(List<String> markers) {
  /** The cell, or null if it is a marker. */
  @Nullable String apply(@Nullable String cell) {
    return cell == null || markers.contains(cell) ? null : cell;
  }
}
