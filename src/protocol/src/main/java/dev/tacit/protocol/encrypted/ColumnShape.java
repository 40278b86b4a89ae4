package dev.tacit.protocol.encrypted;

import dev.tacit.protocol.table.Column;
import dev.tacit.protocol.table.DataType;
import dev.tacit.protocol.table.Role;
import dev.tacit.protocol.table.TableLayout;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.function.IntToLongFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * All that the service learns about an encrypted column. A value is stored as a code of {@code
 * bits} bits. A chunk holds these planes in turn, all zero for NULL:
 *
 * <ol>
 *   <li>if it is nullable, 1 where there is a value;
 *   <li>the code in words, from the lowest, to give values back;
 *   <li>to filter in the digit layout, for each digit from the lowest and each v from 1, 1 where
 *       the digit is at least v;
 *   <li>to sum, the code in limbs, unless its one word is narrow enough to serve.
 * </ol>
 *
 * @param domain the name that it shares with the columns it is compared or joined with
 */
public record ColumnShape(
    Column column, int bits, List<Role> roles, @Nullable String domain, TableLayout layout) {
  /** In the word layout, where two words must differ by at most half the modulus. */
  public static final int COMPARED_WORD_BITS = 15;

  /** In the word layout, the service can work out a mask for each code of a column this narrow. */
  public static final int NARROW_WORD_BITS = 8;

  public static final int MAX_BITS = 140;
  public static final int WORD_BITS = 24;
  public static final int DIGIT_BITS = 3;

  /** Text of this many bits takes any condition without the SEARCH role. */
  public static final int SMALL_TEXT_BITS = 10;

  /** Marks the rows that exist: neither padding nor deleted. It follows a table's own columns. */
  public static final ColumnShape LIVE =
      new ColumnShape(new Column("live rows", DataType.BOOLEAN, false), 1, List.of(), null);

  private static final int LIMB_BITS = 8;

  public ColumnShape {
    layout = Objects.requireNonNullElse(layout, TableLayout.DIGITS);
  }

  public ColumnShape(Column column, int bits, List<Role> roles, @Nullable String domain) {
    this(column, bits, roles, domain, TableLayout.DIGITS);
  }

  /** Some adjacent bits of a code, and the first plane that holds them. */
  public record Slice(int shift, int bits, int plane) {
    public int radix() {
      return 1 << bits;
    }

    public int of(BigInteger code) {
      return code.shiftRight(shift).intValue() & (radix() - 1);
    }
  }

  public String name() {
    return column.name();
  }

  public boolean inWords() {
    return layout == TableLayout.WORD;
  }

  /** Words serve conditions as they are, so they need no role for that. */
  public boolean filters() {
    return inWords() || roles.contains(Role.FILTER) || roles.contains(Role.SEARCH);
  }

  public boolean text() {
    return column.type().kind() == DataType.Kind.TEXT;
  }

  /**
   * Whether codes keep the order of their values. A domain's codes never change, so they cannot.
   */
  public boolean ordered() {
    return !text() || (roles.contains(Role.SEARCH) && domain == null);
  }

  /** Whether a scan can tell each of its codes from the others, as GROUP BY must. */
  public boolean enumerable() {
    return inWords() ? bits <= NARROW_WORD_BITS : filters();
  }

  /** Whether it may meet an arbitrary function of its values. */
  public boolean searchable() {
    return !text()
        || (inWords() ? enumerable() : roles.contains(Role.SEARCH) || bits <= SMALL_TEXT_BITS);
  }

  /** Columns of one table and grid count in the same step, so their digits can be compared. */
  public String grid() {
    DataType type = column.type();
    return domain != null
        ? "domain " + domain
        : text() || type.freeScale()
            ? "column " + name()
            : type.numeric() ? "scale " + type.scale() : type.carrier().toString();
  }

  /**
   * The bits below the top digit, which may have one more than the others. Offsets leave them zero.
   */
  public static int lowBits(int bits) {
    return Math.max(0, bits - 2) / DIGIT_BITS * DIGIT_BITS;
  }

  public List<Slice> words() {
    return slices(inWords() ? COMPARED_WORD_BITS : WORD_BITS, column.nullable() ? 1 : 0);
  }

  /** The planes that give the values back, which come first. */
  public int readablePlanes() {
    return (column.nullable() ? 1 : 0) + words().size();
  }

  /** The code that a row's readable planes give, or null for NULL. */
  public @Nullable BigInteger code(IntToLongFunction plane) {
    BigInteger code = BigInteger.ZERO;
    for (Slice word : words()) {
      code = code.or(BigInteger.valueOf(plane.applyAsLong(word.plane())).shiftLeft(word.shift()));
    }
    return column.nullable() && plane.applyAsLong(0) == 0 ? null : code;
  }

  public List<Slice> digits() {
    List<Slice> digits = new ArrayList<>();
    for (int shift = 0, plane = readablePlanes();
        !inWords() && filters() && shift <= lowBits(bits);
        shift += DIGIT_BITS) {
      digits.add(new Slice(shift, shift < lowBits(bits) ? DIGIT_BITS : bits - shift, plane));
      plane += (1 << DIGIT_BITS) - 1;
    }
    return digits;
  }

  public List<Slice> limbs() {
    return !roles.contains(Role.SUM)
        ? List.of()
        : bits <= LIMB_BITS ? words() : slices(LIMB_BITS, readablePlanes() + digitPlanes());
  }

  public int digitPlanes() {
    return digits().stream().mapToInt(digit -> digit.radix() - 1).sum();
  }

  public int planes() {
    return readablePlanes() + digitPlanes() + (bits <= LIMB_BITS ? 0 : limbs().size());
  }

  /** What a plane's header says of its place and encoding, so that a misplaced one is refused. */
  public long tag(int chunk, int columnIndex, int plane) {
    return (long) chunk << 32 | (long) columnIndex << 20 | (long) bits << 12 | plane;
  }

  public ColumnShape withRoles(Collection<Role> newRoles) {
    return new ColumnShape(
        column, bits, newRoles.stream().distinct().sorted().toList(), domain, layout);
  }

  public ColumnShape withLayout(TableLayout changed) {
    return new ColumnShape(column, bits, roles, domain, changed);
  }

  private List<Slice> slices(int widest, int firstPlane) {
    int count = (bits + widest - 1) / widest;
    return IntStream.range(0, count)
        .mapToObj(
            i ->
                new Slice(
                    i * bits / count, (i + 1) * bits / count - i * bits / count, firstPlane + i))
        .toList();
  }
}
