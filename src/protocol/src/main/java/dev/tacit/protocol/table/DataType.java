package dev.tacit.protocol.table;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The type of a column or expression.
 *
 * @param precision for numbers, a bound on the digits of any value; otherwise 0
 * @param scale for decimals and doubles, the digits after the point; otherwise 0
 * @param declared the type in SQL, if it is not the kind's own
 * @param size the n of CHAR(n) and VARCHAR(n), or the digits that a time keeps of a second
 */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record DataType(
    Kind kind, int precision, int scale, @Nullable Declared declared, @Nullable Integer size) {
  /** The most digits that a stored number may have. */
  public static final int MAX_PRECISION = 38;

  /** The greatest n of CHAR(n) and VARCHAR(n). */
  public static final int MAX_SIZE = 10_485_760;

  public static final DataType BOOLEAN = new DataType(Kind.BOOLEAN, 0, 0);
  public static final DataType DATE = new DataType(Kind.DATE, 0, 0);
  public static final DataType TIMESTAMP = new DataType(Kind.TIMESTAMP, 0, 0);
  public static final DataType TIMESTAMPTZ = new DataType(Kind.TIMESTAMPTZ, 0, 0);
  public static final DataType TEXT = new DataType(Kind.TEXT, 0, 0);
  public static final DataType BIGINT = integer(19);

  /** Any double. Its digits are those of a quotient: too many for a database to compute on. */
  public static final DataType DOUBLE = new DataType(Kind.DOUBLE, 2000, 1000);

  public static final DataType SMALLINT = integer(5).as(Declared.SMALLINT);
  public static final DataType INTEGER = integer(10).as(Declared.INTEGER);
  public static final DataType NUMERIC = decimal(2000, 1000).as(Declared.NUMERIC);
  public static final DataType REAL = DOUBLE.as(Declared.REAL);
  public static final DataType CHAR = TEXT.as(Declared.CHAR);
  public static final DataType TIME = TEXT.as(Declared.TIME);
  public static final DataType INTERVAL = TEXT.as(Declared.INTERVAL);
  public static final DataType UUID = TEXT.as(Declared.UUID);
  public static final DataType BYTEA = TEXT.as(Declared.BYTEA);
  public static final DataType JSONB = TEXT.as(Declared.JSONB);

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

  public DataType {
    if ((declared != null && declared.kind() != kind)
        || (size != null && (size < 0 || size > MAX_SIZE))) {
      throw new IllegalArgumentException("no such type");
    }
  }

  public DataType(Kind kind, int precision, int scale) {
    this(kind, precision, scale, null, null);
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

  public DataType as(@Nullable Declared name) {
    return new DataType(kind, precision, scale, name, size);
  }

  public DataType sized(@Nullable Integer limit) {
    return new DataType(kind, precision, scale, declared, limit);
  }

  /** The plain type that holds its values. */
  public DataType carrier() {
    return refined() ? new DataType(kind, precision, scale) : this;
  }

  /** The type of a value once it is read or cast, when only a CHAR's size still matters. */
  public DataType ofValue() {
    return size == null || declared == Declared.CHAR ? this : sized(null);
  }

  /** Whether it is more than its {@link #carrier}. */
  public boolean refined() {
    return declared != null || size != null;
  }

  /** Its own digits, under the declaration of another type of its kind. */
  public DataType like(DataType other) {
    return new DataType(kind, precision, scale, other.declared, other.size);
  }

  public boolean is(Declared name) {
    return declared == name;
  }

  /** Whether its values are held as text, as those of UUID and INTERVAL are too. */
  public boolean heldAsText() {
    return kind == Kind.TEXT;
  }

  /** Whether it is VARCHAR or CHAR. */
  public boolean characters() {
    return heldAsText() && (declared == null || declared == Declared.CHAR);
  }

  /** Whether each value has as many places after the point as it needs. */
  public boolean freeScale() {
    return floating() || is(Declared.NUMERIC);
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

  /**
   * With one of a few numbers of digits before the point, so that it says little of the largest
   * value.
   */
  DataType coarse() {
    if (!numeric() || precision > MAX_PRECISION) {
      return this;
    }
    int digits =
        IntStream.of(4, 6, 9, 18)
            .filter(some -> some >= integerDigits())
            .findFirst()
            .orElse(MAX_PRECISION);
    return new DataType(kind, Math.min(MAX_PRECISION, digits + scale), scale, declared, size);
  }

  /** The narrowest type that holds both without loss; they must be of one family. */
  public DataType widen(DataType other) {
    if (numeric() && other.numeric()) {
      int fraction = Math.max(scale, other.scale);
      int digits = Math.max(integerDigits(), other.integerDigits()) + fraction;
      DataType wide =
          floating() || other.floating()
              ? floating(digits, fraction)
              : new DataType(kind == other.kind ? kind : Kind.DECIMAL, digits, fraction);
      return declared == other.declared ? wide.as(declared) : wide;
    }
    if (equals(TIMESTAMPTZ) || other.equals(TIMESTAMPTZ)) {
      return TIMESTAMPTZ;
    }
    return temporal() && kind != other.kind ? TIMESTAMP : this;
  }

  /** Whether values of the two types can be compared. */
  public boolean sameFamily(DataType other) {
    if (heldAsText() && other.heldAsText()) {
      return declared == other.declared || (characters() && other.characters());
    }
    return kind == other.kind || (numeric() && other.numeric()) || (temporal() && other.temporal());
  }

  /** The type's name in SQL. */
  @Override
  public String toString() {
    if (size != null) {
      return (declared == null ? carrier() : declared) + "(" + size + ")";
    } else if (declared == Declared.CHAR) {
      // A bare CHAR is CHAR(1).
      return "BPCHAR";
    } else if (declared != null) {
      return (declared == Declared.SPAN ? Declared.INTERVAL : declared).name();
    }
    return switch (kind) {
      case INTEGER -> "BIGINT";
      case DECIMAL -> "DECIMAL(" + precision + "," + scale + ")";
      case TEXT -> "VARCHAR";
      case DOUBLE -> "DOUBLE PRECISION";
      default -> kind.name();
    };
  }
}
