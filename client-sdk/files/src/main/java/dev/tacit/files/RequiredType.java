package dev.tacit.files;

import dev.tacit.protocol.table.DataType;
import dev.tacit.protocol.table.DataType.Kind;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What a column must be read as, when that is not left to its values.
 *
 * @param asked whether the user gave the type, which alone permits rounding
 * @param decimal the type given as {@code DECIMAL(p,s)}
 * @param existing the type of the table's column, for an append
 */
record RequiredType(
    Kind kind, boolean asked, @Nullable DataType decimal, @Nullable DataType existing) {
  private static final Pattern SIZED_DECIMAL =
      Pattern.compile("(?:DECIMAL|NUMERIC) ?\\( ?(\\d{1,4}) ?(?:, ?(\\d{1,4}) ?)?\\)");

  /** Reads the SQL type name given to {@code --type}. */
  static RequiredType parse(String sql) {
    String name = sql.strip().replaceAll("\\s+", " ").toUpperCase(Locale.ROOT);
    Matcher sized = SIZED_DECIMAL.matcher(name);
    if (sized.matches()) {
      int precision = Integer.parseInt(sized.group(1));
      int scale = sized.group(2) == null ? 0 : Integer.parseInt(sized.group(2));
      if (precision < 1 || precision > DataType.MAX_PRECISION || scale > precision) {
        throw Refusals.badOption(
            "--type cannot be " + name + ". Use a precision from 1 to 38 and a scale no larger.");
      }
      return new RequiredType(Kind.DECIMAL, true, DataType.decimal(precision, scale), null);
    }
    Kind kind =
        switch (name) {
          case "BOOLEAN", "BOOL" -> Kind.BOOLEAN;
          case "BIGINT", "INTEGER", "INT", "SMALLINT" -> Kind.INTEGER;
          case "DECIMAL", "NUMERIC" -> Kind.DECIMAL;
          case "DOUBLE", "DOUBLE PRECISION", "FLOAT", "FLOAT8" -> Kind.DOUBLE;
          case "DATE" -> Kind.DATE;
          case "TIMESTAMP", "TIMESTAMP WITHOUT TIME ZONE" -> Kind.TIMESTAMP;
          case "TIMESTAMPTZ", "TIMESTAMP WITH TIME ZONE" -> Kind.TIMESTAMPTZ;
          case "VARCHAR", "TEXT" -> Kind.TEXT;
          default ->
              throw Refusals.badOption(
                  "--type cannot be '"
                      + sql
                      + "'. Use BOOLEAN, BIGINT, DECIMAL, DECIMAL(p,s), DOUBLE, DATE, TIMESTAMP,"
                      + " TIMESTAMPTZ or VARCHAR.");
        };
    return new RequiredType(kind, true, null, null);
  }

  /**
   * The table's type comes first, then the user's, then the file's; null leaves it to the values.
   */
  static @Nullable RequiredType of(
      Field field,
      @Nullable DataType existing,
      @Nullable RequiredType asked,
      @Nullable Kind stored) {
    if (existing == null) {
      return asked != null || stored == null ? asked : new RequiredType(stored, false, null, null);
    }
    if (asked == null) {
      return new RequiredType(existing.kind(), false, null, existing);
    }
    boolean bothExact =
        existing.numeric() && asked.numeric() && !existing.floating() && asked.kind != Kind.DOUBLE;
    if (asked.kind != existing.kind() && !bothExact) {
      throw Refusals.badOption(
          "--type cannot change column %s, which is %s in the table. Drop the option, or load with --replace."
              .formatted(field, existing));
    }
    return new RequiredType(asked.kind, true, asked.decimal, existing);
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
