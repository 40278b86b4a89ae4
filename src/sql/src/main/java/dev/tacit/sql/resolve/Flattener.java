package dev.tacit.sql.resolve;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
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
import dev.tacit.sql.algebra.Typing;
import dev.tacit.sql.rule.BlockRules;
import dev.tacit.sql.secret.Aggregator;
import dev.tacit.sql.secret.OpaqueOperator;
import dev.tacit.sql.secret.RowWindow;
import dev.tacit.sql.secret.RowsOperator;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.calcite.rel.RelFieldCollation;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Intersect;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.RepeatUnion;
import org.apache.calcite.rel.core.SetOp;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rel.core.Spool;
import org.apache.calcite.rel.core.TableScan;
import org.apache.calcite.rel.core.Union;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexSubQuery;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.util.Util;
import org.jspecify.annotations.Nullable;

/**
 * Turns Calcite's algebra into a {@link Block}. Filters are pulled up through projections, inner
 * joins and the kept side of outer joins, which brings every secret predicate that can be evaluated
 * on a cube to the top.
 */
final class Flattener {
  private final Position start;
  private final BlockRules rules;

  /** The FROM items that subqueries read, in the order in which they were met. */
  private final List<Item> items = new ArrayList<>();

  private final Map<String, Block> previousLevels = new HashMap<>();

  /** The values of the calls that a source computes. */
  private final IdentityHashMap<RexCall, Expr> computed = new IdentityHashMap<>();

  private final Map<String, Long> tables = new TreeMap<>();
  private final Context context;
  private int scans;

  /** What each column of an item has become; null if an aggregation has dropped it. */
  private record Item(int number, List<@Nullable Expr> columns) {}

  Flattener(Position start, BlockRules rules, Context context) {
    this.context = context;
    this.rules = rules;
    this.start = start;
  }

  Map<String, Long> tables() {
    return tables;
  }

  /** The rows of the whole query, in their order. */
  Block answer(RelNode rel) {
    return ordered(rel).settled(context);
  }

  /** The rows of a relation, as a block that does not aggregate. */
  private Block rows(RelNode rel) {
    return ordered(rel).rows();
  }

  private Ordered ordered(RelNode rel) {
    Deadline.check();
    if (rel instanceof FromItem item) {
      Ordered input = ordered(item.getInput());
      items.add(new Item(item.number, new ArrayList<>(input.rows().outputs())));
      return input;
    } else if (rel instanceof Filter filter) {
      Ordered input = ordered(filter.getInput());
      Block rows = input.rows();
      return input.with(
          rows.withWhere(
              concat(rows.where(), conjuncts(expression(filter.getCondition(), rows.outputs())))));
    } else if (rel instanceof Project project) {
      return project(project);
    } else if (rel instanceof Sort sort) {
      return sort(sort);
    }
    return new Ordered(unordered(rel));
  }

  private Block unordered(RelNode rel) {
    if (rel instanceof TableScan scan) {
      return table(scan);
    } else if (rel instanceof Join join) {
      return join(join);
    } else if (rel instanceof Aggregate aggregate) {
      return aggregation(aggregate);
    } else if (rel instanceof RepeatUnion recursion) {
      return recursion(recursion);
    } else if (rel instanceof Spool spool) {
      return rows(spool.getInput());
    } else if (rel instanceof SetOp operation) {
      List<Block> branches = operation.getInputs().stream().map(this::rows).toList();
      return start.locate(
          () ->
              operation instanceof Union
                  ? SetOperations.union(branches, context.newSource())
                  : SetOperations.compare(
                      branches.get(0),
                      branches.get(1),
                      operation instanceof Intersect,
                      operation.all,
                      context));
    }
    // What is left is the one row of a SELECT without FROM.
    if (((org.apache.calcite.rel.core.Values) rel).getTuples().size() != 1) {
      throw new IllegalArgumentException("Calcite has folded rows");
    }
    return unit(List.of(Typing.integer(0)));
  }

  private Block unit(List<Expr> outputs) {
    return new Block(new Block.Unit(context.newSource()), List.of(), outputs, null);
  }

  private Block table(TableScan scan) {
    SqlLimit.TABLES.require(++scans);
    Resolver.CatalogTable stored = scan.getTable().unwrap(Resolver.CatalogTable.class);
    if (stored == null) {
      Block previous = previousLevels.remove(Util.last(scan.getTable().getQualifiedName()));
      if (previous == null) {
        throw unsupported(
            "A recursive query must be a UNION whose second part reads it once, in FROM. Rewrite it"
                + " so.");
      }
      return previous;
    }
    TableInfo table = stored.info();
    tables.put(table.name(), table.version());
    int id = context.newSource();
    return new Block(
        new Block.Stored(id, table),
        List.of(),
        table.columns().stream()
            .<Expr>map(c -> new ColumnRef(id, c.name(), c.type(), c.nullable(), true))
            .toList(),
        null);
  }

