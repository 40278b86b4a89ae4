package dev.tacit.gateway.pg;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.primitives.Bytes;
import com.google.common.primitives.Ints;
import com.google.common.primitives.Longs;
import com.google.common.primitives.Shorts;
import dev.tacit.protocol.table.DataType;
import dev.tacit.protocol.table.Declared;
import dev.tacit.protocol.table.Doubles;
import dev.tacit.protocol.table.Interval;
import dev.tacit.protocol.table.ValueText;
import dev.tacit.protocol.table.Values;
import dev.tacit.sql.type.Conversions;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.HexFormat;

/** The PostgreSQL types that the gateway reads. It writes those that {@link #of} gives. */
enum PgType {
  BOOL(16, 1000, 1),
  INT2(21, 1005, 2),
  INT4(23, 1007, 4),
  INT8(20, 1016, 8),
  OID(26, 1028, 4),
  FLOAT4(700, 1021, 4),
  FLOAT8(701, 1022, 8),
  NUMERIC(1700, 1231, -1),
  DATE(1082, 1182, 4),
  TIMESTAMP(1114, 1115, 8),
  TIMESTAMPTZ(1184, 1185, 8),
  TEXT(25, 1009, -1),
  VARCHAR(1043, 1015, -1),
  BPCHAR(1042, 1014, -1),
  NAME(19, 1003, 64),
  TIME(1083, 1183, 8),
  INTERVAL(1186, 1187, 16),
  UUID(2950, 2951, 16),
  BYTEA(17, 1001, -1),
  JSON(114, 199, -1),
  JSONB(3802, 3807, -1);

  /** The first byte of a binary JSONB, whose text follows. */
  private static final byte[] JSONB_VERSION = {1};

  /** Binary dates and timestamps count from here. */
  private static final LocalDateTime EPOCH = LocalDateTime.of(2000, 1, 1, 0, 0);

  final int oid;
  final int arrayOid;
  final int width;

  PgType(int oid, int arrayOid, int width) {
    this.oid = oid;
    this.arrayOid = arrayOid;
    this.width = width;
  }

  static PgType of(DataType type) {
    Declared declared = type.declared();
    if (declared != null) {
      return switch (declared) {
        case SMALLINT -> INT2;
        case INTEGER -> INT4;
        case NUMERIC -> NUMERIC;
        case REAL -> FLOAT4;
        case CHAR -> BPCHAR;
        case TIME -> TIME;
        case INTERVAL, SPAN -> INTERVAL;
        case UUID -> UUID;
        case BYTEA -> BYTEA;
        case JSONB -> JSONB;
      };
    }
    return switch (type.kind()) {
      case BOOLEAN -> BOOL;
      case INTEGER -> INT8;
      case DECIMAL -> NUMERIC;
      case DATE -> DATE;
      case TIMESTAMP -> TIMESTAMP;
      case TIMESTAMPTZ -> TIMESTAMPTZ;
      case DOUBLE -> FLOAT8;
      case TEXT -> type.size() == null ? TEXT : VARCHAR;
    };
  }

  /** PostgreSQL's typmod of a column, which holds what its type has in parentheses. */
  static int modifier(DataType type) {
    int header = Integer.BYTES;
    Integer size = type.size();
    if (size == null) {
      return type.kind() == DataType.Kind.DECIMAL && !type.freeScale()
          ? (type.precision() << Short.SIZE) + type.scale() + header
          : -1;
    }
    return type.characters() ? size + header : size;
  }

  /** The type of that OID, or of the elements of that array type. */
  static PgType ofParameter(int oid) {
    return Arrays.stream(values())
        .filter(type -> type.oid == oid || type.arrayOid == oid)
        .findFirst()
        .orElseThrow(
            () ->
                PgException.unsupported(
                    "A parameter has the type of OID "
                        + oid
                        + ". Bind it as text, and cast that."));
  }

  /** Whether a column that was announced as this type can carry the value without loss. */
  boolean carries(Object value) {
    return switch (this) {
      case BOOL -> value instanceof Boolean;
      case INT2 -> value instanceof Long whole && whole == whole.shortValue();
      case INT4 -> value instanceof Long whole && whole == whole.intValue();
      case INT8 -> value instanceof Long;
      case FLOAT4 -> value instanceof Float;
      case TIME -> value instanceof LocalTime;
      case INTERVAL -> value instanceof Interval;
      case UUID -> value instanceof java.util.UUID;
      case BYTEA -> value instanceof byte[];
      case NUMERIC -> value instanceof Long || value instanceof BigDecimal;
      case FLOAT8 -> value instanceof Double;
      case TIMESTAMPTZ -> value instanceof OffsetDateTime;
      case DATE -> value instanceof LocalDate;
      case TIMESTAMP -> value instanceof LocalDateTime;
      default -> true;
    };
  }

