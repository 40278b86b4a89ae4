package dev.tacit.sql.algebra;

import dev.tacit.protocol.limit.Deadline;
import dev.tacit.protocol.table.DataType;
import dev.tacit.protocol.table.TableInfo;
import dev.tacit.protocol.table.Values;
import dev.tacit.sql.algebra.Expr.Call;
import dev.tacit.sql.type.NumberTypes;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Writes a block as SQL. Subclasses spell what differs between a template and the database. */
public abstract class SqlWriter {
  protected abstract String table(TableInfo table);

  protected abstract String secret(Expr.Secretive secret);

  public static String name(String identifier) {
    return '"' + identifier.replace("\"", "\"\"") + '"';
  }

  public static String quote(String text) {
    return "'" + text.replace("'", "''") + "'";
  }

  /** No step holds one, so this is only for a printed plan. */
  private String clientLeaf(Block.ClientLeaf leaf) {
    return leaf.blocks().stream()
        .map(block -> "(" + select(block) + ")")
        .collect(Collectors.joining(", ", leaf.getClass().getSimpleName() + "(", ")"));
  }

  /** The number in a source's alias. */
  protected int alias(int source) {
    return source;
  }

  public final String select(Block block) {
    return select(block, false);
  }

  protected final String select(Block block, boolean nameOutputs) {
    List<Expr> keys = block.groupBy();
    if (keys != null && block.outputs().stream().anyMatch(Expr::holdsSubquery)) {
      return select(belowAggregation(block, keys), nameOutputs);
    }
    StringJoiner outputs = new StringJoiner(", ", "SELECT ", "");
    for (int i = 0; i < block.outputs().size(); i++) {
      outputs.add(expression(block.outputs().get(i)) + (nameOutputs ? " AS c" + (i + 1) : ""));
    }
    StringBuilder sql = new StringBuilder(outputs.toString());
    if (!(block.from() instanceof Block.Unit)) {
      sql.append(" FROM ").append(source(block.from()));
    }
    if (!block.where().isEmpty()) {
      sql.append(" WHERE ").append(conjunction(block.where()));
    }
    for (int i = 1; keys != null && i <= keys.size(); i++) {
      sql.append(i == 1 ? " GROUP BY " : ", ").append(i);
    }
    return sql.toString();
  }

  /**
   * Parsers disagree on subqueries in keys and aggregates, and agree on those of a plain SELECT.
   */
  private static Block belowAggregation(Block block, List<Expr> keys) {
    List<Expr> inputs =
        Stream.concat(keys.stream(), block.aggregates().stream().flatMap(a -> a.args().stream()))
            .toList();
    // The inner sources are out of sight outside, so the number of one is free there.
    int id = block.from().parts().findFirst().orElseThrow().id();
    Block rows = Block.over(new Block.Derived(id, block.select(inputs)), inputs);
    return rows.aggregate(
        rows.outputs().subList(0, keys.size()),
        block.aggregates().stream()
            .map(a -> a.map(arg -> rows.outputs().get(inputs.indexOf(arg))))
            .toList());
  }

  protected String stepRows(Block.Fetched rows) {
    throw new IllegalArgumentException("the rows of a step stay on the client");
  }

  /** Inside a join, a subquery may read the sources before it. */
  private String joinedSource(Block.Source source) {
    return (source instanceof Block.Leaf && source.correlated() ? "LATERAL " : "") + source(source);
  }

  private String source(Block.Source source) {
    String alias = source instanceof Block.Leaf leaf ? " AS t" + alias(leaf.id()) : "";
    return source.accept(new Sources()) + alias;
  }

  /** Writes a source without its alias. */
  private final class Sources implements Block.Visitor<String> {
    @Override
    public String stored(Block.Stored stored) {
      return table(stored.table());
    }

    @Override
    public String unit(Block.Unit unit) {
      return "(SELECT 1 AS c1)";
    }

    @Override
    public String fetched(Block.Fetched fetched) {
      return stepRows(fetched);
    }

    @Override
    public String derived(Block.Derived derived) {
      return "(" + select(derived.block(), true) + ")";
    }

    @Override
    public String united(Block.United united) {
      return united.blocks().stream()
          .map(block -> select(block, true))
          .collect(Collectors.joining(" UNION ALL ", "(", ")"));
    }

    /** Ties are broken by every column, so that each step of a query sees the same rows. */
    @Override
    public String sorted(Block.Sorted sorted) {
      SortOrder order = sorted.order();
      List<SortOrder.Key> keys = SortOrder.total(order.keys(), sorted.block().outputs().size());
      return "("
          + select(sorted.block(), true)
          + new SortOrder(keys, order.offset(), order.limit()).sql()
          + ")";
    }

    @Override
    public String windowed(Block.Windowed windowed) {
      // The inner sources are out of sight outside, so the leaf's own number is free there.
      String rows = "t" + alias(windowed.id());
      List<String> columns =
          IntStream.rangeClosed(1, windowed.block().outputs().size())
              .mapToObj(i -> rows + ".c" + i)
              .toList();
      List<String> outputs = new ArrayList<>();
      windowed.windows().forEach(window -> outputs.add(window.sql(columns)));
      outputs.addAll(columns);
      return IntStream.range(0, outputs.size())
              .mapToObj(i -> outputs.get(i) + " AS c" + (i + 1))
              .collect(Collectors.joining(", ", "(SELECT ", " FROM ("))
          + select(windowed.block(), true)
          + ") AS "
          + rows
          + ")";
    }

    @Override
    public String series(Block.Series series) {
      return clientLeaf(series);
    }

    @Override
    public String recursive(Block.Recursive recursive) {
      return clientLeaf(recursive);
    }

