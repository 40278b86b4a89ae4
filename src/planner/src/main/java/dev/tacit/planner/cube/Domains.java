package dev.tacit.planner.cube;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.limit.Deadline;
import dev.tacit.protocol.plan.Atom;
import dev.tacit.protocol.plan.Domain;
import dev.tacit.protocol.plan.Limits;
import dev.tacit.protocol.table.DataType;
import dev.tacit.protocol.table.Values;
import dev.tacit.sql.algebra.Builtin;
import dev.tacit.sql.algebra.Expr;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.LongUnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Chooses how a column's values are numbered. The client gets the domain, so it says no more than
 * it must.
 */
public final class Domains {
  private final PlannerOptions options;

  public Domains(PlannerOptions options) {
    this.options = options;
  }

  /** For a dimension, by what its secrets need and its table's policy allows. */
  Coded compared(CubeQuery query, int dimension, Interned column) {
    List<Atom> atoms = query.condition().atomsOn(dimension).toList();
    Optional<String> unpublished = query.unpublished(dimension);
    Expr value = query.dimensions().get(dimension);
    if (column.type().heldAsText() && atoms.stream().allMatch(atom -> atom.comparison().list())) {
      return hashed(column, unpublished.isPresent() ? -1 : options.hashTableBytes());
    }
    if (unpublished.isPresent()) {
      return (value.is(Builtin.TUPLE) ? Optional.<Coded>empty() : ofType(column))
          .orElseThrow(() -> Guard.needsValues(unpublished.get()));
    }
    if (!value.is(Builtin.TUPLE)) {
      return ordered(column);
    }
    // With another secret condition to narrow the rows, the client can apply a wide test itself.
    boolean narrowed =
        value.args().size() > 1
            && query.condition().atoms().anyMatch(atom -> atom.dimension() != dimension);
    return tuples(
        column, value.args(), narrowed ? Limits.NARROWED_TEST_POINTS : Limits.TEST_POINTS);
  }

  /**
   * The product of the columns' domains, which does not show which combinations exist. Each has
   * just its column's values, since a test could fail on another.
   */
  private Coded tuples(Interned tuples, List<Expr> operands, int limit) {
    List<Domain.Ordered> parts = new ArrayList<>();
    for (Expr operand : operands) {
      Interned part = new Interned(operand.type());
      tuples
          .distinct()
          .forEach(tuple -> part.append(((List<?>) requireNonNull(tuple)).get(parts.size())));
      parts.add((Domain.Ordered) ordered(part, Integer.MAX_VALUE, distinct -> distinct).domain());
    }
    Domain.Product product = product(parts, limit);
    return coded(tuples, product, product::code);
  }

  public static Domain.Product product(List<Domain.Ordered> parts, int limit) {
    Domain.Product product = new Domain.Product(parts);
    if (product.size().compareTo(BigInteger.valueOf(limit)) > 0) {
      throw new TacitException(
          ErrorCode.LIMIT_EXCEEDED,
          "A secret condition reads "
              + product.size()
              + " combinations of values, and the limit is "
              + limit
              + ". Put its constants alone on one side of a comparison, or make them PUBLIC(...).");
    }
    return product;
  }

  private static Optional<Coded> ofType(Interned column) {
    return ofType(column.type())
        .filter(range -> present(column).allMatch(value -> range.code(value) != null))
        .map(range -> coded(column, range, range::code));
  }

  /** Every value that a type allows, which says nothing of those that a column has. */
  public static Optional<Domain.Range> ofType(DataType type) {
    if (type.heldAsText() || type.precision() > DataType.MAX_PRECISION) {
      return Optional.empty();
    }
    BigDecimal step =
        type.equals(DataType.DATE)
            ? BigDecimal.valueOf(Values.MICROS_PER_DAY)
            : BigDecimal.ONE.movePointLeft(type.scale());
    BigDecimal greatest =
        type.temporal()
            ? Values.ordinal(LocalDate.of(10_000, 1, 1))
            : BigDecimal.ONE.movePointRight(type.integerDigits());
    BigDecimal least =
        type.temporal()
            ? Values.ordinal(LocalDate.of(0, 1, 1))
            : type.numeric() ? greatest.negate() : BigDecimal.ZERO;
    return Optional.of(
        new Domain.Range(
            type,
            least,
            step,
            greatest.subtract(least).divideToIntegralValue(step).toBigInteger().add(BigInteger.ONE),
            true));
  }

  /** For any text that is only tested for equality, of up to so many distinct values. */
  public Domain.Hashed hashes(int values, boolean nullable) {
    byte[] salt = new byte[16];
    options.random().nextBytes(salt);
    return new Domain.Hashed(
        Domain.Hashed.widthFor(values), HexFormat.of().formatHex(salt), null, nullable);
  }

  /**
   * Of those values. With {@code exactly} it has no others, and otherwise it may be their range.
   */
  public Domain.Ordered of(DataType type, Collection<@Nullable Object> values, boolean exactly) {
    Interned column = new Interned(type);
    values.forEach(column::append);
    return (Domain.Ordered) (exactly ? exact(column, Integer.MAX_VALUE) : ordered(column)).domain();
  }

  /** For text that is only tested for equality. A table of up to that size goes into the plan. */
  private Coded hashed(Interned column, long tableBytes) {
    List<Object> values = present(column).toList();
    Domain.Hashed bare = hashes(values.size(), nullable(column));
    if ((long) values.size() * bare.width() * 4 / 3 > tableBytes) {
      return coded(column, bare, bare::code);
    }
    List<Map.Entry<Object, byte[]>> hashes =
        values.stream()
            .map(value -> Map.entry(value, bare.hash(value)))
            .sorted(Map.Entry.comparingByValue(Deadline.<byte[]>checking(Arrays::compareUnsigned)))
            .toList();
    String table =
        hashes.stream()
            .map(entry -> Base64.getEncoder().encodeToString(entry.getValue()))
            .collect(Collectors.joining());
    return listed(
        column,
        new Domain.Hashed(bare.width(), bare.salt(), table, bare.nullable()),
        hashes.stream().map(Map.Entry::getKey).toList());
  }

