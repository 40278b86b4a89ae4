package dev.tacit.bridge.eval;

import dev.tacit.protocol.encrypted.Places;
import org.jspecify.annotations.Nullable;

/**
 * Where a plane of an encrypted table is.
 *
 * @param tag what its header must say of its place
 * @param label names its chunk if it is damaged
 * @param pattern null unless the plane is computed and not read
 */
public record StoredPlane(
    String file, long offset, long tag, String label, Places.@Nullable Pattern pattern) {
  public StoredPlane in(String other) {
    return new StoredPlane(other, offset, tag, label, pattern);
  }

  public static StoredPlane of(Places.Pattern pattern) {
    return new StoredPlane("", 0, 0, "", pattern);
  }
}
