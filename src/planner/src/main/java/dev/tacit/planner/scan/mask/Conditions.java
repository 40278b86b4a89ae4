package dev.tacit.planner.scan.mask;

import dev.tacit.planner.scan.column.RowGraph;
import dev.tacit.planner.scan.column.RowValue;
import dev.tacit.planner.scan.column.StoredColumns;
import dev.tacit.planner.scan.owner.Expressions;
import dev.tacit.planner.scan.owner.SignedCondition;
import dev.tacit.protocol.encrypted.CalendarShape;
import dev.tacit.protocol.encrypted.ColumnShape;
import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.table.DataType;
import dev.tacit.protocol.table.Role;
import dev.tacit.sql.algebra.Builtin;
import dev.tacit.sql.algebra.Exact;
import dev.tacit.sql.algebra.Expr;
import dev.tacit.sql.algebra.Expr.ColumnRef;
import dev.tacit.sql.algebra.Prediction;
import dev.tacit.sql.algebra.SqlWriter;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Turns conditions on one table into masks, each by the way that takes the fewest secret scalars.
 */
public final class Conditions {
  /** A truth table this small costs less than any other way. */
  private static final int TINY_BITS = 4;

  /** A truth table this small costs less than taking an unusual condition apart. */
  private static final int SMALL_BITS = 8;

  private static final int MAX_ENUMERATED_SCALARS = 1 << 14;
  private static final int MAX_CHOICES = 512;

  private final StoredColumns stored;
  private final RowGraph graph;
  private final Comparisons comparisons;
  private final Map<SignedCondition, RowValue> masks = new HashMap<>();
  private int choices;

  public Conditions(StoredColumns stored) {
    this.stored = stored;
    this.graph = stored.graph;
    this.comparisons = new Comparisons(stored);
  }

  public RowValue mask(SignedCondition claim) {
    RowValue mask = masks.get(claim);
    if (mask == null) {
      mask = graph.product(factors(List.of(claim)));
      masks.put(claim, mask);
    }
    return mask;
  }

  /** Masks whose product is 1 where all the claims hold. */
  public List<RowValue> factors(List<SignedCondition> claims) {
    List<RowValue> factors = new ArrayList<>();
    byColumns(claims.stream().flatMap(claim -> claim.parts(true)))
        .forEach(
            (columns, group) -> {
              if (stored.obstacles.any()) {
                return;
              }
              if (prefersTable(columns, group)) {
                factors.add(
                    TruthTable.of(
                        stored,
                        columns,
                        row -> group.stream().allMatch(claim -> claim.holds(row))));
                return;
              }
              List<ColumnComparison> bounds = new ArrayList<>();
              for (SignedCondition claim : group) {
                bound(claim)
                    .ifPresentOrElse(
                        bounds::add,
                        () ->
                            factors.addAll(claim.connective() ? List.of(any(claim)) : atom(claim)));
              }
              if (!bounds.isEmpty()) {
                factors.add(comparisons.range(bounds, UnaryOperator.identity()));
              }
            });
    return factors;
  }

  private RowValue any(SignedCondition disjunction) {
    return graph.not(graph.product(misses(disjunction)));
  }

  /** Masks whose product is 1 where no branch of an OR holds. */
  public List<RowValue> misses(SignedCondition disjunction) {
    List<RowValue> misses = new ArrayList<>();
    byColumns(disjunction.parts(false))
        .forEach(
            (columns, group) -> {
              if (prefersTable(columns, group)) {
                misses.add(
                    TruthTable.of(
                        stored,
                        columns,
                        row -> group.stream().noneMatch(claim -> claim.holds(row))));
              } else {
                List<ColumnComparison> bounds = new ArrayList<>();
                group.forEach(
                    claim ->
                        bound(claim)
                            .ifPresentOrElse(
                                bounds::add, () -> misses.add(graph.not(mask(claim)))));
                if (!bounds.isEmpty()) {
                  misses.add(comparisons.noneOf(bounds));
                }
              }
            });
    return misses;
  }

