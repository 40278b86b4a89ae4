package dev.tacit.files;

import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.table.DataType;
import dev.tacit.protocol.table.DataType.Kind;
import dev.tacit.protocol.table.Declared;
import dev.tacit.sql.type.TypeName;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a column must be read as, when that is not left to its values.
 *
 * @param asked whether the user gave the type, which alone permits rounding
 * @param decimal the type given as {@code DECIMAL(p,s)}
 * @param existing the type of the table's column, for an append
 * @param refined a type that is more than its kind, such as UUID or VARCHAR(9), which every value
 *     must fit
 */
record RequiredType(
    Kind kind,
    boolean asked,
    @Nullable DataType decimal,
    @Nullable DataType existing,
    @Nullable DataType refined) {
  private static final Pattern NAME =
      Pattern.compile("([a-z0-9 ]+?) ?(?:\\( ?(\\d{1,8}) ?(?:, ?(\\d{1,4}) ?)?\\)( [a-z ]+)?)?");

  /** Reads the SQL type name given to {@code --type}. */
  static RequiredType parse(String sql) {
    Matcher parts = NAME.matcher(sql.strip().replaceAll("\\s+", " ").toLowerCase(Locale.ROOT));
    DataType type;
    try {
      type =
          (parts.matches()
                  ? new TypeName(
                      parts.group(1) + Objects.requireNonNullElse(parts.group(4), ""),
                      Stream.of(parts.group(2), parts.group(3))
                          .filter(Objects::nonNull)
                          .map(Integer::valueOf)
                          .toList())
                  : new TypeName(sql, List.of()))
              .stored();
    } catch (TacitException e) {
      String message = String.valueOf(e.getMessage());
      throw Refusals.badOption(
          "--type cannot be " + Cell.quote(sql) + message.substring(message.lastIndexOf(". ")));
    }
    // A bare DECIMAL takes its scale from the values.
    boolean bare = type.is(Declared.NUMERIC);
    return new RequiredType(
        type.kind(),
        true,
        type.kind() == Kind.DECIMAL && !bare ? type : null,
        null,
        bare ? null : refinement(type));
  }

  /**
   * For a type that the file states, or that its values suggest. A scale is kept as an append keeps
   * it.
   */
  static RequiredType found(DataType type) {
    return new RequiredType(
        type.kind(), false, null, type.scale() > 0 ? type : null, refinement(type));
  }

  private static @Nullable DataType refinement(DataType type) {
    return type.refined() ? type : null;
  }

  /**
   * The table's type comes first, then the user's, then the file's; null leaves it to the values.
   */
  static @Nullable RequiredType of(
      Field field,
      @Nullable DataType existing,
      @Nullable RequiredType asked,
      @Nullable DataType stored) {
    if (existing == null) {
      return asked != null || stored == null ? asked : found(stored);
    }
    if (asked == null) {
      return new RequiredType(existing.kind(), false, null, existing, refinement(existing));
    }
    boolean bothExact =
        existing.numeric() && asked.numeric() && !existing.floating() && asked.kind != Kind.DOUBLE;
    boolean alike =
        asked.kind == existing.kind()
            && (asked.refined == null
                || bothExact
                || asked.refined.like(existing).equals(asked.refined));
    if (!alike && (!bothExact || existing.refined())) {
      throw Refusals.badOption(
          "--type cannot change column %s, which is %s in the table. Drop the option, or load with --replace."
              .formatted(field, existing));
    }
    return new RequiredType(asked.kind, true, asked.decimal, existing, refinement(existing));
  }

  boolean numeric() {
    return kind == Kind.INTEGER || kind == Kind.DECIMAL || kind == Kind.DOUBLE;
  }

  static boolean temporal(@Nullable Kind kind) {
    return kind == Kind.DATE || kind == Kind.TIMESTAMP || kind == Kind.TIMESTAMPTZ;
  }

  /** What to do about a value that is not of this kind. */
  String remedy(Field field) {
    String common = "Correct it, or pass it to --null if it marks a missing value";
    return existing == null
        ? common + ", or keep text with " + field.typeOption("VARCHAR")
        : common;
  }
}
