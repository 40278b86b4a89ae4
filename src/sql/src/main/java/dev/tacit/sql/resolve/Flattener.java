package dev.tacit.sql.resolve;

import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.limit.Deadline;
import dev.tacit.protocol.limit.SqlLimit;
import dev.tacit.protocol.table.DataType;
import dev.tacit.protocol.table.TableInfo;
import dev.tacit.sql.Position;
import dev.tacit.sql.algebra.AggregateKind;
import dev.tacit.sql.algebra.Block;
import dev.tacit.sql.algebra.Block.Joined;
import dev.tacit.sql.algebra.Builtin;
import dev.tacit.sql.algebra.Expr;
import dev.tacit.sql.algebra.Expr.ColumnRef;
import dev.tacit.sql.algebra.SortOrder;
import dev.tacit.sql.algebra.Statistics;
import dev.tacit.sql.algebra.Typing;
import dev.tacit.sql.rule.BlockRules;
import dev.tacit.sql.secret.Aggregator;
import dev.tacit.sql.secret.RowWindow;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.calcite.rel.RelFieldCollation;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rel.core.CorrelationId;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rel.core.TableScan;
import org.apache.calcite.rel.core.Union;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexCorrelVariable;
import org.apache.calcite.rex.RexFieldAccess;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexSubQuery;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.type.SqlTypeName;

/**
 * Turns Calcite's algebra into a {@link Block}. Filters are pulled up through projections, inner
 * joins and the kept side of outer joins, which brings every secret predicate that can be evaluated
 * on a cube to the top.
 */
final class Flattener {
  private final Position start;
  private final BlockRules rules;
  private final Map<CorrelationId, List<Expr>> outerRows = new HashMap<>();
  private final Map<String, Long> tables = new TreeMap<>();
  private int sources;
  private int scans;

  Flattener(Position start, BlockRules rules) {
    this.rules = rules;
    this.start = start;
  }

  Map<String, Long> tables() {
    return tables;
  }

  /** The rows of a relation, as a block that does not aggregate. */
  Block rows(RelNode rel) {
    Deadline.check();
    if (rel instanceof TableScan scan) {
      SqlLimit.TABLES.require(++scans);
      TableInfo table = scan.getTable().unwrapOrThrow(Resolver.CatalogTable.class).info();
      tables.put(table.name(), table.version());
      int id = ++sources;
      return new Block(
          new Block.Stored(id, table),
          List.of(),
          table.columns().stream()
              .<Expr>map(c -> new ColumnRef(id, c.name(), c.type(), c.nullable(), true))
              .toList(),
          null);
    } else if (rel instanceof Filter filter) {
      Block input = rows(filter.getInput());
      filter.getVariablesSet().forEach(variable -> outerRows.put(variable, input.outputs()));
      return input.withWhere(
          concat(input.where(), conjuncts(expression(filter.getCondition(), input.outputs()))));
    } else if (rel instanceof Project project) {
      Block input = rows(project.getInput());
      project.getVariablesSet().forEach(variable -> outerRows.put(variable, input.outputs()));
      return input.select(expressions(project.getProjects(), input.outputs()));
    } else if (rel instanceof Join join) {
      return join(join);
    } else if (rel instanceof Aggregate aggregate) {
      return aggregation(aggregate);
    } else if (rel instanceof Sort sort) {
      Block input = rows(sort.getInput());
      return Block.over(new Block.Sorted(++sources, input, order(sort)), input.outputs());
    } else if (rel instanceof Union union && union.all) {
      List<Block> branches = union.getInputs().stream().map(this::rows).toList();
      return start.locate(() -> Unions.of(branches, ++sources));
    } else if (rel instanceof org.apache.calcite.rel.core.Values one
        && one.getTuples().size() == 1) {
      return new Block(new Block.Unit(++sources), List.of(), List.of(Typing.integer(0)), null);
    }
    throw unsupported("This kind of FROM item is not supported. Use tables, joins and subqueries.");
  }

  private static SortOrder order(Sort sort) {
    return RowWindow.order(
        sort.getCollation().getFieldCollations().stream()
            .map(
                key ->
                    new SortOrder.Key(
                        key.getFieldIndex(),
                        key.direction.isDescending(),
                        key.nullDirection == RelFieldCollation.NullDirection.FIRST))
            .toList(),
        sort);
  }

