package dev.tacit.sdk.change;

import static java.util.Objects.requireNonNull;

import dev.tacit.protocol.circuit.Ring;
import dev.tacit.protocol.encrypted.ColumnShape;
import dev.tacit.protocol.encrypted.Lean;
import dev.tacit.protocol.encrypted.SealedShape;
import dev.tacit.protocol.encrypted.TableRings;
import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.plan.Limits;
import dev.tacit.protocol.table.Column;
import dev.tacit.protocol.table.DataType;
import dev.tacit.protocol.table.Declared;
import dev.tacit.protocol.table.Role;
import dev.tacit.protocol.table.Values;
import dev.tacit.sdk.vault.Coding;
import dev.tacit.sdk.vault.Dictionary;
import dev.tacit.sdk.vault.SealedCoding;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Chooses the codings of a table's columns, and keeps those that still hold every value. */
final class Codings {
  static final int MAX_TEXT_BITS = 22;

  private static final BigDecimal DAY = BigDecimal.valueOf(Values.MICROS_PER_DAY);

  private Codings() {}

  /** The roles that suit a type. */
  static List<Role> suitable(DataType type) {
    return type.numeric() ? List.of(Role.FILTER, Role.SUM) : List.of(Role.FILTER);
  }

  /**
   * The coding of a column that has no rows yet. Without roles it is lean, unless a domain or the
   * word layout shows that it is to be compared.
   */
  static Coding blank(
      Column column,
      @Nullable Collection<Role> roles,
      @Nullable String domain,
      SealedCoding.@Nullable Declared declared,
      Ring ring) {
    DataType type = column.type();
    ColumnShape shape =
        new ColumnShape(column, 1, List.of(), domain)
            .withLayout(TableRings.layout(ring))
            .withPlanes(
                roles != null ? roles : suitable(type),
                roles == null && domain == null && !ring.forWords() ? Lean.PLAIN : null);
    return new Coding(
        shape,
        type.equals(DataType.BOOLEAN)
            ? new SealedCoding(
                BigDecimal.ONE, BigInteger.ZERO, BigInteger.ZERO, BigInteger.TWO, declared)
            : new SealedCoding(
                type.temporal() ? DAY : BigDecimal.ONE,
                BigInteger.ZERO,
                BigInteger.ZERO,
                BigInteger.ZERO,
                declared),
        shape.coded() ? Dictionary.EMPTY : null);
  }

  /**
   * Codings for the old values and the new.
   *
   * @param old a text column without its dictionary keeps its codes
   * @param domains the longest dictionary that any table has for each shared domain
   * @param rows the table's afterwards
   */
  static List<Coding> grow(
      List<Coding> old, List<ValueProfile> added, Map<String, Dictionary> domains, long rows) {
    old.forEach(coding -> check(coding.shape(), old));
    Map<String, List<Integer>> grids =
        IntStream.range(0, old.size())
            .boxed()
            .collect(Collectors.groupingBy(i -> old.get(i).shape().grid()));
    List<Coding> grown = new ArrayList<>(old);
    for (List<Integer> all : grids.values()) {
      List<Integer> grid =
          all.stream()
              .filter(
                  i ->
                      !old.get(i).shape().text()
                          || (old.get(i).dictionary() != null && !added.get(i).outgrown))
              .toList();
      if (grid.isEmpty()) {
        continue;
      }
      Coding first = old.get(grid.get(0));
      if (!first.shape().text()) {
        BigDecimal step =
            grid.stream()
                .flatMap(
                    i ->
                        Stream.of(old.get(i).step(), added.get(i).step(), declaredStep(old.get(i))))
                .min(Comparator.naturalOrder())
                .orElseThrow();
        grid.forEach(i -> grown.set(i, numbers(old.get(i), added.get(i), step)));
      } else {
        Dictionary dictionary =
            extend(
                first.shape().domain() == null
                    ? requireNonNull(first.dictionary())
                    : domains.getOrDefault(first.shape().domain(), Dictionary.EMPTY),
                grid.stream()
                    .flatMap(
                        i ->
                            Stream.concat(
                                requireNonNull(old.get(i).dictionary()).values().stream(),
                                added.get(i).texts.stream())),
                first.shape().ordered());
        grid.forEach(i -> grown.set(i, text(old.get(i), added.get(i), dictionary)));
      }
    }
    for (int i = 0; i < old.size(); i++) {
      Coding coding = grown.get(i);
      if (coding.shape().text()) {
        grown.set(i, widened(coding, added.get(i), rows));
      } else if (coding.shape().lean() != null) {
        grown.set(i, LeanPlanes.of(old.get(i), coding, added.get(i).serial(rows)));
      }
    }
    return grown;
  }

