package dev.tacit.protocol.encrypted;

import dev.tacit.protocol.circuit.Powers;
import dev.tacit.protocol.table.Column;
import dev.tacit.protocol.table.DataType;
import dev.tacit.protocol.table.Role;
import dev.tacit.protocol.table.TableLayout;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * All that the service learns about an encrypted column. Its values lie in sealed pages. If it has
 * a role, a chunk also holds these planes of each value's code, in turn and all zero for NULL:
 *
 * <ol>
 *   <li>if it is nullable, 1 where there is a value;
 *   <li>in the word layout, the code in words, from the lowest;
 *   <li>to filter in the digit layout, for each digit from the lowest and each v from 1, 1 where
 *       the digit is at least v;
 *   <li>to sum, the code in limbs, unless the planes before can serve.
 * </ol>
 *
 * @param bits those of a code; 0 for text without planes, which has no codes
 * @param domain the name that it shares with the columns it is compared or joined with
 * @param lean null if its roles were asked for, and not given by default
 */
public record ColumnShape(
    Column column,
    int bits,
    List<Role> roles,
    @Nullable String domain,
    TableLayout layout,
    @Nullable Lean lean,
    SealedShape sealed) {
  /** In the word layout, where two words must differ by at most half the modulus. */
  public static final int COMPARED_WORD_BITS = 15;

  /** In the word layout, the service can work out a mask for each code of a column this narrow. */
  public static final int NARROW_WORD_BITS = 8;

  /** Of a column with planes. */
  public static final int MAX_BITS = 140;

  /** Of any column: 38 digits on each side of the point, with room to grow. */
  public static final int MAX_CODE_BITS = 272;

  /** Every table's plaintext modulus holds a number of this many. */
  public static final int WORD_BITS = 24;

  public static final int DIGIT_BITS = 3;

  /** Text of this many bits takes any condition without the SEARCH role. */
  public static final int SMALL_TEXT_BITS = 10;

  /** Marks the rows that exist: neither padding nor deleted. It follows a table's own columns. */
  public static final ColumnShape LIVE =
      new ColumnShape(new Column("live rows", DataType.BOOLEAN, false), 1, List.of(Role.SUM), null);

  private static final int LIMB_BITS = 8;

  public ColumnShape {
    layout = Objects.requireNonNullElse(layout, TableLayout.DIGITS);
    sealed = Objects.requireNonNullElse(sealed, SealedShape.NONE);
  }

  public ColumnShape(Column column, int bits, List<Role> roles, @Nullable String domain) {
    this(column, bits, roles, domain, TableLayout.DIGITS, null, SealedShape.NONE);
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

  /** Whether its codes are places in a sealed dictionary. */
  public boolean coded() {
    return text() && filters();
  }

  /** Null unless its digits are those of a date on the calendar. */
  public @Nullable CalendarShape calendar() {
    return lean == null ? null : lean.calendar();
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
        : text() || type.freeScale() || lean != null || (roles.isEmpty() && !inWords())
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
    return inWords() ? slices(COMPARED_WORD_BITS, firstPlane()) : List.of();
  }

  public List<Slice> digits() {
    List<Slice> digits = new ArrayList<>();
    int shift = 0;
    int plane = firstPlane();
    for (int width : digitWidths()) {
      digits.add(new Slice(shift, width, plane));
      shift += width;
      plane += (1 << width) - 1;
    }
    return digits;
  }

  private List<Integer> digitWidths() {
    if (inWords() || !filters()) {
      return List.of();
    } else if (lean != null) {
      return lean.digitWidths(bits);
    }
    return IntStream.rangeClosed(0, lowBits(bits) / DIGIT_BITS)
        .mapToObj(i -> i * DIGIT_BITS < lowBits(bits) ? DIGIT_BITS : bits - lowBits(bits))
        .toList();
  }

  /** None where it is not summed, or where a lean column's digits serve for that. */
  public List<Slice> limbs() {
    if (!roles.contains(Role.SUM) || (lean != null && filters())) {
      return List.of();
    }
    return inWords() && bits <= LIMB_BITS
        ? words()
        : slices(
            lean == null ? LIMB_BITS : Lean.LIMB_BITS,
            firstPlane() + words().size() + digitPlanes());
  }

  public int digitPlanes() {
    return digitWidths().stream().mapToInt(width -> (1 << width) - 1).sum();
  }

  /** Those that are there for sums alone. */
  public int limbPlanes() {
    return inWords() && bits <= LIMB_BITS ? 0 : limbs().size();
  }

  public int planes() {
    int values = words().size() + digitPlanes() + limbPlanes();
    return values == 0 ? 0 : firstPlane() + values;
  }

  /** The level at which its planes are stored, in a table of that depth. */
  public int level(int depth) {
    return lean == null ? depth : Lean.level(depth, digitWidths().size());
  }

  /** The size of a number's code in a sealed page, with one more value for NULL. */
  public int codeBytes() {
    return Powers.cover(bits + (column.nullable() ? 1L : 0), Byte.SIZE);
  }

  /** What a plane's header says of its place and encoding, so that a misplaced one is refused. */
  public long tag(int chunk, int columnIndex, int plane) {
    return (long) chunk << 32 | (long) columnIndex << 20 | (long) bits << 12 | plane;
  }

  /** With those roles, as if they had been asked for. */
  public ColumnShape withRoles(Collection<Role> newRoles) {
    return withPlanes(newRoles, null);
  }

  public ColumnShape withPlanes(Collection<Role> newRoles, @Nullable Lean planes) {
    List<Role> sorted = newRoles.stream().distinct().sorted().toList();
    return new ColumnShape(column, bits, sorted, domain, layout, planes, sealed);
  }

  public ColumnShape withLayout(TableLayout changed) {
    return new ColumnShape(column, bits, roles, domain, changed, lean, sealed);
  }

  public ColumnShape withColumn(Column changed) {
    return new ColumnShape(changed, bits, roles, domain, layout, lean, sealed);
  }

  public ColumnShape withBits(int changed) {
    return new ColumnShape(column, changed, roles, domain, layout, lean, sealed);
  }

  public ColumnShape withDomain(@Nullable String changed) {
    return new ColumnShape(column, bits, roles, changed, layout, lean, sealed);
  }

  public ColumnShape withSealed(SealedShape changed) {
    return new ColumnShape(column, bits, roles, domain, layout, lean, changed);
  }

  private int firstPlane() {
    return column.nullable() ? 1 : 0;
  }

  /** The code in equal slices of at most so many bits. */
  List<Slice> slices(int widest, int firstPlane) {
    int count = (bits + widest - 1) / widest;
    return IntStream.range(0, count)
        .mapToObj(
            i ->
                new Slice(
                    i * bits / count, (i + 1) * bits / count - i * bits / count, firstPlane + i))
        .toList();
  }
}
