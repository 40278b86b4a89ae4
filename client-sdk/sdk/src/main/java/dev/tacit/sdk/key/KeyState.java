package dev.tacit.sdk.key;

import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.wire.Json;
import java.util.Collection;
import java.util.Map;
import java.util.Objects;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;

/**
 * What a keyring records of its table keys. It holds no secret.
 *
 * @param current for each ring, the id of the key that new tables get
 * @param retired the keys that a rotation moves tables away from; none is ever current again
 * @param rotations how many have begun
 * @param rotating whether the last of them is unfinished
 */
record KeyState(
    int version,
    SortedMap<String, String> current,
    SortedSet<String> retired,
    int rotations,
    boolean rotating) {
  private static final int VERSION = 1;

  static final KeyState EMPTY = new KeyState(VERSION, new TreeMap<>(), new TreeSet<>(), 0, false);

  /** Read first, since a later version may have other fields. */
  private record Versioned(int version) {}

  KeyState {
    Objects.requireNonNull(current);
    Objects.requireNonNull(retired);
  }

  static KeyState read(byte[] json) {
    try {
      if (Json.read(json, Versioned.class, ErrorCode.CONFIGURATION).version == VERSION) {
        return Json.read(json, KeyState.class, ErrorCode.CONFIGURATION);
      }
    } catch (TacitException e) {
      throw new TacitException(ErrorCode.CONFIGURATION, "It is damaged.", e);
    }
    throw new TacitException(
        ErrorCode.CONFIGURATION, "It is of a format that this build does not read; upgrade Tacit.");
  }

  /** Retires the key that it replaces. */
  KeyState withCurrent(String ring, String id) {
    SortedMap<String, String> keys = new TreeMap<>(current);
    SortedSet<String> old = new TreeSet<>(retired);
    String replaced = keys.put(ring, id);
    if (replaced != null && !replaced.equals(id)) {
      old.add(replaced);
    }
    return new KeyState(VERSION, keys, old, rotations, rotating);
  }

  KeyState retiring(Collection<String> ids) {
    SortedSet<String> old = new TreeSet<>(retired);
    old.addAll(ids);
    SortedMap<String, String> keys = new TreeMap<>(current);
    keys.values().removeAll(old);
    return new KeyState(VERSION, keys, old, rotations, rotating);
  }

  /** Follows another keyring's rotations, and otherwise keeps its own current keys. */
  KeyState merge(KeyState other, Collection<String> held) {
    KeyState merged = retiring(other.retired);
    for (Map.Entry<String, String> theirs : other.current.entrySet()) {
      String own = merged.current.get(theirs.getKey());
      if ((own == null || !held.contains(own))
          && held.contains(theirs.getValue())
          && !merged.retired.contains(theirs.getValue())) {
        merged = merged.withCurrent(theirs.getKey(), theirs.getValue());
      }
    }
    return merged;
  }

  KeyState begun() {
    return new KeyState(VERSION, current, retired, rotations + 1, true);
  }

  KeyState finished() {
    return new KeyState(VERSION, current, retired, rotations, false);
  }
}
