package dev.tacit.protocol.encrypted;

import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The versions of the encrypted tables that a reader is to hold, by name.
 *
 * @param tables null for the current version of each
 * @param holders the readers and uploads that keep those versions which are not current
 */
public record Versions(@Nullable Map<String, Long> tables, List<String> holders) {
  public static final Versions ALL = new Versions(null, List.of());

  public Versions {
    holders = Objects.requireNonNullElse(holders, List.of());
  }

  public Versions(Map<String, Long> tables) {
    this(tables, List.of());
  }
}
