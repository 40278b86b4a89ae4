package dev.tacit.planner.restricted;

import static java.util.Objects.requireNonNull;

import com.google.common.primitives.Ints;
import dev.tacit.planner.cube.Condition;
import dev.tacit.planner.cube.Cube;
import dev.tacit.planner.cube.Cubes;
import dev.tacit.planner.cube.Guard;
import dev.tacit.planner.cube.PlainRows;
import dev.tacit.planner.cube.PlannerOptions;
import dev.tacit.planner.cube.Template;
import dev.tacit.planner.cube.design.Scheduled;
import dev.tacit.planner.cube.round.RoundPlanner;
import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.limit.Deadline;
import dev.tacit.protocol.plan.Atom;
import dev.tacit.protocol.plan.Comparison;
import dev.tacit.protocol.plan.Domain;
import dev.tacit.protocol.plan.Explained;
import dev.tacit.protocol.plan.Limits;
import dev.tacit.protocol.plan.Plan;
import dev.tacit.protocol.plan.PlanRequest;
import dev.tacit.protocol.plan.Safeguard;
import dev.tacit.protocol.table.Column;
import dev.tacit.protocol.table.RowProtection;
import dev.tacit.protocol.table.TableInfo;
import dev.tacit.sql.algebra.AggregateKind;
import dev.tacit.sql.algebra.Builtin;
import dev.tacit.sql.algebra.Expr;
import dev.tacit.sql.algebra.Typing;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Plans one template that reads an aggregates-only table. That table must be as {@link
 * TableInfo#coarse} has it.
 */
public final class RestrictedPlanner {
  private static final int MAX_CELLS = 1 << 21;

  /** Several cubes of this many cells fit the heap beside the largest. */
  private static final int SMALL_CELLS = 1 << 15;

  /** Of a percentile's tree. More leaves find it more closely, and add more noise to its rank. */
  private static final int MAX_RADIX = 32;

  private static final int MAX_NODES = 1 << 17;

  private final Template template;
  private final PlannerOptions options;
  private final TableInfo table;
  private final RowProtection protection;
  private final JoinedRows rows;
  private final List<Expr> compared = new ArrayList<>();
  private final Condition condition;
  private final PossibleValues possible;

  /** The one round, with the cube that it runs on. */
  public record Planned(Cubes cubes, Safeguard safeguard, Scheduled round, Explained explained) {}

  /** All that is fixed before a row is read. */
  private record Shape(
      List<Domain.Ordered> keys,
      int groups,
      Plan.@Nullable Descent tree,
      List<Domain> dimensions,
      Cube.Capacity capacity) {
    Cells newCells() {
      return new Cells(dimensions, groups * (tree == null ? 1 : tree.nodes()));
    }
  }

  /** Reads the joined tables and the published values. */
  public RestrictedPlanner(
      Template template, PlanRequest request, PlainRows tables, PlannerOptions options)
      throws SQLException {
    this.template = template;
    this.options = options;
    this.table = template.restricted().orElseThrow();
    this.protection = requireNonNull(table.policy().protection());
    Admission admission = new Admission(table);
    admission.check(template, request.template());
    this.rows = new JoinedRows(template.whole(), admission, tables);
    this.condition =
        Condition.of(
            template.source().where().stream().filter(Expr::holdsSecret).toList(), this::leaf);
    this.possible =
        new PossibleValues(
            Stream.of(
                    template.keys().stream(),
                    compared.stream(),
                    template.aggregates().stream()
                        .filter(part -> part.kind() != AggregateKind.COUNT))
                .flatMap(some -> some),
            rows,
            new Guard(template),
            options);
  }

  private Condition leaf(Expr value, boolean negated) {
    Expr dimension =
        value instanceof Expr.Match match
            ? match.operand()
            : Typing.call(Builtin.IS_TRUE, negated ? Typing.not(value) : value);
    if (!compared.contains(dimension)) {
      compared.add(dimension);
    }
    return value instanceof Expr.Match match
        ? new Condition.Compare(
            new Atom(
                compared.indexOf(dimension),
                negated ? match.comparison().negate() : match.comparison(),
                match.secret(),
                match.length()))
        : new Condition.IsTrue(compared.indexOf(dimension));
  }

  /** {@code awaitRoom} runs once, before a large cube is read. */
  public Planned plan(Runnable awaitRoom) throws SQLException {
    Shape shape = Deadline.within(Deadline.CIRCUITS, this::shape);
    int minimum = protection instanceof RowProtection.Exact exact ? exact.minGroup() : 0;
    boolean inClear =
        minimum > 0 && condition.parts().stream().allMatch(RestrictedPlanner::isEquality);
    BlindSearch search =
        Deadline.within(Deadline.CIRCUITS, () -> search(shape, inClear ? 0 : minimum));
    Measures measures = search.measures;
    Cube written = shape.newCells().cube(condition, measures, shape.capacity);
    int depth = search.round().depth();
    Column entity = entity();
    if (shape.capacity.cells() > SMALL_CELLS) {
      awaitRoom.run();
    }
    Cells cells = read(shape, measures, entity);
    if (inClear) {
      cells.replaceTotals(totals -> measures.withheld(totals, minimum));
    }
    Cube cube = cells.cube(search.empty.condition(), measures, shape.capacity);
    return new Planned(
        new Cubes(shape.groups, shape.keys, 0, shape.tree, List.of(cube), null, List.of()),
        measures.safeguard(),
        search.on(cube),
        new Explained(
            List.of(
                RoundPlanner.around(minimum > 0 ? "Minimum" : "Noise", written, options, depth)),
            depth));
  }

  /**
   * Under such conditions alone a group's answer is one cell, which the service can withhold
   * beforehand.
   */
  private static boolean isEquality(Condition part) {
    return part instanceof Condition.Compare compare
        && compare.atom().comparison() == Comparison.IN
        && compare.atom().length() == 1;
  }

  /** With a {@code minimum} of 0, the circuit withholds nothing. */
  private BlindSearch search(Shape shape, int minimum) {
    Function<Measures, BlindSearch> search =
        measures ->
            new BlindSearch(
                RoundPlanner.rewritten(
                    shape.newCells().cube(condition, measures, shape.capacity), options),
                measures,
                minimum,
                table.rows(),
                options);
    if (protection instanceof RowProtection.Noisy noise) {
      return search.apply(
          Measures.noisy(
              summands(clamps(noise)::summand), shape.tree == null ? 1 : 2, noise, table));
    }
    List<Summand> parts = summands(new ExactSums(rows, possible)::summand);
    BlindSearch apart = search.apply(Measures.exact(parts, table));
    if (minimum == 0
        || 2L * parts.size() * Math.max(shape.groups, shape.capacity.cells() / 2) > Limits.GROUPS) {
      return apart;
    }
    BlindSearch together = search.apply(Measures.sideBySide(parts, table));
    return together.isCheaperThan(apart) ? together : apart;
  }

  private @Nullable Column entity() {
    String name = table.policy().noise().map(RowProtection.Noisy::entity).orElse(null);
    return name == null
        ? null
        : table.columns().stream()
            .filter(column -> column.name().equalsIgnoreCase(name))
            .findFirst()
            .orElseThrow(
                () ->
                    table.restriction(
                        "it no longer has "
                            + name
                            + ", the column of its entities. Ask the provider to name another."));
  }

  private Shape shape() {
    List<Domain.Ordered> keys =
        template.keys().stream().map(key -> possible.listed(key, true)).toList();
    BigInteger combinations = new Domain.Product(keys).size();
    int groups =
        within(
            combinations,
            Limits.GROUPS,
            "its keys' published values have %s combinations, and the limit is %s. Group by fewer"
                + " or coarser keys.");
    Plan.Descent tree = template.ranked() == null ? null : tree(template.ranked(), groups);
    int results =
        within(
            combinations.multiply(BigInteger.valueOf(tree == null ? 1 : tree.nodes())),
            Limits.GROUPS,
            "its percentiles need %s counts, and the limit is %s. Group by fewer or coarser keys.");
    int mostRows = Ints.saturatedCast(table.rows());
    List<Domain> dimensions =
        IntStream.range(0, compared.size())
            .mapToObj(
                i -> possible.compared(compared.get(i), condition.atomsOn(i).toList(), mostRows))
            .toList();
    BigInteger points =
        dimensions.stream()
            .map(domain -> domain.size().add(domain.nullable() ? BigInteger.ONE : BigInteger.ZERO))
            .reduce(BigInteger.ONE, BigInteger::multiply);
    int resultsOfRow = tree == null ? 1 : 2;
    int cells =
        within(
            points
                .multiply(BigInteger.valueOf(results))
                .min(BigInteger.valueOf(table.rows() * resultsOfRow)),
            MAX_CELLS,
            "its keys and compared columns may have %s combinations, and the limit is %s. Use fewer"
                + " of them, or make a constant PUBLIC(...).");
    return new Shape(
        keys,
        groups,
        tree,
        dimensions,
        new Cube.Capacity(cells, points.min(BigInteger.valueOf(mostRows)).intValue()));
  }

  private int within(BigInteger amount, int limit, String cause) {
    if (amount.compareTo(BigInteger.valueOf(limit)) > 0) {
      throw new TacitException(
          ErrorCode.LIMIT_EXCEEDED, table.restriction(cause.formatted(amount, limit)).getMessage());
    }
    return amount.intValue();
  }

  private Clamps clamps(RowProtection.Noisy noise) {
    return new Clamps(rows, possible, noise::boundsOf);
  }

  private List<Summand> summands(Function<Expr, Summand> sum) {
    return template.ranked() != null
        ? List.of(Summand.count(null))
        : template.aggregates().stream()
            .map(
                part ->
                    part.kind() == AggregateKind.SUM
                        ? sum.apply(part.args().get(0))
                        : Summand.count(
                            part.args().isEmpty() ? null : ExactSums.simplest(part.args().get(0))))
            .toList();
  }

  /** Over the published values, or else evenly over the bounds. */
  private Plan.Descent tree(Expr value, int groups) {
    if (!(protection instanceof RowProtection.Noisy noise)) {
      throw table.restriction(
          "MIN, MAX or a percentile is the value of one row. Count the rows on each side of a"
              + " constant instead.");
    }
    Domain.Ordered values;
    if (!value.type().numeric() || possible.of(value).isPresent()) {
      values = possible.listed(value, false);
    } else {
      Clamps.Clamped clamped = clamps(noise).of(value);
      int scale = Clamps.scale(clamped);
      BigDecimal low = clamped.bounds().low().setScale(scale, RoundingMode.FLOOR);
      BigDecimal high = clamped.bounds().high().setScale(scale, RoundingMode.CEILING);
      values =
          new Domain.Range(
              value.type(),
              low,
              BigDecimal.ONE.scaleByPowerOfTen(-scale),
              high.subtract(low).unscaledValue().add(BigInteger.ONE),
              false);
    }
    double leaves =
        Math.min(
            Math.ceil(Math.sqrt(values.size().doubleValue())),
            Math.sqrt((double) MAX_NODES / groups));
    return new Plan.Descent(
        (int) Math.max(2, Math.min(leaves, Math.min(MAX_RADIX, options.descentRadix()))), values);
  }

  private Cells read(Shape shape, Measures measures, @Nullable Column entity) throws SQLException {
    Cells cells = shape.newCells();
    List<Expr> keys = template.keys().stream().map(rows::onRow).toList();
    List<Expr> dimensions = compared.stream().map(rows::onRow).toList();
    List<Summand> summands =
        measures.summands().stream().map(summand -> summand.onRow(rows)).toList();
    Expr ranked = template.ranked() == null ? null : rows.onRow(template.ranked());
    Function<List<@Nullable Object>, @Nullable List<BigInteger>> keyCodes = codes(keys, shape.keys);
    Function<List<@Nullable Object>, @Nullable List<BigInteger>> codes =
        codes(dimensions, shape.dimensions);
    EntitySample sample =
        new EntitySample(
            table.policy().noise().map(RowProtection.Noisy::unitRows).orElse(1),
            options.random(),
            (row, count) -> {
              List<BigInteger> key = keyCodes.apply(row);
              List<BigInteger> point = codes.apply(row);
              if (key == null || point == null) {
                return;
              }
              int group = 0;
              for (int i = 0; i < key.size(); i++) {
                group = group * shape.keys.get(i).extent().intValue() + key.get(i).intValue();
              }
              List<BigInteger> shares =
                  summands.stream().map(summand -> summand.share(row)).toList();
              for (int result :
                  ranked == null
                      ? List.of(group)
                      : nodes(requireNonNull(shape.tree), group, JoinedRows.valueOf(ranked, row))) {
                cells.add(result, point, shares, count);
              }
            });
    rows.forEach(entity, sample);
    sample.flush();
    return cells;
  }

  private static List<Integer> nodes(Plan.Descent tree, int group, @Nullable Object value) {
    if (value == null) {
      return List.of();
    }
    int leaf = Cells.code(tree.values(), value).divide(tree.leafCodes()).intValue();
    return List.of(
        group * tree.nodes() + leaf / tree.radix(), group * tree.nodes() + tree.radix() + leaf);
  }

  /** Gives a row's codes, or null if one is a NULL that its domain has no place for. */
  private static Function<List<@Nullable Object>, @Nullable List<BigInteger>> codes(
      List<Expr> values, List<? extends Domain> domains) {
    List<Map<@Nullable Object, BigInteger>> known =
        Stream.<Map<@Nullable Object, BigInteger>>generate(HashMap::new)
            .limit(values.size())
            .toList();
    return row -> {
      List<BigInteger> codes = new ArrayList<>();
      for (int i = 0; i < values.size(); i++) {
        Domain domain = domains.get(i);
        Object value = JoinedRows.valueOf(values.get(i), row);
        if (value == null && !domain.nullable()) {
          return null;
        }
        codes.add(known.get(i).computeIfAbsent(value, absent -> Cells.code(domain, value)));
      }
      return codes;
    };
  }
}
