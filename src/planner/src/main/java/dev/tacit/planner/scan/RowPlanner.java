package dev.tacit.planner.scan;

import dev.tacit.planner.algebra.Block;
import dev.tacit.planner.algebra.Expr;
import dev.tacit.planner.algebra.Expr.ColumnRef;
import dev.tacit.planner.algebra.Order;
import dev.tacit.planner.circuit.Powers;
import dev.tacit.protocol.circuit.Ring;
import dev.tacit.protocol.encrypted.ColumnShape;
import dev.tacit.protocol.encrypted.Places;
import dev.tacit.protocol.plan.Limits;
import dev.tacit.protocol.table.Role;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Plans a {@link RowScan}. */
final class RowPlanner {
  private static final int ROUND_BITS = 9;
  private static final int MAX_FOLD = 64;

  /** Ties are told apart down to stretches of at least this many places. */
  private static final int MIN_STRETCH = 16;

  private final Block block;
  private final Filtered filtered;
  private final StoredColumns stored;
  private final Graph graph;
  private final Ring ring;
  private final int chunks;
  private final List<ColumnRef> columns;
  // Of the sort key as one number, from the highest.
  private final List<List<Wire>> digits = new ArrayList<>();

  /** The size of a sketch. */
  private record Shape(int fold, int powers, boolean direct) {
    int outputs(int planes) {
      return Powers.cover((long) powers * (planes + (direct ? 1 : 2)), fold);
    }
  }

  RowPlanner(Block block, Setting setting) {
    Sources sources = new Sources(block, setting::shape);
    int source = sources.numbers().get(0);
    this.block = block;
    this.filtered = new Filtered(sources, source, block.where(), setting);
    this.stored = sources.stored(source);
    this.graph = stored.graph;
    this.ring = setting.ring(stored.table);
    this.chunks = Math.max(1, stored.table.chunks(ring));
    this.columns =
        block.outputs().stream()
            .flatMap(output -> Expressions.columns(output).stream())
            .distinct()
            .toList();
  }

  /** {@code overflow} is the error for over {@code maxRows} matches. */
  RowScan plan(@Nullable Order top, int maxRows, String overflow) {
    long cap = maxRows;
    int padding = 0;
    String error = overflow;
    if (top != null) {
      long limit = Objects.requireNonNull(top.limit());
      Optional<Expr> unsorted = limit >= stored.table.rows() ? Optional.empty() : addSortKey(top);
      cap =
          limit
              + (unsorted.isPresent()
                  ? maxRows
                  : limit >= stored.table.rows() ? 0 : addPlace(limit));
      error = unsorted.map(key -> tooManyTies(key, maxRows)).orElse(overflow);
    } else {
      padding = Powers.atLeast(maxRows) - maxRows;
    }
    cap = Math.min(cap, stored.table.rows());
    if (Math.min(cap, top == null ? cap : Objects.requireNonNull(top.limit())) > Limits.ROWS) {
      throw Limits.tooManyRows();
    }
    List<Digit> key = numbered();
    List<Aggregate.Pass> descent = descent(key);
    List<Wire> masks =
        key.isEmpty()
            ? List.of()
            : List.of(graph.not(Ordering.against(graph, key, owner -> owner.prefix(0)).greater()));
    List<Wire> planes =
        columns.stream().flatMap(column -> stored.readable(column).stream()).toList();
    int matches = (int) Math.max(1, Math.min(cap + padding, stored.table.rows()));
    Shape smallest =
        IntStream.iterate(1, fold -> fold <= Math.min(MAX_FOLD, ring.rowLength()), fold -> 2 * fold)
            .mapToObj(fold -> shape(fold, matches))
            .min(Comparator.comparingInt(shape -> shape.outputs(planes.size())))
            .orElseThrow();
    try {
      return scan(descent, masks, planes, smallest, (int) cap, error);
    } catch (Contraction.TooDeep e) {
      // Folding adds noise.
      return scan(descent, masks, planes, shape(1, matches), (int) cap, error);
    }
  }

  /** Rows are shuffled within their chunk, so matches fall into the buckets at random. */
  private Shape shape(int fold, int matches) {
    int places = fold * Math.min(chunks, Contraction.MAX_CHUNKS_PER_BLOCK);
    int load = Powers.fullest(matches, ring.slots() / fold);
    return places <= load + 1 ? new Shape(fold, places, true) : new Shape(fold, load + 1, false);
  }

