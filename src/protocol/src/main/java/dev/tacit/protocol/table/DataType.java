package dev.tacit.protocol.table;

/**
 * The type of a column or expression.
 *
 * @param precision for numbers, a bound on the digits of any value; otherwise 0
 * @param scale for decimals, the digits after the point; otherwise 0
 */
public record DataType(Kind kind, int precision, int scale) {
  /** The most digits that a stored number may have. */
  public static final int MAX_PRECISION = 38;

  public static final DataType BOOLEAN = new DataType(Kind.BOOLEAN, 0, 0);
  public static final DataType DATE = new DataType(Kind.DATE, 0, 0);
  public static final DataType TIMESTAMP = new DataType(Kind.TIMESTAMP, 0, 0);
  public static final DataType TEXT = new DataType(Kind.TEXT, 0, 0);
  public static final DataType BIGINT = integer(19);

  /** The families of values. Timestamps are UTC, to the microsecond. */
  public enum Kind {
    BOOLEAN,
    INTEGER,
    DECIMAL,
    DATE,
    TIMESTAMP,
    TEXT
  }

  public static DataType integer(int precision) {
    return new DataType(Kind.INTEGER, precision, 0);
  }

  public static DataType decimal(int precision, int scale) {
    return new DataType(Kind.DECIMAL, precision, scale);
  }

  public boolean numeric() {
    return kind == Kind.INTEGER || kind == Kind.DECIMAL;
  }

  public boolean temporal() {
    return kind == Kind.DATE || kind == Kind.TIMESTAMP;
  }

  public int integerDigits() {
    return precision - scale;
  }

  /** The narrowest type that holds both without loss; they must be of one family. */
  public DataType widen(DataType other) {
    if (numeric() && other.numeric()) {
      int fraction = Math.max(scale, other.scale);
      int digits = Math.max(integerDigits(), other.integerDigits()) + fraction;
      return new DataType(kind == other.kind ? kind : Kind.DECIMAL, digits, fraction);
    }
    return temporal() && kind != other.kind ? TIMESTAMP : this;
  }

  /** Whether values of the two types can be compared. */
  public boolean sameFamily(DataType other) {
    return kind == other.kind || (numeric() && other.numeric()) || (temporal() && other.temporal());
  }

  /** The type's name in SQL. */
  @Override
  public String toString() {
    return switch (kind) {
      case INTEGER -> "BIGINT";
      case DECIMAL -> "DECIMAL(" + precision + "," + scale + ")";
      case TEXT -> "VARCHAR";
      default -> kind.name();
    };
  }
}