  /** For an owner's cube: just the column's values, unless it has more numbers than that. */
  static Coded exact(Interned column, int listed) {
    return ordered(column, listed, distinct -> distinct);
  }

  /** For a column whose order or values the client needs. */
  Coded ordered(Interned column) {
    return ordered(column, options.numberDictionarySize(), distinct -> 4 * distinct + 16);
  }

  /**
   * Lists up to {@code listed} numbers, if their range is longer than {@code longest} of their
   * count.
   */
  private static Coded ordered(Interned column, int listed, LongUnaryOperator longest) {
    boolean text = column.type().heldAsText();
    if (!text) {
      Domain.Ordered range = narrowest(range(column));
      long distinct = present(column).count();
      if (distinct > listed
          || range.size().compareTo(BigInteger.valueOf(longest.applyAsLong(distinct))) <= 0) {
        return coded(column, range, value -> range.rank(value, false));
      }
    }
    List<Object> sorted = present(column).sorted(Deadline.checking(Values::compare)).toList();
    List<String> entries =
        sorted.stream().map(value -> Values.text(text ? value : Values.ordinal(value))).toList();
    long bytes = bytes(entries);
    if (bytes > Limits.DICTIONARY_BYTES) {
      throw new TacitException(
          ErrorCode.LIMIT_EXCEEDED,
          "LIKE, ranges, GROUP BY, MIN and MAX on text need the column's distinct values, which"
              + " take "
              + bytes / 1_000_000
              + " MB here; the limit is "
              + Limits.DICTIONARY_BYTES / 1_000_000
              + " MB. Use = or IN, a SUBSTRING of the column, or a PUBLIC(...) pattern.");
    }
    return listed(column, new Domain.Dictionary(column.type(), entries, nullable(column)), sorted);
  }

  private static long bytes(List<String> entries) {
    return entries.stream().mapToLong(entry -> entry.getBytes(UTF_8).length + 3).sum();
  }

  /** Refuses the domains of a plan that would be too large to send. */
  public static void requireSendable(Stream<Domain> domains) {
    long bytes =
        domains
            .flatMap(
                domain ->
                    domain instanceof Domain.Product product
                        ? product.parts().stream()
                        : Stream.of(domain))
            .mapToLong(
                domain -> domain instanceof Domain.Dictionary listed ? bytes(listed.values()) : 0)
            .sum();
    if (bytes > Limits.PLAN_DICTIONARY_BYTES) {
      throw new TacitException(
          ErrorCode.LIMIT_EXCEEDED,
          "The query's rounds need "
              + bytes / 1_000_000
              + " MB of its columns' distinct values in all, and the limit is "
              + Limits.PLAN_DICTIONARY_BYTES / 1_000_000
              + " MB. Use = or IN, a SUBSTRING of the column, or a PUBLIC(...) pattern.");
    }
  }

  /** Doubles never need more than their own 64 bits. */
  private static Domain.Ordered narrowest(Domain.Range range) {
    if (!range.type().floating() || range.size().bitLength() <= Long.SIZE) {
      return range;
    }
    BigDecimal greatest = (BigDecimal) range.value(range.size().subtract(BigInteger.ONE));
    return Domain.Floats.between(
        range.min().doubleValue(), greatest.doubleValue(), range.nullable());
  }

  /** The coarsest even spacing that has every value: whole days for midnight timestamps. */
  private static Domain.Range range(Interned column) {
    List<BigDecimal> ordinals = present(column).map(Values::ordinal).toList();
    BigDecimal min = ordinals.stream().min(Comparator.naturalOrder()).orElse(BigDecimal.ZERO);
    int scale = Math.max(0, ordinals.stream().mapToInt(BigDecimal::scale).max().orElse(0));
    BigInteger step = BigInteger.ZERO;
    BigInteger span = BigInteger.ZERO;
    for (BigDecimal ordinal : ordinals) {
      Deadline.check();
      BigInteger offset = ordinal.subtract(min).movePointRight(scale).toBigIntegerExact();
      step = step.equals(BigInteger.ONE) ? step : step.gcd(offset);
      span = span.max(offset);
    }
    step = step.max(BigInteger.ONE);
    return new Domain.Range(
        column.type(),
        min,
        new BigDecimal(step, scale),
        span.divide(step).add(BigInteger.ONE),
        nullable(column));
  }

  private static Coded listed(Interned column, Domain domain, List<Object> inOrder) {
    Map<Object, BigInteger> codes = new HashMap<>();
    for (Object value : inOrder) {
      Deadline.check(codes.size());
      codes.put(value, BigInteger.valueOf(codes.size()));
    }
    return coded(column, domain, codes::get);
  }

  private static Coded coded(
      Interned column, Domain domain, Function<Object, @Nullable BigInteger> code) {
    return new Coded(
        domain,
        column.cells(),
        values(column).map(value -> value == null ? null : code.apply(value)).toList());
  }

  private static Stream<Object> present(Interned column) {
    return values(column).filter(Objects::nonNull);
  }

  private static Stream<@Nullable Object> values(Interned column) {
    return column.distinct().stream().peek(value -> Deadline.check());
  }

  /** An empty column counts as nullable, so that no axis is empty. */
  private static boolean nullable(Interned column) {
    return column.distinct().isEmpty() || column.distinct().contains(null);
  }
}
