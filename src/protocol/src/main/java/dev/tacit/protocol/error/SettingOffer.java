package dev.tacit.protocol.error;

import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * A change of a setting that gets around a refusal. Each interface has its own {@link SettingNames
 * names} for the settings.
 *
 * @param value one that is enough, if that is known
 */
public record SettingOffer(Kind kind, @Nullable Long value) implements Serializable {
  public static final SettingOffer RAISE_ROW_CAP = new SettingOffer(Kind.RAISE_ROW_CAP, null);
  public static final SettingOffer LOWER_ROW_CAP = new SettingOffer(Kind.LOWER_ROW_CAP, null);
  public static final SettingOffer STREAM = new SettingOffer(Kind.STREAM, null);
  public static final SettingOffer PREPARE = new SettingOffer(Kind.PREPARE, null);

  /** What to do, and to which setting. */
  public enum Kind {
    RAISE_ROW_CAP,
    LOWER_ROW_CAP,
    STREAM,
    RAISE_READ_LIMIT,
    PREPARE
  }

  /** Null where the interface has no such setting. */
  @Nullable String words(SettingNames names) {
    return switch (kind) {
      case RAISE_ROW_CAP -> "raise " + names.rowCap();
      case RAISE_READ_LIMIT ->
          "let the client read the columns, with " + names.setReadLimit().formatted(value);
      case PREPARE -> "build its cubes once, with `tacit prepare --max-read 0` and the same SQL";
      case LOWER_ROW_CAP -> "lower " + names.rowCap();
      case STREAM ->
          names.stream() == null
              ? null
              : "read the rows in pages, whose number the service sees, with " + names.stream();
    };
  }
}
