package dev.tacit.sql.syntax;

import org.jspecify.annotations.Nullable;

/**
 * SET, RESET or SHOW of one of a session's settings.
 *
 * @param value null for RESET, which goes back to how the session started, and for SHOW
 */
public record SettingStatement(Name name, boolean show, @Nullable String value) {
  /** The settings. */
  public enum Name {
    TIME_ZONE,
    MAX_READ,
    GATE
  }
}