    @Override
    public String previous(Block.Previous previous) {
      return clientLeaf(previous);
    }

    @Override
    public String joined(Block.Joined join) {
      String left = joinedSource(join.left());
      String right =
          join.right() instanceof Block.Joined
              ? "(" + source(join.right()) + ")"
              : joinedSource(join.right());
      return left
          + " "
          + join.kind()
          + " JOIN "
          + right
          + (join.on().isEmpty() ? "" : " ON " + conjunction(join.on()));
    }
  }

  private String conjunction(List<Expr> conjuncts) {
    return conjuncts.stream()
        .map(
            c ->
                c instanceof Call call && call.builtin() == Builtin.OR ? operand(c) : expression(c))
        .collect(Collectors.joining(" AND "));
  }

  public final String expression(Expr expression) {
    Deadline.check();
    if (expression instanceof Expr.ColumnRef column) {
      return "t" + alias(column.source()) + "." + name(column.name());
    } else if (expression instanceof Expr.Literal literal) {
      return literal(literal);
    } else if (expression instanceof Expr.Secretive secret) {
      return secret(secret);
    } else if (expression instanceof Expr.Aggregation aggregate) {
      return aggregate.kind()
          + "("
          + (aggregate.distinct() ? "DISTINCT " : "")
          + (aggregate.args().isEmpty()
              ? "*"
              : aggregate.args().stream().map(this::expression).collect(Collectors.joining(", ")))
          + ")";
    } else if (expression instanceof Expr.Subquery subquery) {
      String prefix =
          switch (subquery.use()) {
            case EXISTS -> "EXISTS ";
            case IN -> operand(subquery.args().get(0)) + " IN ";
            case SCALAR -> "";
          };
      return prefix + "(" + select(subquery.block()) + ")";
    }
    return call((Call) expression);
  }

  /** An expression that binds tighter than any operator. */
  protected final String operand(Expr expression) {
    boolean loose =
        expression instanceof Expr.Match
            || expression instanceof Expr.Subquery
            || (expression instanceof Call call
                && (call.builtin().infix() != null
                    || call.builtin().predicate()
                    || call.builtin() == Builtin.NEGATE));
    return loose ? "(" + expression(expression) + ")" : expression(expression);
  }

  protected String literal(Expr.Literal literal) {
    Object value = literal.value();
    if (value == null) {
      return "CAST(NULL AS " + spelled(literal.type()) + ")";
    }
    String text = Values.text(value);
    return switch (literal.type().kind()) {
      case TEXT ->
          literal.type().declared() == null
              ? quote(text)
              : "CAST(" + quote(text) + " AS " + literal.type() + ")";
      case BOOLEAN -> text.toUpperCase(Locale.ROOT);
      case DATE, TIMESTAMP -> literal.type() + " " + quote(text.replace('T', ' '));
      case TIMESTAMPTZ, DOUBLE -> "CAST(" + quote(text) + " AS " + literal.type() + ")";
      case INTEGER, DECIMAL ->
          literal.type().kind() == DataType.Kind.DECIMAL && literal.type().scale() == 0
              ? "CAST(" + text + " AS " + literal.type() + ")"
              : text.startsWith("-") ? "(" + text + ")" : text;
    };
  }

  private static String spelled(DataType type) {
    return type.equals(NumberTypes.INTEGER)
        ? "INTEGER"
        : type.precision() >= NumberTypes.QUOTIENT.scale() && !type.floating()
            ? "DECIMAL"
            : type.toString();
  }

  protected String call(Call call) {
    List<String> args = new ArrayList<>(call.args().stream().map(this::operand).toList());
    if (call.builtin() == Builtin.DIVIDE
        && call.type().kind() == DataType.Kind.DECIMAL
        && call.args().stream().flatMap(Expr::walk).noneMatch(Expr.Secretive.class::isInstance)) {
      // An integer may stand in for a decimal here, and would be divided as an integer.
      args.set(
          0,
          call.args().stream().anyMatch(SqlWriter::plainlyDecimal)
              ? args.get(0)
              : "CAST(" + args.get(0) + " AS DECIMAL)");
    }
    return call(call, args);
  }

  private static boolean plainlyDecimal(Expr value) {
    return value.type().kind() == DataType.Kind.DECIMAL
        && (value instanceof Expr.ColumnRef
            || value instanceof Expr.Literal
            || value.is(Builtin.CAST)
            || (value instanceof Call call
                && call.builtin().infix() != null
                && call.args().stream().anyMatch(SqlWriter::plainlyDecimal)));
  }

  /** Writes a call whose arguments are already written. */
  protected final String call(Call call, List<String> args) {
    if (call.builtin().infix() != null) {
      return String.join(" " + call.builtin().infix() + " ", args);
    }
    return switch (call.builtin()) {
      case NEGATE -> "-" + args.get(0);
      case NOT -> "NOT " + args.get(0);
      case IS_NULL -> args.get(0) + " IS NULL";
      case IS_TRUE -> args.get(0) + " IS TRUE";
      case CAST -> "CAST(" + args.get(0) + " AS " + spelled(call.type()) + ")";
      case YEAR, MONTH, DAY, HOUR, MINUTE ->
          "EXTRACT(" + call.builtin() + " FROM " + args.get(0) + ")";
      case CASE -> {
        StringBuilder sql = new StringBuilder("CASE");
        for (int i = 0; i < args.size() - 1; i += 2) {
          sql.append(" WHEN ").append(args.get(i)).append(" THEN ").append(args.get(i + 1));
        }
        yield sql + " ELSE " + args.get(args.size() - 1) + " END";
      }
      default -> call.name() + "(" + String.join(", ", args) + ")";
    };
  }
}