  private Block recursion(RepeatUnion union) {
    String name = Util.last(requireNonNull(union.getTransientTable()).getQualifiedName());
    return SetOperations.recursion(
        rows(union.getSeedRel()),
        previous -> {
          previousLevels.put(name, previous);
          return rows(union.getIterativeRel());
        },
        !union.all,
        context);
  }

  private Ordered project(Project project) {
    List<RexNode> nodes = project.getProjects();
    Ordered input = ordered(project.getInput());
    if (!calls(nodes, RowsOperator.ValuesColumn.class).isEmpty()) {
      return new Ordered(values(nodes));
    }
    List<RexCall> windowCalls = calls(nodes, RowsOperator.Over.class);
    List<RexCall> seriesCalls = calls(nodes, RowsOperator.Series.class);
    if (windowCalls.isEmpty() && seriesCalls.isEmpty()) {
      return input.with(
          input.rows().select(shared(nodes, input.rows().outputs(), new HashMap<>())));
    }
    if (seriesCalls.size() > (windowCalls.isEmpty() ? 1 : 0)) {
      throw position(seriesCalls.get(0).getParserPosition())
          .error(
              ErrorCode.UNSUPPORTED,
              "GENERATE_SERIES beside another or beside a window function is not supported. Move it"
                  + " to FROM.");
    }
    Block rows = input.settled(context);
    List<Expr> row = rows.outputs();
    if (windowCalls.isEmpty()) {
      RexCall call = seriesCalls.get(0);
      List<Expr> args = expressions(call.getOperands(), row);
      SeriesSource series =
          position(call.getParserPosition())
              .locate(() -> new SeriesSource(rows, context.newSource(), args));
      computed.put(call, series.value);
      return new Ordered(series.select(expressions(nodes, row)));
    }
    Windows windows = new Windows(rows, context);
    for (RexCall call : windowCalls) {
      RowsOperator over = RowsOperator.of(call, RowsOperator.Over.class).orElseThrow();
      List<Expr> operands = expressions(call.getOperands(), row);
      computed.put(
          call, over.position.locate(() -> windows.add((RowsOperator.Over) over.form, operands)));
    }
    return new Ordered(windows.select(expressions(nodes, row)));
  }

  /** Grouping sets repeat their keys, and a subquery in one must stay the same value. */
  private List<Expr> shared(List<RexNode> nodes, List<Expr> row, Map<RexNode, Expr> known) {
    for (RexNode node : Iterables.filter(nodes, one -> !known.containsKey(one))) {
      known.put(
          node,
          OpaqueOperator.isTuple(node)
              ? Typing.call(Builtin.TUPLE, shared(((RexCall) node).operands, row, known))
              : expression(node, row));
    }
    return nodes.stream().map(node -> requireNonNull(known.get(node))).toList();
  }

  /** The topmost calls of that form, outside subqueries. */
  private static List<RexCall> calls(List<RexNode> nodes, Class<? extends RowsOperator.Form> form) {
    List<RexCall> found = new ArrayList<>();
    for (RexNode node : nodes) {
      if (node instanceof RexCall call) {
        found.addAll(
            RowsOperator.of(call, form).isPresent() ? List.of(call) : calls(call.operands, form));
      }
    }
    return found;
  }

