package dev.tacit.sql.type;

import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.table.DataType;
import dev.tacit.protocol.table.Declared;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/**
 * A type as a statement writes it.
 *
 * @param name in lower case, with one space between its words
 * @param modifiers the numbers in its parentheses
 */
public record TypeName(String name, List<Integer> modifiers) {
  private static final String ARRAY = "[]";

  public TypeName array() {
    return new TypeName(name + ARRAY, modifiers);
  }

  /** Empty unless it is an array. */
  public Optional<TypeName> element() {
    return name.endsWith(ARRAY)
        ? Optional.of(new TypeName(name.substring(0, name.length() - ARRAY.length()), modifiers))
        : Optional.empty();
  }

  /** As the type of a literal, where a bare CHAR has no length. In a cast it is CHAR(1). */
  public TypeName beforeText() {
    return isChar() ? new TypeName("bpchar", modifiers) : this;
  }

  private boolean isChar() {
    return name.equals("char") || name.equals("character");
  }

  /** What follows the word INTERVAL, as DAY and SECOND do in INTERVAL DAY TO SECOND. */
  public List<String> fields() {
    return name.startsWith("interval ")
        ? List.of(name.substring("interval ".length()).toUpperCase(Locale.ROOT).split(" TO ", -1))
        : List.of();
  }

  /** The type of a cast. The {@link #fields} of an interval are the caller's to apply. */
  public DataType resolve() {
    DataType type = unmodified();
    if (modifiers.isEmpty()) {
      return isChar() ? type.sized(1) : type;
    }
    int first = modifiers.get(0);
    if (type.is(Declared.NUMERIC)) {
      int scale = modifiers.get(modifiers.size() - 1) * (modifiers.size() - 1);
      require(
          modifiers.size() <= 2
              && first >= Math.max(1, scale)
              && first < NumberTypes.QUOTIENT.scale(),
          "DECIMAL(p,s), with a precision from 1 to 999 and a scale no larger");
      return DataType.decimal(first, scale);
    }
    require(modifiers.size() == 1, "one number in its parentheses, or none");
    if (name.equals("float")) {
      require(first >= 1 && first <= 53, "REAL or DOUBLE PRECISION");
      return first <= 24 ? DataType.REAL : DataType.DOUBLE;
    } else if (type.characters() && !name.equals("text")) {
      require(first >= 1 && first <= DataType.MAX_SIZE, "a length from 1 to " + DataType.MAX_SIZE);
      return type.sized(first);
    }
    require(
        (type.temporal() && !type.equals(DataType.DATE))
            || type.is(Declared.TIME)
            || type.is(Declared.INTERVAL),
        type + " without parentheses");
    return type.sized(Math.min(first, 6));
  }

  /** Of a SERIAL, the type of its numbers. */
  public Optional<DataType> serial() {
    return Optional.ofNullable(
        switch (name) {
          case "smallserial", "serial2" -> DataType.SMALLINT;
          case "serial", "serial4" -> DataType.INTEGER;
          case "bigserial", "serial8" -> DataType.BIGINT;
          default -> null;
        });
  }

  /** The type of a column. */
  public DataType stored() {
    DataType type = resolve();
    require(
        type.kind() != DataType.Kind.DECIMAL
            || type.freeScale()
            || type.precision() <= DataType.MAX_PRECISION,
        "DECIMAL(p,s), with a precision from 1 to 38 and a scale no larger");
    require(fields().isEmpty(), "INTERVAL without its fields");
    require(!type.equals(DataType.CHAR), "CHAR(n) or VARCHAR");
    return type;
  }

  private DataType unmodified() {
    return switch (fields().isEmpty() || element().isPresent() ? name : "interval") {
      case "smallint", "int2" -> DataType.SMALLINT;
      case "integer", "int", "int4" -> DataType.INTEGER;
      case "bigint", "int8" -> DataType.BIGINT;
      case "decimal", "dec", "numeric" -> DataType.NUMERIC;
      case "real", "float4" -> DataType.REAL;
      case "double precision", "double", "float", "float8" -> DataType.DOUBLE;
      case "varchar", "character varying", "char varying", "text" -> DataType.TEXT;
      case "char", "character", "bpchar" -> DataType.CHAR;
      case "boolean", "bool" -> DataType.BOOLEAN;
      case "date" -> DataType.DATE;
      case "time", "time without time zone" -> DataType.TIME;
      case "timestamp", "timestamp without time zone" -> DataType.TIMESTAMP;
      case "timestamptz", "timestamp with time zone" -> DataType.TIMESTAMPTZ;
      case "interval" -> DataType.INTERVAL;
      case "uuid" -> DataType.UUID;
      case "bytea" -> DataType.BYTEA;
      case "jsonb" -> DataType.JSONB;
      case "json" -> throw unsupported("JSONB, or TEXT to keep its spelling");
      case "timetz", "time with time zone" -> throw unsupported("TIME or TIMESTAMPTZ");
      case "money" -> throw unsupported("DECIMAL(p,s)");

      default ->
          throw unsupported(
              "SMALLINT, INTEGER, BIGINT, DECIMAL, REAL, DOUBLE PRECISION, CHAR(n), VARCHAR,"
                  + " BOOLEAN, DATE, TIME, TIMESTAMP, TIMESTAMPTZ, INTERVAL, UUID, BYTEA or JSONB");
    };
  }

  private TacitException unsupported(String instead) {
    return new TacitException(
        ErrorCode.UNSUPPORTED,
        "The type " + name.toUpperCase(Locale.ROOT) + " is not supported. Use " + instead + ".");
  }

  private static void require(boolean valid, String instead) {
    if (!valid) {
      throw new TacitException(
          ErrorCode.INVALID_QUERY, "This type cannot have that size here. Write " + instead + ".");
    }
  }
}