  /** Text has codes only for its planes, and a lean column loses both once it has too many. */
  private static Coding widened(Coding coding, ValueProfile added, long rows) {
    ColumnShape shape =
        shape(coding, added, coding.shape().bits())
            .withSealed(TextWidths.grow(coding.shape().sealed(), added, rows));
    if (shape.lean() != null && (added.outgrown || shape.bits() > Lean.FILTER_BITS)) {
      shape = shape.withPlanes(List.of(), Lean.PLAIN);
    }
    return shape.coded()
        ? coding.withShape(shape)
        : new Coding(
            shape.withBits(0).withSealed(shape.sealed().withDictionaryBytes(0)),
            new SealedCoding(
                BigDecimal.ONE,
                BigInteger.ZERO,
                BigInteger.ZERO,
                BigInteger.ZERO,
                coding.sealedPart().declared()),
            null);
  }

  /** A precision that follows the values would show the service how large they are. */
  static DataType publicType(DataType type) {
    if (type.freeScale() || type.scale() > DataType.MAX_PRECISION) {
      return type.floating() ? DataType.DOUBLE.like(type) : DataType.NUMERIC;
    }
    return type.kind() == DataType.Kind.INTEGER
        ? type.is(Declared.SMALLINT)
            ? DataType.SMALLINT
            : type.is(Declared.INTEGER) ? DataType.INTEGER : DataType.BIGINT
        : type.numeric() ? DataType.decimal(DataType.MAX_PRECISION, type.scale()) : type;
  }

  static TacitException tooMuchText(Column column) {
    return new TacitException(
        ErrorCode.LIMIT_EXCEEDED,
        "Column "
            + column.name()
            + " has over "
            + (1 << MAX_TEXT_BITS)
            + " distinct values, or over "
            + (Limits.SEALED_BYTES >> 20)
            + " MiB of them, which is too many for planes. Give it no role.");
  }

  private static void check(ColumnShape shape, List<Coding> all) {
    DataType type = shape.column().type();
    String problem =
        shape.roles().contains(Role.SUM) && !type.numeric()
            ? "is " + type + ", and only a number can have the SUM role. Leave that role out."
            : shape.roles().contains(Role.SEARCH) && !shape.text()
                ? "is " + type + ", and only text can have the SEARCH role. FILTER gives it ranges."
                : all.stream()
                        .anyMatch(
                            other ->
                                other.shape().grid().equals(shape.grid())
                                    && !other.shape().column().type().sameFamily(type))
                    ? "shares a domain with a column that it cannot be compared with. Give it"
                        + " another domain."
                    : null;
    if (problem != null) {
      throw new TacitException(ErrorCode.BAD_REQUEST, "Column " + shape.name() + " " + problem);
    }
  }

  /** A declared range of timestamps fixes the width, so it must allow for every microsecond. */
  private static BigDecimal declaredStep(Coding coding) {
    SealedCoding.Declared declared = coding.sealedPart().declared();
    return declared != null
            && declared.min() != null
            && coding.shape().column().type().temporal()
            && !coding.shape().column().type().equals(DataType.DATE)
        ? BigDecimal.ONE
        : coding.step();
  }

  /** New values follow the old, whose codes then stay; but sorted text is sorted again. */
  private static Dictionary extend(Dictionary base, Stream<String> values, boolean sorted) {
    Stream<String> all =
        Stream.concat(
            base.values().stream(),
            values.filter(value -> base.code(value) == null).distinct().sorted(Values::compare));
    return new Dictionary((sorted ? all.sorted(Values::compare) : all).toList());
  }