  private static Map<Set<ColumnRef>, List<SignedCondition>> byColumns(
      Stream<SignedCondition> claims) {
    return claims.collect(
        Collectors.groupingBy(
            claim -> Expressions.columns(claim.condition()),
            LinkedHashMap::new,
            Collectors.toList()));
  }

  private boolean prefersTable(Set<ColumnRef> columns, List<SignedCondition> claims) {
    int bits = stored.bits(columns);
    List<SignedCondition> atoms =
        claims.stream()
            .flatMap(SignedCondition::atoms)
            .filter(atom -> plane(atom).isEmpty())
            .toList();
    if (atoms.isEmpty()
        || bits > TruthTable.MAX_BITS
        || !columns.stream()
            .allMatch(column -> stored.shape(column).enumerable() && stored.searchable(column))) {
      return false;
    }
    if (bits <= TINY_BITS || columns.size() > 1) {
      return bits <= TINY_BITS;
    }
    ColumnShape shape = stored.shape(columns.iterator().next());
    // A condition that will need a table anyway might as well take the rest of its column with it.
    long scalars =
        atoms.stream()
            .mapToLong(
                atom ->
                    probe(atom)
                        .map(probe -> (long) probe.length() * shape.digitPlanes())
                        .orElse(bits <= SMALL_BITS || !separable(atom) ? 1L << bits : 0))
            .sum();
    return scalars >= 1L << bits;
  }

  /** Not if a part could fail on the values that a CASE keeps from it. */
  private static boolean separable(SignedCondition atom) {
    if (atom.condition()
        .walk()
        .anyMatch(
            part ->
                part.is(Builtin.SQRT)
                    || part.is(Builtin.DOUBLE_SQRT)
                    || ((part.is(Builtin.DIVIDE)
                            || part.is(Builtin.DOUBLE_DIVIDE)
                            || part.is(Builtin.MOD))
                        && !part.args().get(1).constant()))) {
      return false;
    }
    return atom.condition().is(Builtin.IS_TRUE)
        || atom.condition().is(Builtin.IS_NULL)
        || atom.condition().args().stream().distinct().count() < atom.condition().args().size()
        || Choice.within(atom.condition()).isPresent();
  }

  private Optional<ColumnComparison> probe(SignedCondition claim) {
    List<ColumnRef> columns = List.copyOf(Expressions.columns(claim.condition()));
    return columns.size() == 1
        ? ColumnComparison.of(claim, columns.get(0), stored.shape(columns.get(0)))
        : Optional.empty();
  }

  private Optional<ColumnComparison> bound(SignedCondition claim) {
    return probe(claim).filter(probe -> !probe.comparison().list());
  }

  /** The mask of a claim that is stored as it is. */
  private Optional<RowValue> plane(SignedCondition claim) {
    Expr condition = claim.condition();
    if (condition.is(Builtin.IS_NULL) && condition.args().get(0) instanceof ColumnRef column) {
      return Optional.of(claim.wanted() ? graph.not(stored.known(column)) : stored.known(column));
    }
    return condition instanceof ColumnRef flag
        ? Optional.of(stored.digits(flag).get(0).positions().get(claim.wanted() ? 1 : 0))
        : Optional.empty();
  }

  private List<RowValue> atom(SignedCondition claim) {
    return probe(claim)
        .map(probe -> comparisons.of(probe, UnaryOperator.identity()))
        .or(() -> inWords(claim) ? ComputedComparison.of(stored, claim) : Optional.empty())
        .orElseGet(
            () ->
                List.of(
                    plane(claim)
                        .or(() -> predicted(claim))
                        .or(() -> definite(claim))
                        .or(() -> inWords(claim) ? Optional.empty() : aligned(claim))
                        .or(() -> chosen(claim))
                        .or(() -> inWords(claim) ? Optional.empty() : enumerated(claim))
                        .orElseGet(() -> table(claim))));
  }

  private boolean inWords(SignedCondition claim) {
    return Expressions.columns(claim.condition()).stream()
        .anyMatch(column -> stored.shape(column).inWords());
  }

