package dev.tacit.planner.cube;

import dev.tacit.planner.PlannerOptions;
import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.plan.Domain;
import dev.tacit.protocol.plan.Limits;
import dev.tacit.protocol.table.DataType;
import dev.tacit.protocol.table.Values;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.security.SecureRandom;
import java.util.Arrays;
import java.util.Base64;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Chooses how a column's values are numbered. The client gets the domain, so it says no more than
 * it must.
 */
final class Domains {
  private static final SecureRandom RANDOM = new SecureRandom();

  private final PlannerOptions options;

  Domains(PlannerOptions options) {
    this.options = options;
  }

  /** For a column that is only tested for equality. */
  Coded unordered(Interned column) {
    if (!column.type().equals(DataType.TEXT)) {
      return ordered(column);
    }
    List<Object> values = present(column).toList();
    byte[] salt = new byte[16];
    RANDOM.nextBytes(salt);
    Domain.Hashed bare =
        new Domain.Hashed(
            Domain.Hashed.widthFor(values.size()),
            HexFormat.of().formatHex(salt),
            null,
            nullable(column));
    if ((long) values.size() * bare.width() * 4 / 3 > options.hashTableBytes()) {
      return coded(column, bare, bare::code);
    }
    List<Map.Entry<Object, byte[]>> hashes =
        values.stream()
            .map(value -> Map.entry(value, bare.hash(value)))
            .sorted(Map.Entry.comparingByValue(Arrays::compareUnsigned))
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

  /** For a column whose order or values the client needs. */
  Coded ordered(Interned column) {
    boolean text = column.type().equals(DataType.TEXT);
    if (!text) {
      Domain.Range range = range(column);
      int distinct = column.distinct().size();
      if (distinct > options.numberDictionarySize()
          || range.size().compareTo(BigInteger.valueOf(4L * distinct + 16)) <= 0) {
        return coded(column, range, value -> range.rank(value, false));
      }
    }
    List<Object> sorted = present(column).sorted(Values::compare).toList();
    List<String> entries =
        sorted.stream().map(value -> Values.text(text ? value : Values.ordinal(value))).toList();
    long bytes = entries.stream().mapToLong(entry -> entry.length() + 3).sum();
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

  /** The coarsest even spacing that has every value: whole days for midnight timestamps. */
  private static Domain.Range range(Interned column) {
    List<BigDecimal> ordinals = present(column).map(Values::ordinal).toList();
    BigDecimal min = ordinals.stream().min(Comparator.naturalOrder()).orElse(BigDecimal.ZERO);
    int scale = Math.max(0, ordinals.stream().mapToInt(BigDecimal::scale).max().orElse(0));
    BigInteger step = BigInteger.ZERO;
    BigInteger span = BigInteger.ZERO;
    for (BigDecimal ordinal : ordinals) {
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
    inOrder.forEach(value -> codes.put(value, BigInteger.valueOf(codes.size())));
    return coded(column, domain, codes::get);
  }

  private static Coded coded(
      Interned column, Domain domain, Function<Object, @Nullable BigInteger> code) {
    return new Coded(
        domain,
        column.cells(),
        column.distinct().stream().map(value -> value == null ? null : code.apply(value)).toList());
  }

  private static Stream<Object> present(Interned column) {
    return column.distinct().stream().filter(Objects::nonNull);
  }

  /** An empty column counts as nullable, so that no axis is empty. */
  private static boolean nullable(Interned column) {
    return column.distinct().isEmpty() || column.distinct().contains(null);
  }
}
