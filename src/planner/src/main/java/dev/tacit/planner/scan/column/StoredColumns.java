package dev.tacit.planner.scan.column;

import static java.util.Objects.requireNonNull;

import dev.tacit.circuit.Polynomials;
import dev.tacit.planner.scan.outcome.Obstacle;
import dev.tacit.planner.scan.outcome.Obstacles;
import dev.tacit.protocol.circuit.Ring;
import dev.tacit.protocol.encrypted.CalendarShape;
import dev.tacit.protocol.encrypted.ColumnShape;
import dev.tacit.protocol.encrypted.ScanRequest;
import dev.tacit.protocol.encrypted.TableShape;
import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.table.Column;
import dev.tacit.protocol.table.DataType;
import dev.tacit.protocol.table.Role;
import dev.tacit.sql.algebra.Block;
import dev.tacit.sql.algebra.Expr;
import dev.tacit.sql.algebra.Expr.ColumnRef;
import dev.tacit.sql.algebra.SqlWriter;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The planes of one table in a query, as values. What a column is not stored for is an obstacle.
 */
public final class StoredColumns {
  public final TableShape table;
  public final Obstacles obstacles;
  public final RowGraph graph;
  public final Polynomials<RowValue> polynomials;
  private final Map<String, List<Digit>> digits = new HashMap<>();

  /** Some bits of a code, as a number. */
  public record Limb(RowValue value, int shift, int bits) {}

  public StoredColumns(TableShape table, Obstacles obstacles) {
    this.obstacles = obstacles;
    this.table = table;
    this.graph = new RowGraph(new ScanRequest.Plane(table.columns().size(), 0));
    this.polynomials = new Polynomials<>(graph, Ring.WORD_MODULUS, graph.one);
  }

  /** Without any planes, a scan cannot even count the rows. */
  public void requirePlanes(int source, Block block) {
    if (!table.scannable()) {
      Column first = table.columns().get(0).column();
      lacks(
          Stream.concat(block.where().stream().flatMap(Expr::walk), block.walk())
              .filter(ColumnRef.class::isInstance)
              .map(ColumnRef.class::cast)
              .filter(column -> column.source() == source)
              .findFirst()
              .orElse(new ColumnRef(source, first.name(), first.type(), true, false)),
          Role.FILTER,
          "a scan");
    }
  }

  /** That of a {@link CalendarParts part} has the bits of its digits. */
  public ColumnShape shape(ColumnRef column) {
    ColumnShape stored = table.stored(index(column));
    return CalendarParts.named(table, column.name())
        .map(part -> stored.withBits(requireNonNull(stored.calendar()).bits(part.unit())))
        .orElse(stored);
  }

  /** Columns of one grid count alike but for their offsets, so their digits can be compared. */
  public String grid(ColumnRef column) {
    return unit(column).map(unit -> "calendar " + unit).orElseGet(() -> shape(column).grid());
  }

  /** The finest field of a calendar's part. */
  public Optional<CalendarShape.Unit> unit(ColumnRef column) {
    return CalendarParts.named(table, column.name()).map(CalendarParts.Part::unit);
  }

  /** How many of the low bits of its offset are zero. */
  public int alignedBits(ColumnRef column) {
    ColumnShape shape = shape(column);
    return unit(column).isPresent()
        ? shape.bits() - requireNonNull(shape.calendar()).yearBits()
        : ColumnShape.lowBits(shape.bits());
  }

  private int index(ColumnRef column) {
    return CalendarParts.named(table, column.name())
        .map(CalendarParts.Part::column)
        .orElseGet(() -> table.indexOf(column.name()));
  }

  /** The stored digits of a column or part, with their places in its code. */
  private List<ColumnShape.Slice> slices(ColumnRef column) {
    ColumnShape shape = shape(column);
    List<ColumnShape.Slice> all = shape.inWords() ? shape.words() : shape.digits();
    int below = all.stream().mapToInt(ColumnShape.Slice::bits).sum() - shape.bits();
    return all.stream()
        .filter(slice -> slice.shift() >= below)
        .map(slice -> new ColumnShape.Slice(slice.shift() - below, slice.bits(), slice.plane()))
        .toList();
  }

  public boolean hasDigits(ColumnRef column) {
    ColumnShape shape = shape(column);
    return shape.filters()
        && (shape.calendar() == null || CalendarParts.named(table, column.name()).isPresent());
  }

  /** The level at which a plane is stored. */
  public int level(ScanRequest.Plane plane) {
    int depth = table.encryption().depth();
    return plane.column() < 0 ? depth : table.stored(plane.column()).level(depth);
  }

  public void lacks(ColumnRef column, Role role, String use) {
    obstacles.add(new Obstacle.Unfit(column.source(), missing(column, role, use)));
  }

  public int bits(Collection<ColumnRef> columns) {
    return columns.stream().mapToInt(column -> shape(column).bits()).sum();
  }

  public RowValue known(ColumnRef column) {
    ColumnShape shape = shape(column);
    if (shape.column().nullable() && shape.planes() == 0) {
      lacks(column, Role.FILTER, "a count or a test for NULL");
    }
    return shape.column().nullable() ? plane(column, 0) : graph.one;
  }

  /** From the lowest. A narrow word is one digit, whose planes the service interpolates. */
  public List<Digit> digits(ColumnRef column) {
    ColumnShape shape = shape(column);
    if (!hasDigits(column)) {
      lacks(column, Role.FILTER, "a condition, GROUP BY, MIN, MAX or a function");
      return standIn();
    }
    if (!shape.enumerable()) {
      obstacles.add(
          beyondWords(
              "Column "
                  + column.name()
                  + " has "
                  + shape.bits()
                  + " bits, and the word layout takes GROUP BY, MIN, MAX and functions on up to "
                  + ColumnShape.NARROW_WORD_BITS
                  + "."));
      return standIn();
    }
    return digits.computeIfAbsent(
        column.name(),
        name ->
            slices(column).stream()
                .map(slice -> digit(column, slice, slice.shift() + slice.bits() == shape.bits()))
                .toList());
  }

