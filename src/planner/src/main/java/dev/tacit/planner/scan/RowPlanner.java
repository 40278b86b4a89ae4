package dev.tacit.planner.scan;

import dev.tacit.planner.scan.column.AxisEntry;
import dev.tacit.planner.scan.column.Digit;
import dev.tacit.planner.scan.column.RowGraph;
import dev.tacit.planner.scan.column.RowValue;
import dev.tacit.planner.scan.column.StoredColumns;
import dev.tacit.planner.scan.mask.DigitComparison;
import dev.tacit.planner.scan.outcome.Obstacle;
import dev.tacit.planner.scan.outcome.Outcome;
import dev.tacit.planner.scan.pack.Contraction;
import dev.tacit.planner.scan.plan.AggregateScan;
import dev.tacit.planner.scan.plan.RowPages;
import dev.tacit.planner.scan.plan.RowScan;
import dev.tacit.planner.scan.plan.StepPlan;
import dev.tacit.planner.scan.rule.ScanChooser;
import dev.tacit.planner.scan.sum.Sources;
import dev.tacit.protocol.circuit.Powers;
import dev.tacit.protocol.circuit.Ring;
import dev.tacit.protocol.encrypted.ColumnShape;
import dev.tacit.protocol.encrypted.Places;
import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.plan.Limits;
import dev.tacit.protocol.table.Role;
import dev.tacit.sql.algebra.Block;
import dev.tacit.sql.algebra.Expr;
import dev.tacit.sql.algebra.Expr.ColumnRef;
import dev.tacit.sql.algebra.SortOrder;
import dev.tacit.sql.split.Step;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.IntStream;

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
  private final RowCap cap;
  private final List<Expr> outputs;
  private final List<Expr> residual;
  // Of the sort key as one number, from the highest.
  private final List<List<RowValue>> digits = new ArrayList<>();

  private int sortedKeys;

  /** How many rows a sketch must hold, and what happens to further matches. */
  private record Room(long cap, int padding, Supplier<TacitException> overflow, int page) {}

  /** The size of a sketch. */
  private record Shape(int fold, int powers, boolean direct) {
    int outputs() {
      return Powers.cover((long) powers * (direct ? 1 : 2), fold);
    }
  }

  /** The scan applies the {@code masked} conditions, and the client the step's others. */
  RowPlanner(RowCap cap, List<Expr> masked, ScanContext setting) {
    Block written = cap.step().block().withWhere(masked);
    Sources sources = setting.sources(written);
    int source = cap.source().id();
    this.cap = cap;
    this.outputs = written.outputs();
    this.residual =
        cap.step().block().where().stream()
            .filter(condition -> !masked.contains(condition))
            .toList();
    this.block = sources.onPlanes(written);
    this.chooser = setting.chooser(sources, source, block.where());
    this.stored = sources.stored(source);
    this.graph = stored.graph;
    this.ring = setting.ring(stored.table);
    this.chunks = Math.max(1, stored.table.chunks(ring));
  }

  Outcome<StepPlan> plan(Step.Rows wanted) {
    return stored
        .obstacles
        .outcome(block)
        .map(sound -> wanted.page() > 0 ? pages(wanted) : room(wanted))
        .then(stored.obstacles::outcome)
        .then(this::rounds)
        .then(stored.obstacles::outcome);
  }

  private Room room(Step.Rows wanted) {
    SortOrder top = residual.isEmpty() ? wanted.top() : null;
    int maxRows = cap.rows();
    long limit = top == null ? maxRows : Objects.requireNonNull(top.limit());
    Supplier<TacitException> overflow = () -> cap.exceeded(residual.isEmpty());
    if (Math.min(limit, stored.table.rows()) > Limits.ROWS) {
      stored.obstacles.add(cap.pastLimit());
      return new Room(0, 0, overflow, 0);
    } else if (top == null) {
      if (!residual.isEmpty()
          || !(cap.bindsAnswer() || (wanted.answer() && stored.table.rows() <= maxRows))) {
        stored.obstacles.risk(cap.source().id());
      }
      return new Room(maxRows, Powers.atLeast(maxRows) - maxRows, overflow, 0);
    } else if (limit >= stored.table.rows()) {
      return new Room(limit, 0, overflow, 0);
    }
    Expr unsorted = addSortKey(top).orElse(null);
    if (unsorted == null) {
      return new Room(limit + addPlace(limit), 0, overflow, 0);
    }
    if (stored.table.rows() > maxRows) {
      stored.obstacles.risk(cap.source().id());
    }
    String remedy = tieRemedy(unsorted);
    return new Room(limit + maxRows, Powers.atLeast(maxRows) - maxRows, () -> cap.tied(remedy), 0);
  }

  /** Rows that tie up to a key which is not stored in order may fill pages, whatever the limit. */
  private Room pages(Step.Rows wanted) {
    SortOrder top = Objects.requireNonNull(wanted.top());
    long limit = Math.min(wanted.page(), Objects.requireNonNull(top.limit()));
    if (limit >= stored.table.rows()) {
      return new Room(limit, 0, RowPlanner::overfull, wanted.page());
    }
    int page = addSortKey(top).isPresent() ? wanted.page() : (int) Math.max(1, limit);
    return new Room(page + addPlace(page), 0, RowPlanner::overfull, page);
  }

  private static TacitException overfull() {
    return new TacitException(
        ErrorCode.CORRUPT_REPLY, "A page holds more rows than its counts allow.");
  }

  private Outcome<StepPlan> rounds(Room room) {
    List<Digit> key = numbered();
    Outcome<List<AggregateScan.Pass>> descent = descent(key);
    List<RowValue> masks =
        key.isEmpty()
            ? List.of()
            : List.of(
                graph.not(DigitComparison.against(graph, key, owner -> owner.prefix(0)).beyond()));
    int matches = (int) Math.max(1, Math.min(room.cap + room.padding, stored.table.rows()));
    RowPages rows = RowPages.plan(stored.table, ring, outputs, residual, matches).orElse(null);
    if (rows == null) {
      return Outcome.blocked(cap.tooLarge());
    }
    Shape smallest =
        IntStream.iterate(1, fold -> fold <= Math.min(MAX_FOLD, ring.rowLength()), fold -> 2 * fold)
            .mapToObj(fold -> shape(fold, matches))
            .min(Comparator.comparingInt(Shape::outputs))
            .orElseThrow();

    return descent.then(
        rounds -> {
          Outcome<StepPlan> folded = scan(rounds, masks, rows, smallest, room);
          // Folding adds noise.
          return folded.obstacle().filter(Obstacle.TooDeep.class::isInstance).isPresent()
              ? scan(rounds, masks, rows, shape(1, matches), room)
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
      RowPages rows,
      Shape shape,
      Room room) {
    List<RowValue> words =
        shape.direct
            ? List.of(graph.one)
            : List.of(graph.one, graph.plane(Places.power(shape.powers)));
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
                    rows,
                    descent,
                    sketch.pass(words.size() * shape.powers, 0),
                    (int) Math.min(room.cap, stored.table.rows()),
                    shape.fold,
                    shape.powers,
                    shape.direct,
                    room.overflow,
                    room.page,
                    sortedKeys));
  }

  /** Adds the digits of the keys that are stored in order, and returns the first that is not. */
  private Optional<Expr> addSortKey(SortOrder top) {
    for (SortOrder.Key key : top.keys()) {
      Expr value = block.outputs().get(key.column());
      if (!(value instanceof ColumnRef column)
          || !stored.shape(column).ordered()
          || !stored.shape(column).enumerable()
          || !stored.hasDigits(column)) {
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
      sortedKeys++;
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

  private String tieRemedy(Expr key) {
    if (!ring.forWords()
        && key instanceof ColumnRef column
        && stored.shape(column).domain() == null) {
      Role role = stored.shape(column).text() ? Role.SEARCH : Role.FILTER;
      return stored.missing(column, role, "ORDER BY").withoutOffers();
    }
    return ring.forWords()
        ? "In the word layout, order by columns of up to 8 bits."
        : key instanceof ColumnRef
            ? "Order by a column outside a domain."
            : "Order by stored columns.";
  }
}
