package dev.tacit.sql.type;

import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.table.DataType;
import java.util.List;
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

  public DataType resolve() {
    int precision = modifiers.isEmpty() ? 0 : modifiers.get(0);
    int scale = modifiers.size() < 2 ? 0 : modifiers.get(1);
    boolean decimal = name.equals("decimal") || name.equals("numeric");
    if (decimal && precision >= Math.max(1, scale) && precision < NumberTypes.QUOTIENT.scale()) {
      return DataType.decimal(precision, scale);
    }
    return switch (modifiers.isEmpty() ? name : "") {
      case "decimal", "numeric" -> NumberTypes.ANY_DECIMAL;
      case "double precision", "double", "float", "float8" -> DataType.DOUBLE;
      case "integer", "int", "int4" -> NumberTypes.INTEGER;
      case "bigint", "int8" -> DataType.BIGINT;
      case "varchar", "character varying", "text" -> DataType.TEXT;
      case "boolean", "bool" -> DataType.BOOLEAN;
      case "date" -> DataType.DATE;
      case "timestamp", "timestamp without time zone" -> DataType.TIMESTAMP;
      case "timestamptz", "timestamp with time zone" -> DataType.TIMESTAMPTZ;
      default ->
          throw new TacitException(
              ErrorCode.UNSUPPORTED,
              "This type is not supported. Use INTEGER, BIGINT, DECIMAL(p,s), VARCHAR, DOUBLE"
                  + " PRECISION, BOOLEAN, DATE, TIMESTAMP or TIMESTAMPTZ.");
    };
  }
}
