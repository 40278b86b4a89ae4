package dev.tacit.planner.scan.column;

import dev.tacit.planner.scan.owner.Owner;
import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.table.Values;
import dev.tacit.sql.algebra.Expr.ColumnRef;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * A number for each row, as a sum of products of masks and codes. The service sums each product,
 * and the owner weighs those sums by coefficients, which hold the offsets and the constants.
 */
public record Polynomial(Map<Monomial, Function<Owner, BigDecimal>> terms) {
  public static final int MAX_TERMS = 1 << 14;
  public static final Polynomial ZERO = new Polynomial(Map.of());
  public static final Polynomial ONE = constant(owner -> BigDecimal.ONE);

  private static final BigDecimal DAY = BigDecimal.valueOf(Values.MICROS_PER_DAY);

  /** A mask on the rows of one source. */
  public record Mark(int source, RowValue value) {}

  /**
   * A product. A code is zero where its column is NULL.
   *
   * @param masks in order, each once
   * @param codes in order
   */
  public record Monomial(List<Mark> masks, List<ColumnRef> codes) {
    Monomial times(Monomial other) {
      return new Monomial(
          Stream.concat(masks.stream(), other.masks.stream())
              .distinct()
              .sorted(Comparator.comparingInt(Mark::source).thenComparingInt(mark -> mark.value.id))
              .toList(),
          Stream.concat(codes.stream(), other.codes.stream())
              .sorted(Comparator.comparingInt(ColumnRef::source).thenComparing(ColumnRef::name))
              .toList());
    }
  }

  public static Polynomial constant(Function<Owner, BigDecimal> value) {
    return new Polynomial(Map.of(new Monomial(List.of(), List.of()), value));
  }

  public static Polynomial mask(int source, RowValue value) {
    return value.isZero()
        ? ZERO
        : new Polynomial(
            Map.of(
                new Monomial(List.of(new Mark(source, value)), List.of()),
                owner -> BigDecimal.ONE));
  }

  static Polynomial code(ColumnRef column) {
    return new Polynomial(
        Map.of(new Monomial(List.of(), List.of(column)), owner -> BigDecimal.ONE));
  }

  /** A column's ordinal, and zero on the rows where {@code known} is. */
  public static Polynomial ordinal(ColumnRef column, Polynomial known) {
    return known
        .times(constant(owner -> new BigDecimal(owner.codebook(column).offset())))
        .plus(code(column))
        .times(constant(owner -> owner.codebook(column).step()));
  }

  /**
   * Whether it got too many terms to go on with. It is then no value, and nor is what is made of
   * it.
   */
  public boolean overflowed() {
    return terms.size() > MAX_TERMS;
  }

  public static Polynomial sum(Stream<Polynomial> parts) {
    Map<Monomial, Function<Owner, BigDecimal>> sum = new LinkedHashMap<>();
    parts
        .takeWhile(part -> sum.size() <= MAX_TERMS)
        .forEach(
            part -> part.terms.forEach((monomial, coefficient) -> add(sum, monomial, coefficient)));
    return new Polynomial(sum);
  }

  /** Those whose masks or codes it has. */
  public Stream<Integer> sources() {
    return terms.keySet().stream()
        .flatMap(
            term ->
                Stream.concat(
                    term.masks.stream().map(Mark::source),
                    term.codes.stream().map(ColumnRef::source)));
  }

  public Polynomial plus(Polynomial other) {
    return sum(Stream.of(this, other));
  }

  public Polynomial times(Polynomial other) {
    if (overflowed() || other.overflowed()) {
      return overflowed() ? this : other;
    }
    Map<Monomial, Function<Owner, BigDecimal>> product = new LinkedHashMap<>();
    terms.entrySet().stream()
        .takeWhile(term -> product.size() <= MAX_TERMS)
        .forEach(
            first ->
                other.terms.forEach(
                    (b, second) ->
                        add(
                            product,
                            first.getKey().times(b),
                            owner -> first.getValue().apply(owner).multiply(second.apply(owner)))));
    return new Polynomial(product);
  }

  public Polynomial map(UnaryOperator<BigDecimal> change) {
    Map<Monomial, Function<Owner, BigDecimal>> changed = new LinkedHashMap<>();
    terms.forEach((monomial, coefficient) -> changed.put(monomial, coefficient.andThen(change)));
    return new Polynomial(changed);
  }

  /** A date's ordinal, which counts microseconds, as days. */
  public Polynomial inDays() {
    return map(micros -> micros.divide(DAY, MathContext.UNLIMITED));
  }

  public static TacitException tooLarge() {
    return new TacitException(
        ErrorCode.LIMIT_EXCEEDED,
        "An aggregate expands to over "
            + MAX_TERMS
            + " encrypted sums. Use fewer factors, or store their product as a column.");
  }

  private static void add(
      Map<Monomial, Function<Owner, BigDecimal>> terms,
      Monomial monomial,
      Function<Owner, BigDecimal> coefficient) {
    terms.merge(
        monomial,
        coefficient,
        (first, second) -> owner -> first.apply(owner).add(second.apply(owner)));
  }
}