  private Block aggregation(Aggregate aggregate) {
    if (aggregate.getGroupType() != Aggregate.Group.SIMPLE) {
      throw unsupported("Grouping sets are not supported. Run a query for each.");
    }
    Block input = rows(aggregate.getInput());
    List<Expr> keys = aggregate.getGroupSet().asList().stream().map(input.outputs()::get).toList();
    int id = ++sources;
    List<Expr> parts = new ArrayList<>();
    Function<Expr.Aggregation, Expr> column =
        part -> {
          if (!parts.contains(part)) {
            parts.add(part);
          }
          return ColumnRef.to(id, keys.size() + parts.indexOf(part), part);
        };
    List<Expr> outputs = new ArrayList<>();
    keys.forEach(key -> outputs.add(ColumnRef.to(id, outputs.size(), key)));
    for (AggregateCall call : aggregate.getAggCallList()) {
      List<Expr> args = call.getArgList().stream().map(input.outputs()::get).toList();
      Set<Integer> read =
          args.stream().flatMap(arg -> arg.sources().stream()).collect(Collectors.toSet());
      if (!read.isEmpty() && input.from().parts().noneMatch(leaf -> read.contains(leaf.id()))) {
        throw unsupported(
            "An aggregate in a subquery reads only the outer query's columns. Move it to the outer"
                + " query.");
      }
      AggregateKind kind = ((Aggregator) call.getAggregation()).aggregate();
      outputs.add(
          position(call.getParserPosition())
              .locate(
                  () ->
                      Statistics.expand(
                          Typing.aggregation(kind, args, call.isDistinct()), column)));
    }
    if (keys.isEmpty() && parts.isEmpty()) {
      parts.add(Typing.rowCount());
    }
    return new Block(new Block.Derived(id, input.aggregate(keys, parts)), List.of(), outputs, null);
  }

  private Block join(Join join) {
    Block left = rows(join.getLeft());
    Block right = rows(join.getRight());
    if (!join.getJoinType().projectsRight()) {
      throw unsupported("This kind of join is not supported. Use EXISTS.");
    }
    left = join.getJoinType().generatesNullsOnLeft() ? padded(left) : left;
    right = join.getJoinType().generatesNullsOnRight() ? padded(right) : right;
    List<Expr> outputs = concat(left.outputs(), right.outputs());
    List<Expr> where = concat(left.where(), right.where());
    join.getVariablesSet().forEach(variable -> outerRows.put(variable, outputs));
    List<Expr> on =
        join.getCondition().isAlwaysTrue() && join.getJoinType() == JoinRelType.INNER
            ? List.of()
            : conjuncts(expression(join.getCondition(), outputs));
    return switch (join.getJoinType()) {
      case INNER ->
          new Block(
              new Joined(Joined.Kind.CROSS, left.from(), right.from(), List.of()),
              concat(where, on),
              outputs,
              null);
      case LEFT ->
          new Block(
              new Joined(Joined.Kind.LEFT, left.from(), right.from(), on), where, outputs, null);
      case RIGHT ->
          new Block(
              new Joined(Joined.Kind.LEFT, right.from(), left.from(), on), where, outputs, null);
      case FULL ->
          new Block(
              new Joined(Joined.Kind.FULL, left.from(), right.from(), on), where, outputs, null);
      default ->
          throw unsupported("This kind of join is not supported. Use an inner or outer join.");
    };
  }

  /**
   * The side of an outer join that gets NULLs. Its filters and expressions must stay below the
   * join.
   */
  private Block padded(Block side) {
    boolean bare =
        side.where().isEmpty() && side.outputs().stream().allMatch(ColumnRef.class::isInstance);
    Block plain = bare ? side : derive(side);
    return new Block(
        plain.from(),
        List.of(),
        plain.outputs().stream()
            .map(ColumnRef.class::cast)
            .<Expr>map(c -> new ColumnRef(c.source(), c.name(), c.type(), true, c.bigint()))
            .toList(),
        null);
  }

