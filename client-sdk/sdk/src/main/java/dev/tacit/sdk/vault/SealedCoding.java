package dev.tacit.sdk.vault;

import java.math.BigDecimal;
import java.math.BigInteger;
import org.jspecify.annotations.Nullable;

/**
 * The sealed part of a column's definition. A value that is not text has the ordinal (offset +
 * code) times step.
 *
 * @param first with {@code end}, the codes that have been stored
 * @param firstYear where a calendar's years start, if it has one
 */
public record SealedCoding(
    BigDecimal step,
    BigInteger offset,
    BigInteger first,
    BigInteger end,
    @Nullable Declared declared,
    @Nullable Integer firstYear) {
  public SealedCoding(
      BigDecimal step,
      BigInteger offset,
      BigInteger first,
      BigInteger end,
      @Nullable Declared declared) {
    this(step, offset, first, end, declared, null);
  }

  public SealedCoding withFirstYear(@Nullable Integer year) {
    return new SealedCoding(step, offset, first, end, declared, year);
  }

  /**
   * What CREATE TABLE demands of a column. The bounds are ordinals, and both or neither are null.
   */
  public record Declared(boolean notNull, @Nullable BigDecimal min, @Nullable BigDecimal max) {
    @Override
    public String toString() {
      return "Declared[redacted]";
    }
  }

  public boolean empty() {
    return first.equals(end);
  }

  @Override
  public String toString() {
    return "SealedCoding[redacted]";
  }
}
