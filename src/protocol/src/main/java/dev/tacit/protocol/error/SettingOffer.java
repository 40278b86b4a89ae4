package dev.tacit.protocol.error;

import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * A change of a setting that gets around a refusal. Each interface has its own {@link SettingNames
 * names} for the settings.
 *
 * @param rows a row cap that is enough, if one is known
 */
public record SettingOffer(Kind kind, @Nullable Long rows) implements Serializable {
  public static final SettingOffer RAISE_ROW_CAP = new SettingOffer(Kind.RAISE_ROW_CAP, null);
  public static final SettingOffer LOWER_ROW_CAP = new SettingOffer(Kind.LOWER_ROW_CAP, null);
  public static final SettingOffer STREAM = new SettingOffer(Kind.STREAM, null);

  /** What to do, and to which setting. */
  public enum Kind {
    RAISE_ROW_CAP,
    LOWER_ROW_CAP,
    STREAM
  }

  String words(SettingNames names) {
    return switch (kind) {
      case RAISE_ROW_CAP ->
          rows == null
              ? "raise " + names.rowCap()
              : "have the client fetch the matching rows and finish, with "
                  + names.setRowCap().formatted(rows);
      case LOWER_ROW_CAP -> "lower " + names.rowCap();
      case STREAM ->
          "read the rows in pages, whose number the service sees, with " + names.stream();
    };
  }
}