  private Block derive(Block inner) {
    return Block.over(new Block.Derived(++sources, inner), inner.outputs());
  }

  private List<Expr> expressions(List<RexNode> nodes, List<Expr> row) {
    return nodes.stream().map(node -> expression(node, row)).toList();
  }

  private Expr expression(RexNode node, List<Expr> row) {
    Deadline.check();
    Expr expression = translate(node, row);
    // Typing walks its arguments, so each is bounded before the next is built on it.
    return node instanceof RexInputRef ? expression : Growth.bounded(expression);
  }

  private Expr translate(RexNode node, List<Expr> row) {
    if (node instanceof RexInputRef input) {
      return row.get(input.getIndex());
    } else if (node instanceof RexFieldAccess access
        && access.getReferenceExpr() instanceof RexCorrelVariable variable) {
      List<Expr> outer = outerRows.get(variable.id);
      if (outer == null || outer.size() != variable.getType().getFieldCount()) {
        throw unsupported(
            "A subquery cannot use the outer query's columns in this place. Move it to WHERE or"
                + " SELECT, or use a join.");
      }
      return outer.get(access.getField().getIndex());
    } else if (node instanceof RexSubQuery subquery) {
      return subquery(subquery, row);
    } else if (node instanceof RexLiteral literal && literal.getTypeName() == SqlTypeName.BOOLEAN) {
      return new Expr.Literal(literal.getValueAs(Boolean.class), DataType.BOOLEAN);
    } else if (node instanceof RexCall call) {
      return Calls.translate(
          call, position(call.getParserPosition()), operand -> expression(operand, row));
    }
    throw unsupported("A number in this place is not supported. Name a column.");
  }

  private Expr subquery(RexSubQuery subquery, List<Expr> row) {
    Block block = rows(subquery.rel);
    List<Expr> args = expressions(subquery.getOperands(), row);
    if (subquery.getKind() == SqlKind.EXISTS) {
      return Expr.Subquery.exists(block);
    }
    if (subquery.getKind() == SqlKind.SCALAR_QUERY) {
      return scalar(block);
    }
    List<Expr> sides =
        start.locate(() -> Typing.call(Builtin.EQUAL, args.get(0), block.outputs().get(0))).args();
    DataType common = Typing.common(sides);
    if (common.kind() == DataType.Kind.DECIMAL && common.precision() <= DataType.MAX_PRECISION) {
      // Left to itself, a database may compare unlike numbers in floating point.
      sides = sides.stream().map(side -> Typing.cast(side, common)).toList();
    }
    return new Expr.Subquery(
        Expr.Subquery.Use.IN,
        sides.subList(0, 1),
        new Block(block.from(), block.where(), sides.subList(1, 2), null),
        DataType.BOOLEAN);
  }

  /** Arithmetic on a total moves out of its subquery, with any secret or quotient in it. */
  private static Expr scalar(Block block) {
    if (block.where().isEmpty()
        && block.from() instanceof Block.Derived derived
        && derived.block().total()) {
      Expr value = block.outputs().get(0);
      if (value.sources().contains(derived.id()) && !value.holdsSubquery()) {
        return value.replace(
            part ->
                part instanceof ColumnRef column && column.source() == derived.id()
                    ? Expr.Subquery.scalar(block.select(List.of(column)))
                    : null);
      }
    }
    return Expr.Subquery.scalar(block);
  }

  private List<Expr> conjuncts(Expr condition) {
    if (!condition.type().equals(DataType.BOOLEAN)) {
      throw start.error(
          ErrorCode.INVALID_QUERY,
          "WHERE and ON need a condition, not "
              + condition.type()
              + ". Compare the value with something.");
    }
    return rules.conjuncts(List.of(condition));
  }

  private static List<Expr> concat(List<Expr> a, List<Expr> b) {
    return Stream.concat(a.stream(), b.stream()).toList();
  }

  private Position position(SqlParserPos pos) {
    return pos.getLineNum() > 0 ? new Position(pos.getLineNum(), pos.getColumnNum()) : start;
  }

  private TacitException unsupported(String message) {
    return start.error(ErrorCode.UNSUPPORTED, message);
  }
}