  private RowScan scan(
      List<Aggregate.Pass> descent,
      List<Wire> masks,
      List<Wire> planes,
      Shape shape,
      int cap,
      String overflow) {
    List<Wire> words =
        new ArrayList<>(
            shape.direct
                ? List.of(graph.one)
                : List.of(graph.one, graph.plane(Places.power(shape.powers))));
    words.addAll(planes);
    List<Wire> powers =
        IntStream.range(0, shape.powers)
            .mapToObj(j -> j == 0 ? graph.one : graph.plane(Places.power(j)))
            .toList();
    Aggregate.Pass sketch =
        new Aggregate.Pass(
            filtered.scans(masks, List.of(Cell.each(words), Cell.each(powers)), shape.fold),
            words.size() * shape.powers,
            0);
    return new RowScan(
        stored.table,
        columns,
        descent,
        sketch,
        cap,
        shape.fold,
        shape.powers,
        shape.direct,
        overflow);
  }

  /** Adds the digits of the keys that are stored in order, and returns the first that is not. */
  private Optional<Expr> addSortKey(Order top) {
    for (Order.Key key : top.keys()) {
      Expr value = block.outputs().get(key.column());
      if (!(value instanceof ColumnRef column)
          || !stored.shape(column).ordered()
          || !stored.shape(column).enumerable()) {
        return Optional.of(value);
      }
      Wire known = stored.known(column);
      if (!known.equals(graph.one)) {
        digits.add(List.of(graph.one, key.nullsFirst() ? known : graph.not(known), graph.zero));
      }
      int at = digits.size();
      for (Digit digit : stored.digits(column)) {
        List<Wire> rising = new ArrayList<>(digit.atLeast());
        rising.set(0, graph.one);
        digits.add(
            at,
            key.descending()
                ? IntStream.rangeClosed(0, digit.radix())
                    .mapToObj(v -> graph.not(rising.get(digit.radix() - v)))
                    .toList()
                : rising);
      }
    }
    return Optional.empty();
  }

  /** Breaks ties by place, and returns how many rows may still tie. */
  private long addPlace(long limit) {
    int stretch = Powers.atLeast((int) Math.min(Limits.ROWS, Math.max(MIN_STRETCH, limit)));
    int at = digits.size();
    int radix = 1 << ColumnShape.DIGIT_BITS;
    for (int shift = Integer.numberOfTrailingZeros(stretch);
        1L << shift < (long) chunks * ring.slots();
        shift += ColumnShape.DIGIT_BITS) {
      int own = shift;
      digits.add(
          at,
          IntStream.rangeClosed(0, radix)
              .mapToObj(
                  v ->
                      v == 0
                          ? graph.one
                          : v == radix ? graph.zero : graph.plane(Places.digit(own, v)))
              .toList());
    }
    return stretch;
  }

  /** The digits from the lowest, with their place values. */
  private List<Digit> numbered() {
    List<Digit> numbered = new ArrayList<>();
    int shift = 0;
    for (int i = digits.size() - 1; i >= 0; i--) {
      List<Wire> atLeast = digits.get(i);
      int radix = atLeast.size() - 1;
      int bits = Integer.numberOfTrailingZeros(radix);
      numbered.add(
          new Digit(
              new ColumnShape.Slice(shift, bits, 0),
              atLeast,
              IntStream.range(0, radix)
                  .mapToObj(v -> graph.minus(atLeast.get(v), atLeast.get(v + 1)))
                  .toList()));
      shift += bits;
    }
    return numbered;
  }

  /** Each round counts the matches under a secret prefix by their next digits. */
  private List<Aggregate.Pass> descent(List<Digit> key) {
    List<Aggregate.Pass> rounds = new ArrayList<>();
    for (int end = key.size(); end > 0; ) {
      List<Wire> prefix =
          Ordering.equalTo(graph, key.subList(end, key.size()), owner -> owner.prefix(0));
      List<List<Cell>> axes = new ArrayList<>();
      while (end > 0 && Cell.count(axes) * key.get(end - 1).radix() <= 1 << ROUND_BITS) {
        axes.add(Cell.each(key.get(--end).positions()));
      }
      rounds.add(
          new Aggregate.Pass(
              filtered.scans(prefix, axes, Contraction.SUMS),
              (int) Cell.count(axes),
              key.get(end).slice().shift()));
    }
    return rounds;
  }

  private String tooManyTies(Expr key, int maxRows) {
    String problem =
        "More than "
            + maxRows
            + " rows match and tie up to a key of the ORDER BY that the service cannot sort by. ";
    if (ring.forWords()) {
      return problem + "The word layout sorts by columns of up to 8 bits. Raise --max-rows.";
    }
    return problem
        + (key instanceof ColumnRef column && stored.shape(column).domain() == null
            ? stored
                .missing(
                    column, stored.shape(column).text() ? Role.SEARCH : Role.FILTER, "ORDER BY")
                .getMessage()
            : "Order by a column outside a domain, or raise --max-rows.");
  }
}
