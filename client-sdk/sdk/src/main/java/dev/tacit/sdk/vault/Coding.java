package dev.tacit.sdk.vault;

import static java.util.Objects.requireNonNull;

import dev.tacit.planner.scan.owner.Codebook;
import dev.tacit.protocol.encrypted.CalendarShape;
import dev.tacit.protocol.encrypted.ColumnShape;
import dev.tacit.protocol.table.DataType;
import dev.tacit.protocol.table.Declared;
import dev.tacit.protocol.table.Values;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How a column's values become codes.
 *
 * @param dictionary for text with planes; null too if the statement has no need of it
 */
public record Coding(ColumnShape shape, SealedCoding sealedPart, @Nullable Dictionary dictionary)
    implements Codebook {
  @Override
  public BigInteger first() {
    return sealedPart.first();
  }

  @Override
  public BigInteger end() {
    return sealedPart.end();
  }

  @Override
  public BigInteger offset() {
    return sealedPart.offset();
  }

  @Override
  public BigDecimal step() {
    return sealedPart.step();
  }

  /**
   * A shared domain can have a finer step than the type; a code between two values gives the lower.
   */
  @Override
  public Object value(BigInteger code) {
    if (shape.text()) {
      return requireNonNull(dictionary).values().get(code.intValueExact());
    }
    DataType type = shape.column().type();
    if (type.is(Declared.NUMERIC)) {
      return Values.shortest(ordinal(code));
    }
    return type.floating()
        ? ordinal(code)
        : Values.fromOrdinal(ordinal(code).setScale(type.scale(), RoundingMode.FLOOR), type);
  }

  /** Null for a code outside those stored: NULL's, or that of a row which never had a value. */
  @Nullable Object storedValue(BigInteger code) {
    return code.compareTo(first()) >= 0 && code.compareTo(end()) < 0 ? value(code) : null;
  }

  /** What the codes of its planes mean, from that field of a calendar up. */
  public Codebook calendar(CalendarShape.Unit unit) {
    return new CalendarCoding(this, unit);
  }

  /** The years in UTC of its least and its greatest time; none if it has no values. */
  public List<Integer> years() {
    return extremes().map(ordinal -> CalendarCoding.clock(ordinal).getYear()).toList();
  }

  public BigDecimal ordinal(BigInteger code) {
    return new BigDecimal(offset().add(code)).multiply(step());
  }

  /** The least and the greatest ordinal stored; none if the column has no values. */
  public Stream<BigDecimal> extremes() {
    return sealedPart.empty()
        ? Stream.of()
        : Stream.of(first(), end().subtract(BigInteger.ONE)).map(this::ordinal);
  }

  @Override
  public @Nullable BigInteger code(Object value) {
    if (shape.text()) {
      Integer code = requireNonNull(dictionary).code((String) value);
      return code == null ? null : BigInteger.valueOf(code);
    }
    BigDecimal ordinal = Values.ordinal(value);
    BigInteger steps = steps(ordinal, step());
    BigInteger code = steps.subtract(offset());
    return code.compareTo(first()) >= 0
            && code.compareTo(end()) < 0
            && new BigDecimal(steps).multiply(step()).compareTo(ordinal) == 0
        ? code
        : null;
  }

  public static BigInteger steps(BigDecimal ordinal, BigDecimal step) {
    return ordinal.divide(step, 0, RoundingMode.FLOOR).toBigInteger();
  }

  /** Whether the pages of cells made under the other are right under this one. */
  public boolean keepsCellsOf(Coding old) {
    return shape.text()
        ? shape.sealed().textBytes() == old.shape.sealed().textBytes()
        : countsAs(old);
  }

  /** The same for its index. */
  public boolean keepsIndexOf(Coding old) {
    return shape.text() ? shape.sealed().longest() == old.shape.sealed().longest() : countsAs(old);
  }

  private boolean countsAs(Coding old) {
    return shape.bits() == old.shape.bits()
        && shape.column().nullable() == old.shape.column().nullable()
        && step().compareTo(old.step()) == 0
        && offset().equals(old.offset());
  }

  /** The same for its planes. */
  public boolean keepsPlanesOf(Coding old) {
    return countsAs(old)
        && shape.words().equals(old.shape.words())
        && shape.digits().equals(old.shape.digits())
        && shape.limbs().equals(old.shape.limbs())
        && Objects.equals(shape.lean(), old.shape.lean())
        && Objects.equals(sealedPart.firstYear(), old.sealedPart.firstYear())
        && (dictionary == null
            || (old.dictionary != null && keepsCodesOf(dictionary, old.dictionary)));
  }

  /**
   * Sorted text is written again for any new value, so the service cannot tell one that sorts last.
   */
  private boolean keepsCodesOf(Dictionary current, Dictionary old) {
    return shape.ordered() ? current.values().equals(old.values()) : current.continues(old);
  }

  public Coding withShape(ColumnShape changed) {
    return new Coding(changed, sealedPart, dictionary);
  }
}
