package dev.tacit.planner.scan;

import dev.tacit.planner.algebra.Expr.ColumnRef;
import dev.tacit.planner.algebra.SqlWriter;
import dev.tacit.planner.circuit.Polynomials;
import dev.tacit.protocol.circuit.Ring;
import dev.tacit.protocol.encrypted.ColumnShape;
import dev.tacit.protocol.encrypted.ScanRequest;
import dev.tacit.protocol.encrypted.TableShape;
import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.table.Role;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The planes of one table in a query, as wires. It refuses what a column is not stored for. */
final class StoredColumns {
  final TableShape table;
  final Graph graph;
  final Polynomials<Wire> polynomials;
  private final Map<String, List<Digit>> digits = new HashMap<>();

  /** Some bits of a code, as a number. */
  record Limb(Wire wire, int shift, int bits) {}

  StoredColumns(TableShape table) {
    this.table = table;
    this.graph = new Graph(new ScanRequest.Plane(table.columns().size(), 0));
    this.polynomials = new Polynomials<>(graph, Ring.WORD_MODULUS, graph.one);
  }

  ColumnShape shape(ColumnRef column) {
    return table.column(column.name());
  }

  int bits(Collection<ColumnRef> columns) {
    return columns.stream().mapToInt(column -> shape(column).bits()).sum();
  }

  Wire known(ColumnRef column) {
    return shape(column).column().nullable() ? plane(column, 0) : graph.one;
  }

  /** From the lowest. A narrow word is one digit, whose planes the service interpolates. */
  List<Digit> digits(ColumnRef column) {
    ColumnShape shape = shape(column);
    if (!shape.filters()) {
      throw missing(column, Role.FILTER, "a condition, GROUP BY, MIN, MAX or a function");
    }
    if (!shape.enumerable()) {
      throw beyondWords(
          "Column "
              + column.name()
              + " has "
              + shape.bits()
              + " bits, and the word layout takes GROUP BY, MIN, MAX and functions on up to "
              + ColumnShape.NARROW_WORD_BITS
              + ".");
    }
    return digits.computeIfAbsent(
        column.name(),
        name ->
            (shape.inWords() ? shape.words() : shape.digits())
                .stream()
                    .map(
                        slice -> digit(column, slice, slice.shift() + slice.bits() == shape.bits()))
                    .toList());
  }

  private Digit digit(ColumnRef column, ColumnShape.Slice slice, boolean top) {
    List<Wire> atLeast = new ArrayList<>(List.of(top ? known(column) : graph.one));
    atLeast.addAll(
        shape(column).inWords() && slice.bits() > 1
            ? polynomials.steps(plane(column, slice.plane()), slice.radix())
            : IntStream.range(0, slice.radix() - 1)
                .mapToObj(v -> plane(column, slice.plane() + v))
                .toList());
    atLeast.add(graph.zero);
    List<Wire> positions = new ArrayList<>();
    for (int v = 0; v < slice.radix(); v++) {
      positions.add(graph.minus(atLeast.get(v), atLeast.get(v + 1)));
    }
    if (top && shape(column).column().nullable()) {
      positions.add(graph.not(known(column)));
    }
    return new Digit(slice, atLeast, positions);
  }

  /** The positions of a column: its codes, and then NULL. */
  KeyColumn key(ColumnRef column) {
    ColumnShape shape = shape(column);
    int lowBits = shape.inWords() ? 0 : ColumnShape.lowBits(shape.bits());
    return new KeyColumn(column, shape.bits(), shape.column().nullable() ? 1 << lowBits : 0);
  }

  /** The factors of 1 where a column has that code, or NULL. */
  List<Wire> is(ColumnRef column, @Nullable BigInteger code) {
    return code == null
        ? List.of(graph.not(known(column)))
        : digits(column).stream()
            .map(digit -> digit.positions().get(digit.slice().of(code)))
            .toList();
  }

  /** The ways to cut a code into limbs, from the widest. Digits give narrower ones at no depth. */
  List<List<Limb>> limbs(ColumnRef column) {
    ColumnShape shape = shape(column);
    if (column.type().numeric() && !shape.roles().contains(Role.SUM)) {
      throw missing(column, Role.SUM, "a sum or an average");
    }
    List<List<Limb>> ways = new ArrayList<>();
    if (column.type().numeric() || shape.inWords()) {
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
    List<Wire> set =
        IntStream.range(0, digit.radix())
            .filter(v -> (v >> bit & 1) == 1)
            .mapToObj(digit.positions()::get)
            .toList();
    return new Limb(graph.sum(set), digit.slice().shift() + bit, 1);
  }

  /** The planes that give a column's values back. */
  List<Wire> readable(ColumnRef column) {
    return IntStream.range(0, shape(column).readablePlanes())
        .mapToObj(index -> plane(column, index))
        .toList();
  }

  boolean searchable(ColumnRef column) {
    return shape(column).searchable();
  }

  void requireSearchable(ColumnRef column) {
    if (!searchable(column)) {
      throw missing(
          column,
          Role.SEARCH,
          "anything but =, <>, IN and GROUP BY on text of over 1,024 distinct values");
    }
  }

  /** A refusal of what only the digit layout does. */
  TacitException beyondWords(String problem) {
    return new TacitException(
        ErrorCode.UNSUPPORTED,
        problem + " Run: ALTER TABLE " + SqlWriter.name(table.name()) + " SET (layout = digits)");
  }

  TacitException missing(ColumnRef column, Role role, String use) {
    if (role == Role.SEARCH && shape(column).inWords()) {
      return beyondWords(
          "Column "
              + column.name()
              + " has too many distinct values for this use in the word layout.");
    }
    String roles =
        Stream.concat(shape(column).roles().stream(), Stream.of(role))
            .sorted()
            .map(Role::name)
            .collect(Collectors.joining(", "));
    return new TacitException(
        ErrorCode.MISSING_ROLE,
        "Column "
            + column.name()
            + " of "
            + table.name()
            + " lacks the "
            + role
            + " role, which "
            + use
            + " needs. Run: "
            + alter(column)
            + " SET ROLES ("
            + roles
            + ")");
  }

  String alter(ColumnRef column) {
    return "ALTER TABLE "
        + SqlWriter.name(table.name())
        + " ALTER COLUMN "
        + SqlWriter.name(column.name());
  }

  Wire plane(ColumnRef column, int index) {
    return graph.plane(new ScanRequest.Plane(table.indexOf(column.name()), index));
  }
}
