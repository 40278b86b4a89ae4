package dev.tacit.sdk.change;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Utf8;
import dev.tacit.protocol.encrypted.Lean;
import dev.tacit.protocol.encrypted.PageLayout;
import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.SqlState;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.plan.Limits;
import dev.tacit.protocol.table.Column;
import dev.tacit.protocol.table.DataType;
import dev.tacit.protocol.table.Values;
import dev.tacit.sdk.constraint.Violations;
import dev.tacit.sdk.vault.Coding;
import dev.tacit.sdk.vault.SealedCoding;
import java.math.BigDecimal;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What the new values of a column need of its coding. It refuses those that the column may not
 * hold.
 */
final class ValueProfile {
  /**
   * In microseconds: a day, hour, minute, second, millisecond and microsecond. Each divides those
   * before it.
   */
  private static final List<Long> TIME_STEPS =
      List.of(Values.MICROS_PER_DAY, 3_600_000_000L, 60_000_000L, 1_000_000L, 1000L, 1L);

  /** A string's header, and its entries here and in the dictionary. */
  private static final int BYTES_PER_TEXT = 140;

  /** Under this many rows, a rising column may well be a measure. */
  private static final int SERIAL_ROWS = 1 << Lean.FILTER_BITS;

  /** A lean column's new texts may take a megabyte. */
  private static final int LEAN_SHARE = 256;

  private static final int MAX_PAGE_BYTES = 1 << 27;

  /** Those for its dictionary. */
  final Set<String> texts = new HashSet<>();

  /** Those that an UPDATE would have given to the rows that it leaves. */
  final Set<String> unusedTexts = new HashSet<>();

  /** Whether it is lean text with too many values for planes. */
  boolean outgrown;

  int longestText;
  int fullestPage;
  boolean hasNull;
  @Nullable BigDecimal min;
  @Nullable BigDecimal max;

  private final Column column;
  private final SealedCoding.@Nullable Declared declared;
  private int timeStep;
  private int places;
  private long textBytes;
  private int textCount;
  private final boolean coded;
  private final boolean lean;
  private long page = -1;
  private long pageBytes;
  private long rising;

  ValueProfile(Coding coding) {
    this.coded = coding.shape().coded();
    this.lean = coding.shape().lean() != null;
    this.column = coding.shape().column();
    this.declared = coding.sealedPart().declared();
  }

  void add(@Nullable Object value) {
    add(value, texts);
  }

  /** Makes room for a value that no row gets, so that the widths do not show which rows matched. */
  void addUnused(@Nullable Object value) {
    add(value, unusedTexts);
  }

  /** Notes the bytes that a row's text takes. Rows come in order. */
  void occupy(long row, int bytes) {
    pageBytes = bytes + (row / PageLayout.ROWS == page ? pageBytes : 0);
    page = row / PageLayout.ROWS;
    require(
        pageBytes <= MAX_PAGE_BYTES,
        "cannot hold over 128 MiB in 16 adjacent rows",
        "Give it shorter texts");
    fullestPage = (int) Math.max(fullestPage, pageBytes);
  }

  /** Whether each of the table's rows has a whole number above that of the row before. */
  boolean serial(long rows) {
    return column.type().kind() == DataType.Kind.INTEGER
        && rising == rows
        && rows > SERIAL_ROWS
        && declared == null;
  }

  private void add(@Nullable Object value, Set<String> distinct) {
    if (value == null) {
      if (declared != null && declared.notNull()) {
        throw Violations.missingValue(column.name());
      }
      hasNull = true;
    } else if (value instanceof String text) {
      addText(text, distinct);
    } else {
      addOrdinal(Values.ordinal(value));
    }
  }

  private void addText(String text, Set<String> distinct) {
    try {
      longestText = Math.max(longestText, Utf8.encodedLength(text));
    } catch (IllegalArgumentException e) {
      require(false, "cannot hold half of a surrogate pair", "Give it valid Unicode");
    }
    if (!coded || outgrown) {
      return;
    }
    // Each text counts once, so that the limits do not show which rows an UPDATE matched.
    boolean counted = texts.contains(text) || unusedTexts.contains(text);
    distinct.add(text);
    if (counted) {
      return;
    }
    textCount++;
    textBytes += text.length();
    boolean tooMuch =
        textBytes > Limits.SEALED_BYTES / (lean ? LEAN_SHARE : 1)
            || textCount > 1 << (lean ? Lean.FILTER_BITS : Codings.MAX_TEXT_BITS);
    if (tooMuch && !lean) {
      throw Codings.tooMuchText(column);
    } else if (tooMuch) {
      outgrown = true;
      texts.clear();
      unusedTexts.clear();
      textBytes = 0;
    }
  }

  /** About what its distinct texts take, until they are uploaded. */
  long heapBytes() {
    return textBytes + (long) BYTES_PER_TEXT * (texts.size() + unusedTexts.size());
  }

  private void addOrdinal(BigDecimal ordinal) {
    DataType type = column.type();
    if (type.temporal()) {
      require(
          ordinal.toBigInteger().bitLength() < Long.SIZE - 1,
          "cannot hold a time so far from today",
          "Give it a nearer one");
      while (ordinal.longValue() % TIME_STEPS.get(timeStep) != 0) {
        timeStep++;
      }
    } else if (type.freeScale()) {
      int scale = ordinal.stripTrailingZeros().scale();
      require(
          Math.max(scale, ordinal.precision() - ordinal.scale()) <= DataType.MAX_PRECISION,
          "is encrypted, and cannot hold a value with over 38 digits before or after the point",
          "Round or scale it");
      places = Math.max(places, scale);
    } else if (type.kind() == DataType.Kind.DECIMAL) {
      require(
          digitsFit(ordinal, type),
          "cannot hold a value with so many digits",
          "Give it a smaller one",
          SqlState.NUMBER_OUT_OF_RANGE);
    }
    if (declared != null && declared.min() != null) {
      require(
          ordinal.compareTo(declared.min()) >= 0
              && ordinal.compareTo(requireNonNull(declared.max())) <= 0,
          "cannot hold a value outside its declared RANGE",
          "Give it one within the range");
    }
    rising += max == null || ordinal.compareTo(max) > 0 ? 1 : 0;
    min = min == null ? ordinal : min.min(ordinal);
    max = max == null ? ordinal : max.max(ordinal);
  }

  static boolean digitsFit(BigDecimal number, DataType type) {
    return number.signum() == 0 || number.precision() - number.scale() <= type.integerDigits();
  }

  /** The coarsest step that the values allow. */
  BigDecimal step() {
    return column.type().temporal()
        ? BigDecimal.valueOf(TIME_STEPS.get(timeStep))
        : BigDecimal.valueOf(1, column.type().freeScale() ? places : column.type().scale());
  }

  private void require(boolean condition, String problem, String remedy) {
    require(condition, problem, remedy, SqlState.CHECK_VIOLATION);
  }

  private void require(boolean condition, String problem, String remedy, SqlState state) {
    if (!condition) {
      throw new TacitException(
              ErrorCode.CONSTRAINT, "Column " + column.name() + " " + problem + ". " + remedy + ".")
          .as(state);
    }
  }
}