  private static Coding text(Coding old, ValueProfile added, Dictionary dictionary) {
    BigInteger size = BigInteger.valueOf(dictionary.values().size());
    List<String> unused =
        added.unusedTexts.stream().filter(text -> dictionary.code(text) == null).toList();
    long possible = (long) dictionary.values().size() + unused.size();
    int bits =
        Math.max(Math.max(1, old.shape().bits()), BigInteger.valueOf(possible - 1).bitLength());
    SealedShape sealed = old.shape().sealed();
    long room = Math.max(sealed.dictionaryBytes(), dictionary.paddedBytes(bits, unused));
    if (bits > MAX_TEXT_BITS || room > Limits.SEALED_BYTES) {
      throw tooMuchText(old.shape().column());
    }
    return new Coding(
        shape(old, added, bits).withSealed(sealed.withDictionaryBytes(room)),
        new SealedCoding(
            BigDecimal.ONE, BigInteger.ZERO, BigInteger.ZERO, size, old.sealedPart().declared()),
        dictionary);
  }

  private static Coding numbers(Coding old, ValueProfile added, BigDecimal step) {
    SealedCoding sealedPart = old.sealedPart();
    List<BigInteger> ends =
        Stream.concat(old.extremes(), Stream.of(added.min, added.max).filter(Objects::nonNull))
            .map(ordinal -> Coding.steps(ordinal, step))
            .sorted()
            .toList();
    BigInteger low = ends.isEmpty() ? old.offset() : ends.get(0);
    BigInteger high = ends.isEmpty() ? old.offset() : ends.get(ends.size() - 1);
    Window window = window(old, step, low, high, ends.isEmpty());
    boolean lean = old.shape().lean() != null;
    if (window.bits()
        > (lean || old.shape().planes() == 0 ? ColumnShape.MAX_CODE_BITS : ColumnShape.MAX_BITS)) {
      throw new TacitException(
          ErrorCode.LIMIT_EXCEEDED,
          "Column "
              + old.shape().name()
              + " would need over "
              + ColumnShape.MAX_BITS
              + (old.shape().column().type().freeScale()
                  ? " bits, from its largest value down to its last decimal place. Round the"
                      + " values, or give the column no role."
                  : " bits in its domain. Give it a domain of its own."));
    }
    BigInteger first = ends.isEmpty() ? BigInteger.ZERO : low.subtract(window.offset());
    BigInteger end =
        ends.isEmpty() ? BigInteger.ZERO : high.subtract(window.offset()).add(BigInteger.ONE);
    return new Coding(
        shape(old, added, window.bits()),
        new SealedCoding(step, window.offset(), first, end, sealedPart.declared()),
        null);
  }

  /** It is never narrower than the old one. */
  private static Window window(
      Coding old, BigDecimal step, BigInteger low, BigInteger high, boolean empty) {
    SealedCoding sealedPart = old.sealedPart();
    SealedCoding.Declared declared = sealedPart.declared();
    boolean lean = old.shape().lean() != null;
    int least = old.shape().bits();
    if (declared != null && declared.min() != null) {
      BigInteger min = Coding.steps(declared.min(), step);
      BigInteger max = Coding.steps(requireNonNull(declared.max()), step);
      return lean ? Window.tight(min, max, least) : Window.over(min, max, least);
    }
    Window present = new Window(old.offset(), least);
    if (empty
        || (!sealedPart.empty()
            && step.compareTo(old.step()) == 0
            && present.holds(low, high)
            && (lean || present.aligned()))) {
      return present;
    }
    // A range that has been outgrown once doubles, so that steady growth re-encodes it seldom.
    BigInteger slack =
        high.subtract(low).add(BigInteger.ONE).shiftRight(sealedPart.empty() ? 2 : 0);
    Window tight = Window.tight(low, high, least);
    return lean && tight.bits() <= Lean.FILTER_BITS
        ? tight
        : Window.around(low, high, slack, least);
  }

  private static ColumnShape shape(Coding old, ValueProfile added, int bits) {
    Column column = old.shape().column();
    return old.shape()
        .withBits(bits)
        .withColumn(new Column(column.name(), column.type(), column.nullable() || added.hasNull));
  }
}