  private List<Digit> standIn() {
    return List.of(
        new Digit(
            new ColumnShape.Slice(0, 1, 0),
            List.of(graph.one, graph.zero, graph.zero),
            List.of(graph.one, graph.zero)));
  }

  private Digit digit(ColumnRef column, ColumnShape.Slice slice, boolean top) {
    List<RowValue> atLeast = new ArrayList<>(List.of(top ? known(column) : graph.one));
    atLeast.addAll(
        shape(column).inWords() && slice.bits() > 1
            ? polynomials.steps(plane(column, slice.plane()), slice.radix())
            : IntStream.range(0, slice.radix() - 1)
                .mapToObj(v -> plane(column, slice.plane() + v))
                .toList());
    atLeast.add(graph.zero);
    List<RowValue> positions = new ArrayList<>();
    for (int v = 0; v < slice.radix(); v++) {
      positions.add(graph.minus(atLeast.get(v), atLeast.get(v + 1)));
    }
    if (top && shape(column).column().nullable()) {
      positions.add(graph.not(known(column)));
    }
    return new Digit(slice, atLeast, positions);
  }

  /** The positions of a column: its codes, and then NULL. */
  public KeyColumn key(ColumnRef column) {
    ColumnShape shape = shape(column);
    int lowBits =
        shape.inWords() || !hasDigits(column)
            ? 0
            : slices(column).stream().mapToInt(ColumnShape.Slice::shift).max().orElseThrow();
    return new KeyColumn(column, shape.bits(), shape.column().nullable() ? 1 << lowBits : 0);
  }

  /** The factors of 1 where a column has that code, or NULL. */
  public List<RowValue> is(ColumnRef column, @Nullable BigInteger code) {
    return code == null
        ? List.of(graph.not(known(column)))
        : digits(column).stream()
            .map(digit -> digit.positions().get(digit.slice().of(code)))
            .toList();
  }

  /** The ways to cut a code into limbs, from the widest. Digits give narrower ones at no depth. */
  public List<List<Limb>> limbs(ColumnRef column) {
    ColumnShape shape = shape(column);
    if (column.type().numeric() ? !shape.roles().contains(Role.SUM) : shape.calendar() != null) {
      lacks(column, column.type().numeric() ? Role.SUM : Role.FILTER, "a sum or an average");
      return List.of(List.of(new Limb(graph.zero, 0, 1)));
    }
    List<List<Limb>> ways = new ArrayList<>();
    if (column.type().numeric() ? !shape.limbs().isEmpty() : shape.inWords()) {
      ways.add(
          (column.type().numeric() ? shape.limbs() : shape.words())
              .stream()
                  .map(slice -> new Limb(plane(column, slice.plane()), slice.shift(), slice.bits()))
                  .toList());
    }
    if (shape.digitPlanes() > 0 || ways.isEmpty()) {
      ways.add(
          digits(column).stream()
              .map(
                  digit ->
                      new Limb(
                          graph.sum(digit.atLeast().subList(1, digit.radix())),
                          digit.slice().shift(),
                          digit.slice().bits()))
              .toList());
      ways.add(
          digits(column).stream()
              .flatMap(
                  digit ->
                      IntStream.range(0, digit.slice().bits()).mapToObj(bit -> bit(digit, bit)))
              .toList());
    }
    return ways;
  }

  private Limb bit(Digit digit, int bit) {
    List<RowValue> set =
        IntStream.range(0, digit.radix())
            .filter(v -> (v >> bit & 1) == 1)
            .mapToObj(digit.positions()::get)
            .toList();
    return new Limb(graph.sum(set), digit.slice().shift() + bit, 1);
  }

  public boolean searchable(ColumnRef column) {
    return shape(column).searchable();
  }

  /** A refusal of what only the digit layout does. */
  public TacitException beyondWords(String problem) {
    return new TacitException(
        ErrorCode.UNSUPPORTED,
        problem + " Run: ALTER TABLE " + SqlWriter.name(table.name()) + " SET (layout = digits)");
  }

  public TacitException missing(ColumnRef column, Role role, String use) {
    if (role == Role.SEARCH && shape(column).inWords()) {
      return beyondWords(
          "Column "
              + column.name()
              + " has too many distinct values for this use in the word layout.");
    }
    String roles =
        Stream.concat(shape(column).roles().stream(), Stream.of(role))
            .distinct()
            .sorted()
            .map(Role::name)
            .collect(Collectors.joining(", "));
    return new TacitException(
        ErrorCode.MISSING_ROLE,
        "Column "
            + shape(column).name()
            + " of "
            + table.name()
            + (shape(column).roles().contains(role)
                ? " has planes for its dates alone, and not the full "
                : " lacks the ")
            + role
            + " role, which "
            + use
            + " needs."
            + (shape(column).roles().contains(role)
                    && shape(column).calendar() != null
                    && !column.type().equals(DataType.DATE)
                ? " Its date in UTC, as in CAST("
                    + SqlWriter.name(shape(column).name())
                    + " AS DATE), needs no more."
                : "")
            + " Run: "
            + alter(column)
            + " SET ROLES ("
            + roles
            + ")");
  }

  public String alter(ColumnRef column) {
    return "ALTER TABLE "
        + SqlWriter.name(table.name())
        + " ALTER COLUMN "
        + SqlWriter.name(shape(column).name());
  }

  public RowValue plane(ColumnRef column, int index) {
    return graph.plane(new ScanRequest.Plane(index(column), index));
  }
}
