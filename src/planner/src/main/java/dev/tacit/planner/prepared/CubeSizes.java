package dev.tacit.planner.prepared;

import com.google.common.collect.Comparators;
import com.google.common.collect.Streams;
import dev.tacit.planner.cube.CellTable;
import dev.tacit.planner.cube.Coded;
import dev.tacit.planner.cube.Condition;
import dev.tacit.planner.cube.Cube;
import dev.tacit.planner.cube.Sums;
import dev.tacit.planner.cube.design.Formulas;
import dev.tacit.protocol.circuit.Powers;
import java.math.BigInteger;
import java.util.List;
import java.util.function.IntUnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * All that a cube's layout may follow of its cells. Each size is rounded up to a coarse class, and
 * none shrinks when the cube is built again.
 *
 * @param extents the room of each column's domain, with NULL's
 * @param widths the bits of each measure in a cell
 * @param scales of the measures; no size follows them
 * @param listed the columns whose combinations the outline lists
 * @param groups those combinations
 */
public record CubeSizes(
    List<BigInteger> extents,
    List<Integer> widths,
    List<Integer> scales,
    int cells,
    List<Integer> listed,
    int groups) {
  static CubeSizes of(
      CellTable cells, List<Integer> listed, int groups, @Nullable CubeSizes before) {
    List<BigInteger> extents =
        cells.columns().stream()
            .map(
                column ->
                    Powers.coarse(column.domain().size().max(BigInteger.ONE).add(BigInteger.ONE)))
            .toList();
    List<Integer> widths =
        cells.measures().stream()
            .map(sums -> Byte.SIZE * Powers.cover(sums.width(), Byte.SIZE))
            .toList();
    return new CubeSizes(
        before == null ? extents : atLeast(extents, before.extents),
        before == null ? widths : atLeast(widths, before.widths),
        cells.measures().stream().map(Sums::scale).toList(),
        Powers.coarse(Math.max(cells.count(), before == null ? 0 : before.cells)),
        listed,
        Powers.coarse(Math.max(groups, before == null ? 0 : before.groups)));
  }

  /** A first NULL in a column, which the service sees, may add measures. */
  private static <T extends Comparable<T>> List<T> atLeast(List<T> sizes, List<T> before) {
    return sizes.size() != before.size()
        ? sizes
        : Streams.zip(sizes.stream(), before.stream(), Comparators::max).toList();
  }

  /** The product of those columns' extents. */
  double points(List<Integer> columns) {
    return columns.stream()
        .mapToDouble(column -> extents.get(column).doubleValue())
        .reduce(1, (a, b) -> a * b);
  }

  List<Coded> padded(CellTable found) {
    return Streams.zip(found.columns().stream(), extents.stream(), Coded::padded).toList();
  }

  /** A code's place in its column's extent. */
  BigInteger position(int column, @Nullable BigInteger code) {
    return code == null ? extents.get(column).subtract(BigInteger.ONE) : code;
  }

  /** Each cell's point in the product of those columns, of which the last varies fastest. */
  IntUnaryOperator points(CellTable found, List<Integer> columns) {
    Cube cube = new Cube(padded(found), new Condition.And(List.of()), 1, new int[0], List.of());
    return cube.positions(columns.stream().map(column -> Formulas.whole(cube, column)).toList());
  }
}