  /**
   * One product for each leaf of a tree, so that its depth grows with the logarithm of the tree's.
   */
  private Optional<RowValue> predicted(SignedCondition claim) {
    return Prediction.within(claim.condition())
        .map(
            tree -> {
              List<RowValue> leaves = new ArrayList<>();
              for (Prediction.Leaf leaf : tree.leaves()) {
                Expr settled = tree.replace(claim.condition(), leaf.label());
                if (!Exact.vanishes(settled)) {
                  List<RowValue> factors = new ArrayList<>(path(leaf));
                  factors.add(mask(new SignedCondition(settled, claim.wanted())));
                  leaves.add(graph.product(factors));
                }
              }
              return graph.sum(leaves);
            });
  }

  /**
   * The factors of 1 where a row reaches the leaf. Each test is made once, for all its outcomes.
   */
  public List<RowValue> path(Prediction.Leaf leaf) {
    return leaf.path().stream()
        .map(
            turn -> {
              RowValue holds = graph.whole(mask(new SignedCondition(turn.test(), true)));
              return switch (turn.outcome()) {
                case TRUE -> holds;
                case NOT_TRUE -> graph.not(holds);
                case FALSE -> graph.minus(mask(new SignedCondition(turn.unknown(), false)), holds);
              };
            })
        .toList();
  }

  /** IS TRUE and IS NULL, which are never unknown. */
  private Optional<RowValue> definite(SignedCondition claim) {
    if (claim.condition().is(Builtin.IS_TRUE)) {
      RowValue holds = mask(new SignedCondition(claim.condition().args().get(0), true));
      return Optional.of(claim.wanted() ? holds : graph.not(holds));
    }
    return claim.condition().is(Builtin.IS_NULL)
        ? known(claim.condition().args().get(0))
            .map(known -> claim.wanted() ? graph.not(known) : known)
        : Optional.empty();
  }

  private Optional<RowValue> known(Expr value) {
    if (!Expressions.strict(value)) {
      return value.type().equals(DataType.BOOLEAN)
          ? Optional.of(
              graph.sum(
                  List.of(
                      mask(new SignedCondition(value, true)),
                      mask(new SignedCondition(value, false)))))
          : Optional.empty();
    }
    return Optional.of(
        graph.product(
            Stream.concat(
                    Expressions.columns(value).stream().map(stored::known),
                    Expressions.nullableConstants(value)
                        .map(
                            constant ->
                                TruthTable.of(
                                    stored, Set.of(), row -> row.evaluate(constant) != null)))
                .toList()));
  }

  private Optional<RowValue> aligned(SignedCondition claim) {
    List<Expr> sides = claim.condition().args().stream().map(this::withoutDayCast).toList();
    return ColumnComparison.comparison(claim)
        .flatMap(
            comparison ->
                sides.get(0) instanceof ColumnRef left
                        && sides.get(1) instanceof ColumnRef right
                        && stored.grid(left).equals(stored.grid(right))
                        && (comparison.list() || stored.shape(left).ordered() || left.equals(right))
                    ? Optional.of(comparisons.aligned(left, comparison, right))
                    : Optional.empty());
  }

  /** The start of a day compares alike as a date and as a timestamp. */
  private Expr withoutDayCast(Expr side) {
    return side.is(Builtin.CAST)
            && side.args().get(0) instanceof ColumnRef day
            && stored.unit(day).equals(Optional.of(CalendarShape.Unit.DAY))
            && Stream.of(side, day)
                .allMatch(
                    value ->
                        value.type().equals(DataType.DATE)
                            || value.type().equals(DataType.TIMESTAMP))
        ? day
        : side;
  }

