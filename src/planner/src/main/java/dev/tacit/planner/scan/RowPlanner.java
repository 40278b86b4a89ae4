package dev.tacit.planner.scan;

import dev.tacit.planner.scan.column.AxisEntry;
import dev.tacit.planner.scan.column.Digit;
import dev.tacit.planner.scan.column.RowGraph;
import dev.tacit.planner.scan.column.RowValue;
import dev.tacit.planner.scan.column.StoredColumns;
import dev.tacit.planner.scan.mask.DigitComparison;
import dev.tacit.planner.scan.outcome.Obstacle;
import dev.tacit.planner.scan.outcome.Outcome;
import dev.tacit.planner.scan.owner.Expressions;
import dev.tacit.planner.scan.pack.Contraction;
import dev.tacit.planner.scan.plan.AggregateScan;
import dev.tacit.planner.scan.plan.RowScan;
import dev.tacit.planner.scan.plan.StepPlan;
import dev.tacit.planner.scan.rule.ScanChooser;
import dev.tacit.planner.scan.sum.Sources;
import dev.tacit.protocol.circuit.Powers;
import dev.tacit.protocol.circuit.Ring;
import dev.tacit.protocol.encrypted.ColumnShape;
import dev.tacit.protocol.encrypted.Places;
import dev.tacit.protocol.plan.Limits;
import dev.tacit.protocol.table.Role;
import dev.tacit.sql.algebra.Block;
import dev.tacit.sql.algebra.Expr;
import dev.tacit.sql.algebra.Expr.ColumnRef;
import dev.tacit.sql.algebra.SortOrder;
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
  private final ScanChooser chooser;
  private final StoredColumns stored;
  private final RowGraph graph;
  private final Ring ring;
  private final int chunks;
  private final List<ColumnRef> columns;
  // Of the sort key as one number, from the highest.
  private final List<List<RowValue>> digits = new ArrayList<>();

  /** The size of a sketch. */
  private record Shape(int fold, int powers, boolean direct) {
    int outputs(int planes) {
      return Powers.cover((long) powers * (planes + (direct ? 1 : 2)), fold);
    }
  }

  RowPlanner(Block block, ScanContext setting) {
    Sources sources = new Sources(block, setting::shape);
    int source = sources.numbers().get(0);
    this.block = block;
    this.chooser = setting.chooser(sources, source, block.where());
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
  Outcome<StepPlan> plan(@Nullable SortOrder top, int maxRows, String overflow) {
    return stored
        .obstacles
        .outcome(block)
        .then(sound -> rounds(top, maxRows, overflow))
        .then(stored.obstacles::outcome);
  }

  private Outcome<StepPlan> rounds(@Nullable SortOrder top, int maxRows, String overflow) {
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
    Outcome<List<AggregateScan.Pass>> descent = descent(key);
    List<RowValue> masks =
        key.isEmpty()
            ? List.of()
            : List.of(
                graph.not(DigitComparison.against(graph, key, owner -> owner.prefix(0)).beyond()));
    List<RowValue> planes =
        columns.stream().flatMap(column -> stored.readable(column).stream()).toList();
    int matches = (int) Math.max(1, Math.min(cap + padding, stored.table.rows()));
    Shape smallest =
        IntStream.iterate(1, fold -> fold <= Math.min(MAX_FOLD, ring.rowLength()), fold -> 2 * fold)
            .mapToObj(fold -> shape(fold, matches))
            .min(Comparator.comparingInt(shape -> shape.outputs(planes.size())))
            .orElseThrow();
    int most = (int) cap;
    String refusal = error;
    return descent.then(
        rounds -> {
          Outcome<StepPlan> folded = scan(rounds, masks, planes, smallest, most, refusal);
          // Folding adds noise.
          return folded.obstacle().filter(Obstacle.TooDeep.class::isInstance).isPresent()
              ? scan(rounds, masks, planes, shape(1, matches), most, refusal)
              : folded;
        });
  }

  /** Rows are shuffled within their chunk, so matches fall into the buckets at random. */
  private Shape shape(int fold, int matches) {
    int places = fold * Math.min(chunks, Contraction.MAX_CHUNKS_PER_BLOCK);
    int load = Powers.fullest(matches, ring.slots() / fold);
    return places <= load + 1 ? new Shape(fold, places, true) : new Shape(fold, load + 1, false);
  }

  private Outcome<StepPlan> scan(
      List<AggregateScan.Pass> descent,
      List<RowValue> masks,
      List<RowValue> planes,
      Shape shape,
      int cap,
      String overflow) {
    List<RowValue> words =
        new ArrayList<>(
            shape.direct
                ? List.of(graph.one)
                : List.of(graph.one, graph.plane(Places.power(shape.powers))));
    words.addAll(planes);
    List<RowValue> powers =
        IntStream.range(0, shape.powers)
            .mapToObj(j -> j == 0 ? graph.one : graph.plane(Places.power(j)))
            .toList();
    return chooser
        .choose(masks, List.of(AxisEntry.each(words), AxisEntry.each(powers)), shape.fold)
        .map(
            sketch ->
                new RowScan(
                    stored.table,
                    columns,
                    descent,
                    sketch.pass(words.size() * shape.powers, 0),
                    cap,
                    shape.fold,
                    shape.powers,
                    shape.direct,
                    overflow));
  }

  /** Adds the digits of the keys that are stored in order, and returns the first that is not. */
  private Optional<Expr> addSortKey(SortOrder top) {
    for (SortOrder.Key key : top.keys()) {
      Expr value = block.outputs().get(key.column());
      if (!(value instanceof ColumnRef column)
          || !stored.shape(column).ordered()
          || !stored.shape(column).enumerable()) {
        return Optional.of(value);
      }
      RowValue known = stored.known(column);
      if (!known.equals(graph.one)) {
        digits.add(List.of(graph.one, key.nullsFirst() ? known : graph.not(known), graph.zero));
      }
      int at = digits.size();
      for (Digit digit : stored.digits(column)) {
        List<RowValue> rising = new ArrayList<>(digit.atLeast());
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
      List<RowValue> atLeast = digits.get(i);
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
  private Outcome<List<AggregateScan.Pass>> descent(List<Digit> key) {
    List<AggregateScan.Pass> rounds = new ArrayList<>();
    for (int end = key.size(); end > 0; ) {
      List<RowValue> prefix =
          DigitComparison.equalTo(graph, key.subList(end, key.size()), owner -> owner.prefix(0));
      List<List<AxisEntry>> axes = new ArrayList<>();
      while (end > 0 && AxisEntry.count(axes) * key.get(end - 1).radix() <= 1 << ROUND_BITS) {
        axes.add(AxisEntry.each(key.get(--end).positions()));
      }
      Outcome<ScanChooser.Chosen> round = chooser.choose(prefix, axes, Contraction.SUMS);
      if (round.obstacle().isPresent()) {
        return Outcome.blocked(round.obstacle().get());
      }
      rounds.add(round.plan().pass((int) AxisEntry.count(axes), key.get(end).slice().shift()));
    }
    return Outcome.of(rounds);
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
