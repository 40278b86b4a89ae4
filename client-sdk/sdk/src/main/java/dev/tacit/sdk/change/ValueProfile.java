package dev.tacit.sdk.change;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.plan.Limits;
import dev.tacit.protocol.table.Column;
import dev.tacit.protocol.table.DataType;
import dev.tacit.protocol.table.Values;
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

  final Set<String> texts = new HashSet<>();
  boolean hasNull;
  @Nullable BigDecimal min;
  @Nullable BigDecimal max;

  private final Column column;
  private final SealedCoding.@Nullable Declared declared;
  private int timeStep;
  private int places;
  private long textBytes;

  ValueProfile(Coding coding) {
    this.column = coding.shape().column();
    this.declared = coding.sealedPart().declared();
  }

  void add(@Nullable Object value) {
    if (value == null) {
      require(declared == null || !declared.notNull(), "is NOT NULL", "Give it a value");
      hasNull = true;
    } else if (value instanceof String text) {
      if (!texts.contains(text)) {
        require(
            UTF_8.newEncoder().canEncode(text),
            "cannot hold half of a surrogate pair",
            "Give it valid Unicode");
        texts.add(text);
        textBytes += text.length();
        if (textBytes > Limits.SEALED_BYTES || texts.size() > 1 << Codings.MAX_TEXT_BITS) {
          throw Codings.tooMuchText(column);
        }
      }
    } else {
      addOrdinal(Values.ordinal(value));
    }
  }

  /** About what its distinct texts take, until they are uploaded. */
  long heapBytes() {
    return textBytes + (long) BYTES_PER_TEXT * texts.size();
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
          "Give it a smaller one");
    }
    if (declared != null && declared.min() != null) {
      require(
          ordinal.compareTo(declared.min()) >= 0
              && ordinal.compareTo(requireNonNull(declared.max())) <= 0,
          "cannot hold a value outside its declared RANGE",
          "Give it one within the range");
    }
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
    if (!condition) {
      throw new TacitException(
          ErrorCode.CONSTRAINT, "Column " + column.name() + " " + problem + ". " + remedy + ".");
    }
  }
}