  private Optional<RowValue> chosen(SignedCondition claim) {
    if (++choices > MAX_CHOICES) {
      return Optional.of(
          unfit(
              claim,
              new TacitException(
                  ErrorCode.LIMIT_EXCEEDED,
                  "A condition has too many cases for an encrypted table. Use fewer CASE and"
                      + " COALESCE in it.")));
    }
    return Choice.within(claim.condition())
        .map(
            choice -> {
              RowValue taken = mask(new SignedCondition(choice.condition(), true));
              return graph.sum(
                  List.of(
                      graph.times(
                          taken, mask(new SignedCondition(choice.whenTrue(), claim.wanted()))),
                      graph.times(
                          graph.not(taken),
                          mask(new SignedCondition(choice.otherwise(), claim.wanted())))));
            });
  }

  /** A comparison of two columns, as one probe of the wider for each value of the narrower. */
  private Optional<RowValue> enumerated(SignedCondition claim) {
    List<ColumnRef> columns =
        Expressions.columns(claim.condition()).stream()
            .sorted(Comparator.comparingInt(column -> stored.shape(column).bits()))
            .toList();
    if (columns.size() != 2) {
      return Optional.empty();
    }
    ColumnRef narrow = columns.get(0);
    ColumnShape wide = stored.shape(columns.get(1));
    // A column that lacks its planes must not make any number of codes seem free.
    int planes = (wide.filters() ? wide : wide.withRoles(List.of(Role.FILTER))).digitPlanes();
    return ColumnComparison.of(claim, columns.get(1), wide)
        .filter(probe -> Expressions.strict(probe.operand()) && stored.bits(columns) > SMALL_BITS)
        .filter(
            probe ->
                Math.scalb((double) probe.length() * planes, stored.shape(narrow).bits())
                    <= MAX_ENUMERATED_SCALARS)
        .map(
            probe ->
                graph.sum(
                    stored.key(narrow).codes().stream()
                        .map(
                            code ->
                                graph.times(
                                    graph.product(stored.is(narrow, code)),
                                    graph.product(
                                        comparisons.of(probe, owner -> owner.at(narrow, code)))))
                        .toList()));
  }

  private RowValue table(SignedCondition claim) {
    Set<ColumnRef> columns = Expressions.columns(claim.condition());
    columns.stream().filter(column -> !stored.shape(column).filters()).forEach(stored::digits);
    if (stored.obstacles.any()) {
      return graph.zero;
    }
    if (columns.size() == 1 && !stored.searchable(columns.iterator().next())) {
      stored.obstacles.risk(columns.iterator().next().source());
      return CodeRuns.of(stored, columns.iterator().next(), claim);
    }
    if (stored.bits(columns) <= TruthTable.MAX_BITS
        && columns.stream().allMatch(stored::searchable)) {
      return TruthTable.of(stored, columns, claim::holds);
    }
    List<Expr> sides = claim.condition().args();
    String names =
        columns.stream()
            .map(column -> stored.shape(column).name())
            .collect(Collectors.joining(" and "));
    if (sides.size() == 2
        && sides.get(0) instanceof ColumnRef left
        && sides.get(1) instanceof ColumnRef right
        && ColumnComparison.comparison(claim)
            .filter(comparison -> comparison.list() || !stored.shape(left).text())
            .isPresent()) {
      String domain =
          " SET DOMAIN "
              + SqlWriter.name(
                  Objects.requireNonNullElse(
                      stored.shape(left).domain(), stored.shape(left).name()));
      return unfit(
          claim,
          new TacitException(
              ErrorCode.MISSING_ROLE,
              "Columns "
                  + names
                  + " need a shared domain to be compared. Run: "
                  + stored.alter(left)
                  + domain
                  + "; "
                  + stored.alter(right)
                  + domain));
    }
    return unfit(
        claim,
        new TacitException(
            ErrorCode.UNSUPPORTED,
            "This condition computes on "
                + names
                + ", which can be done for "
                + TruthTable.MAX_BITS
                + " encrypted bits and not for "
                + stored.bits(columns)
                + ". Compare the column itself, or store the computed value as a column."));
  }

  private RowValue unfit(SignedCondition claim, TacitException refusal) {
    stored.obstacles.add(refusal, claim.condition().walk());
    return graph.zero;
  }
}