  byte[] write(Object value, boolean binary) {
    if (!binary) {
      return text(value).getBytes(UTF_8);
    }
    return switch (this) {
      case BOOL -> new byte[] {(byte) (value.equals(true) ? 1 : 0)};
      case INT2 -> Shorts.toByteArray(((Long) value).shortValue());
      case INT4 -> Ints.toByteArray(((Long) value).intValue());
      case INT8 -> Longs.toByteArray((Long) value);
      case FLOAT4 -> Ints.toByteArray(Float.floatToIntBits((Float) value));
      case TIME -> Longs.toByteArray(ValueText.timeMicros(Values.text(value)));
      case INTERVAL -> {
        Interval parts = (Interval) value;
        yield ByteBuffer.allocate(width)
            .putLong(parts.micros())
            .putInt(parts.days())
            .putInt(parts.months())
            .array();
      }
      case UUID -> HexFormat.of().parseHex(value.toString().replace("-", ""));
      case BYTEA -> (byte[]) value;
      case JSONB -> Bytes.concat(JSONB_VERSION, text(value).getBytes(UTF_8));
      case NUMERIC -> Numerics.write(new BigDecimal(Values.text(value)));
      case DATE ->
          Ints.toByteArray(
              Math.toIntExact(ChronoUnit.DAYS.between(EPOCH.toLocalDate(), (LocalDate) value)));
      case FLOAT8 -> Longs.toByteArray(Double.doubleToLongBits((Double) value));
      case TIMESTAMP -> micros(value);
      case TIMESTAMPTZ -> micros(((OffsetDateTime) value).toInstant());
      default -> text(value).getBytes(UTF_8);
    };
  }

  private static byte[] micros(Object time) {
    return Longs.toByteArray(Values.ordinal(time).subtract(Values.ordinal(EPOCH)).longValueExact());
  }

  private static String text(Object value) {
    if (value instanceof Boolean flag) {
      return flag ? "t" : "f";
    }
    return Conversions.text(value);
  }

  /** A float is read as its shortest decimal, which is what the program wrote. */
  Object read(byte[] bytes) {
    if (width > 0 && this != NAME && bytes.length != width) {
      throw new IllegalArgumentException();
    }
    ByteBuffer value = ByteBuffer.wrap(bytes);
    return switch (this) {
      case BOOL -> value.get() != 0;
      case INT2 -> (long) value.getShort();
      case INT4 -> (long) value.getInt();
      case OID -> Integer.toUnsignedLong(value.getInt());
      case INT8 -> value.getLong();
      case FLOAT4 -> new BigDecimal(Float.toString(value.getFloat()));
      case FLOAT8 -> Doubles.decimal(value.getDouble());
      case NUMERIC -> Numerics.read(value);
      case DATE -> finite(EPOCH.plusDays(value.getInt())).toLocalDate();
      case TIMESTAMP -> finite(EPOCH.plus(value.getLong(), ChronoUnit.MICROS));
      case TIMESTAMPTZ ->
          finite(EPOCH.plus(value.getLong(), ChronoUnit.MICROS)).toInstant(ZoneOffset.UTC);
      case TEXT, VARCHAR, BPCHAR, NAME, JSON -> Message.utf8(bytes);
      case TIME -> {
        long micros = value.getLong();
        yield read((micros < 0 ? "-" : "") + ValueText.clock(micros));
      }
      case INTERVAL -> {
        long micros = value.getLong();
        int days = value.getInt();
        yield new Interval(value.getInt(), days, micros);
      }
      case UUID -> new java.util.UUID(value.getLong(), value.getLong());
      case BYTEA -> bytes;
      case JSONB -> {
        if (value.get() != JSONB_VERSION[0]) {
          throw new IllegalArgumentException();
        }
        yield Message.utf8(Arrays.copyOfRange(bytes, 1, bytes.length));
      }
    };
  }

  /** PostgreSQL's infinities are the ends of the range. */
  private static LocalDateTime finite(LocalDateTime time) {
    if (time.getYear() < 1 || time.getYear() > 9999) {
      throw new IllegalArgumentException();
    }
    return time;
  }

  Object read(String text) {
    return switch (this) {
      case INT2, INT4, INT8, OID -> Long.parseLong(text.strip());
      case FLOAT4, FLOAT8, NUMERIC -> Conversions.parse(text, DataType.decimal(1, 0));
      case BOOL -> Conversions.parse(text, DataType.BOOLEAN);

      case DATE -> Conversions.parse(text, DataType.DATE);
      case TIMESTAMP -> Conversions.parse(text, DataType.TIMESTAMP);
      case TIMESTAMPTZ -> Conversions.parse(text, DataType.TIMESTAMPTZ);
      case TEXT, VARCHAR, BPCHAR, NAME, JSON, JSONB -> text;
      case TIME, INTERVAL, UUID, BYTEA -> {
        DataType type = DataType.TEXT.as(Declared.valueOf(name()));
        yield ValueText.value((String) Conversions.parse(text, type), type);
      }
    };
  }
}