  /** Any further column sorts VALUES, and repeats one of its own. */
  private Block values(List<RexNode> columns) {
    int count = calls(columns, RowsOperator.ValuesColumn.class).get(0).operandCount();
    List<Block> rows = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      int row = i;
      for (RexCall column : calls(columns, RowsOperator.ValuesColumn.class)) {
        computed.put(column, expression(column.operands.get(row), List.of()));
      }
      rows.add(unit(expressions(columns, List.of())));
    }
    return count == 1
        ? rows.get(0)
        : start.locate(() -> SetOperations.union(rows, context.newSource()));
  }

  private Ordered sort(Sort sort) {
    Ordered input = ordered(sort.getInput());
    List<Expr> row = input.rows().outputs();
    List<Ordered.Key> keys =
        sort.getCollation().getFieldCollations().stream()
            .map(
                key ->
                    new Ordered.Key(
                        row.get(key.getFieldIndex()),
                        key.direction.isDescending(),
                        key.nullDirection == RelFieldCollation.NullDirection.FIRST))
            .toList();
    Ordered sorted = keys.isEmpty() ? input : new Ordered(input.rows(), keys, true);
    if (!keys.isEmpty() && Util.last(keys).value().is(Builtin.TUPLE)) {
      Expr distinct = Util.last(keys).value();
      Block rows =
          input
              .rows()
              .select(row.stream().map(one -> one.equals(distinct) ? Typing.NULL : one).toList());
      sorted =
          Windows.firstOfEach(
              rows, distinct.args(), keys.size() > 1 ? Util.skipLast(keys) : input.keys(), context);
    }
    return sort.fetch == null && sort.offset == null
        ? sorted
        : sorted.sorted(RowWindow.limits(sort), context);
  }

  private Block aggregation(Aggregate aggregate) {
    int firstItem = items.size();
    Ordered input = ordered(aggregate.getInput());
    List<Expr> row = input.rows().outputs();
    List<Expr> keys = aggregate.getGroupSet().asList().stream().map(row::get).toList();
    Grouping groups = start.locate(() -> new Grouping(input, keys, context));
    List<Expr> outputs = new ArrayList<>(keys.stream().map(groups::column).toList());
    for (AggregateCall call : aggregate.getAggCallList()) {
      List<Expr> args = call.getArgList().stream().map(row::get).toList();
      Set<Integer> read =
          args.stream().flatMap(arg -> arg.sources().stream()).collect(Collectors.toSet());
      if (!read.isEmpty()
          && input.rows().from().parts().noneMatch(leaf -> read.contains(leaf.id()))) {
        throw position(call.getParserPosition())
            .error(
                ErrorCode.UNSUPPORTED,
                "An aggregate in a subquery reads only the outer query's columns. Move it to the"
                    + " outer query.");
      }
      AggregateKind kind = ((Aggregator) call.getAggregation()).aggregate();
      outputs.add(
          position(call.getParserPosition())
              .locate(() -> groups.add(kind, args, call.isDistinct())));
    }
    rename(firstItem, keys, outputs);
    return new Block(groups.source(), List.of(), outputs, null);
  }

  /** Gives the items from that one on new columns for some of theirs, and drops the rest. */
  private void rename(int firstItem, List<Expr> old, List<Expr> renamed) {
    for (Item item : items.subList(firstItem, items.size())) {
      item.columns.replaceAll(
          column ->
              column != null && old.contains(column) ? renamed.get(old.indexOf(column)) : null);
    }
  }

  /** The right side may read the left, so that is padded first. */
  private Block side(RelNode rel, boolean padded) {
    int firstItem = items.size();
    Block rows = rows(rel);
    if (!padded) {
      return rows;
    }
    Block outer = padded(rows);
    rename(firstItem, rows.outputs(), outer.outputs());
    return outer;
  }

  private Block join(Join join) {
    Block left = side(join.getLeft(), join.getJoinType().generatesNullsOnLeft());
    Block right = side(join.getRight(), join.getJoinType().generatesNullsOnRight());
    if (join.getJoinType().generatesNullsOnLeft()
        && left.from().parts().map(Block.Leaf::id).anyMatch(right.outerSources()::contains)) {
      throw start.error(
          ErrorCode.INVALID_QUERY,
          "The right side of a RIGHT or FULL JOIN cannot read the left. Use a LEFT JOIN.");
    }
    List<Expr> outputs = concat(left.outputs(), right.outputs());
    List<Expr> where = concat(left.where(), right.where());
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
      default -> throw new IllegalArgumentException("the grammar has no other join");
    };
  }

  /**
   * The side of an outer join that gets NULLs. Its filters and expressions must stay below the
   * join.
   */
  private Block padded(Block side) {
    boolean bare =
        side.where().isEmpty()
            && side.outputs().stream().allMatch(ColumnRef.class::isInstance)
            && side.outerSources().isEmpty();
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
    return Block.over(new Block.Derived(context.newSource(), inner), inner.outputs());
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
    } else if (node instanceof RexSubQuery subquery) {
      return subquery.getKind() == SqlKind.EXISTS
          ? Expr.Subquery.exists(subquery(subquery).rows())
          : Subqueries.scalar(subquery(subquery).rows());
    } else if (node instanceof RexLiteral literal && literal.getTypeName() == SqlTypeName.BOOLEAN) {
      return new Expr.Literal(literal.getValueAs(Boolean.class), DataType.BOOLEAN);
    }
    if (!(node instanceof RexCall call)) {
      // Calcite's own filler, where an aggregation reads no column.
      return Typing.integer(0);
    }
    Position position = position(call.getParserPosition());
    RowsOperator.Form form =
        RowsOperator.of(call, RowsOperator.Form.class).map(rows -> rows.form).orElse(null);
    if (form instanceof RowsOperator.Outer outer) {
      return outer(outer, position);
    } else if (form instanceof RowsOperator.Any any) {
      List<Expr> values = expressions(Util.skipLast(call.operands), row);
      Block rows = subquery((RexSubQuery) Util.last(call.operands)).rows();
      return position.locate(() -> Subqueries.any(any, values, rows, context));
    }
    Expr value = computed.get(call);
    return value != null
        ? value
        : Calls.translate(call, position, operand -> expression(operand, row));
  }

  private Ordered subquery(RexSubQuery subquery) {
    int firstItem = items.size();
    Ordered rows = ordered(subquery.rel);
    items.subList(firstItem, items.size()).clear();
    return rows;
  }

  private Expr outer(RowsOperator.Outer column, Position position) {
    return Lists.reverse(items).stream()
        .filter(item -> item.number == column.item())
        .findFirst()
        .map(item -> item.columns.get(column.column()))
        .orElseThrow(
            () ->
                position.error(
                    ErrorCode.INVALID_QUERY,
                    "A subquery reads a column of the outer query that is not being grouped. Add it"
                        + " to GROUP BY."));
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
