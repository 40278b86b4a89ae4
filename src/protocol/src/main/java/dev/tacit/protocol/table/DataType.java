package dev.tacit.protocol.table;

/**
 * The type of a column or expression.
 *
 * @param precision for numbers, a bound on the digits of any value; otherwise 0
 * @param scale for decimals and doubles, the digits after the point; otherwise 0
 */
public record DataType(Kind kind, int precision, int scale) {
  /** The most digits that a stored number may have. */
  public static final int MAX_PRECISION = 38;

  public static final DataType BOOLEAN = new DataType(Kind.BOOLEAN, 0, 0);
  public static final DataType DATE = new DataType(Kind.DATE, 0, 0);
  public static final DataType TIMESTAMP = new DataType(Kind.TIMESTAMP, 0, 0);
  public static final DataType TIMESTAMPTZ = new DataType(Kind.TIMESTAMPTZ, 0, 0);
  public static final DataType TEXT = new DataType(Kind.TEXT, 0, 0);
  public static final DataType BIGINT = integer(19);

  /** Any double. Its digits are those of a quotient: too many for a database to compute on. */
  public static final DataType DOUBLE = new DataType(Kind.DOUBLE, 2000, 1000);

  /** The families of values. Times are kept to the microsecond. */
  public enum Kind {
    BOOLEAN,
    INTEGER,
    DECIMAL,
    DATE,
    /** A reading of a clock, in no zone. */
    TIMESTAMP,
    TEXT,
    /** An instant. */
    TIMESTAMPTZ,
    /** DOUBLE PRECISION, without NaN and the infinities. See {@link Doubles}. */
    DOUBLE
  }

  public static DataType integer(int precision) {
    return new DataType(Kind.INTEGER, precision, 0);
  }

  public static DataType decimal(int precision, int scale) {
    return new DataType(Kind.DECIMAL, precision, scale);
  }

  /** Doubles whose shortest decimals have at most those digits. */
  public static DataType floating(int precision, int scale) {
    return precision > MAX_PRECISION ? DOUBLE : new DataType(Kind.DOUBLE, precision, scale);
  }

  public boolean floating() {
    return kind == Kind.DOUBLE;
  }

  public boolean numeric() {
    return kind == Kind.INTEGER || kind == Kind.DECIMAL || floating();
  }

  public boolean temporal() {
    return kind == Kind.DATE || kind == Kind.TIMESTAMP || kind == Kind.TIMESTAMPTZ;
  }

  public int integerDigits() {
    return precision - scale;
  }

  /** The narrowest type that holds both without loss; they must be of one family. */
  public DataType widen(DataType other) {
    if (numeric() && other.numeric()) {
      int fraction = Math.max(scale, other.scale);
      int digits = Math.max(integerDigits(), other.integerDigits()) + fraction;
      return floating() || other.floating()
          ? floating(digits, fraction)
          : new DataType(kind == other.kind ? kind : Kind.DECIMAL, digits, fraction);
    }
    if (equals(TIMESTAMPTZ) || other.equals(TIMESTAMPTZ)) {
      return TIMESTAMPTZ;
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
      case DOUBLE -> "DOUBLE PRECISION";
      default -> kind.name();
    };
  }
}
