package dev.tacit.sql.secret;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Sets;
import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.limit.SqlLimit;
import dev.tacit.protocol.plan.Comparison;
import dev.tacit.protocol.table.DataType;
import dev.tacit.sql.algebra.Builtin;
import dev.tacit.sql.algebra.Expr;
import dev.tacit.sql.algebra.Failures;
import dev.tacit.sql.algebra.Typing;
import dev.tacit.sql.parse.Parser;
import dev.tacit.sql.secret.Terms.Constant;
import dev.tacit.sql.secret.Terms.Term;
import dev.tacit.sql.secret.Terms.Tree;
import dev.tacit.sql.syntax.Cast;
import dev.tacit.sql.syntax.Syntax;
import dev.tacit.sql.type.TypeName;
import java.math.BigDecimal;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlDynamicParam;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNumericLiteral;
import org.apache.calcite.sql.SqlUtil;
import org.apache.calcite.sql.fun.SqlCase;
import org.apache.calcite.util.Litmus;
import org.jspecify.annotations.Nullable;

/**
 * Takes the secrets out of one SELECT's expressions, on the parse tree, and admits only known
 * operations.
 */
public final class ScalarRewriter {
  private static final Pattern PARAMETER = Pattern.compile("\\$([1-9][0-9]{0,5})");

  static final Map<SqlKind, Builtin> COMPARISONS =
      Map.of(
          SqlKind.EQUALS, Builtin.EQUAL,
          SqlKind.NOT_EQUALS, Builtin.NOT_EQUAL,
          SqlKind.LESS_THAN, Builtin.LESS,
          SqlKind.LESS_THAN_OR_EQUAL, Builtin.AT_MOST,
          SqlKind.GREATER_THAN, Builtin.GREATER,
          SqlKind.GREATER_THAN_OR_EQUAL, Builtin.AT_LEAST);

  final QueryRewriter query;
  final Terms terms;

  /** The items of the WINDOW clause. */
  final List<SqlNode> windows;

  private final SqlNode from;
  private final Map<SqlNode, Term> keys = new LinkedHashMap<>();
  final BucketWidths buckets = new BucketWidths();

  /** The conditions in which unknown is as good as false. */
  private final Set<SqlNode> filters = Sets.newIdentityHashSet();

  /** Where an expression stands, which decides what happens to its literals. */
  enum Context {
    /** Every literal is secret. */
    SECRET,
    /** Inside PUBLIC(), in a written position, or in a template. */
    PUBLIC
  }

  ScalarRewriter(QueryRewriter query, Terms terms, SqlNode from, List<SqlNode> windows) {
    this.windows = windows;
    this.query = query;
    this.from = from;
    this.terms = terms;
  }

  /** One for the same SELECT, that knows no group key. */
  ScalarRewriter withoutKeys() {
    return new ScalarRewriter(query, terms, from, windows);
  }

  /** Rewrites a group key, in which the width of a bucket stays in the template. */
  SqlNode groupKey(SqlNode key, Context context) {
    ScalarRewriter alone = withoutKeys();
    if (!query.inExpression()) {
      alone.buckets.find(key);
    }
    // Apart from the other keys, so that equal constants in two of them change nothing.
    return remember(key, alone.rewrite(key, context));
  }

  /** Rewrites an output of SELECT DISTINCT, which is a group key too, and may read earlier ones. */
  SqlNode distinctOutput(SqlNode output, Context context) {
    if (!query.inExpression()) {
      buckets.find(output);
    }
    return remember(output, rewrite(output, context));
  }

  /** Where the expression appears again it must be the same tree, with the same secrets. */
  private SqlNode remember(SqlNode written, Term term) {
    SqlNode node = terms.node(term);
    if (written instanceof SqlCall && term instanceof Tree) {
      keys.put(written, term);
    }
    return node;
  }

  SqlNode value(SqlNode node, Context context) {
    return terms.node(rewrite(node, context));
  }

  SqlNode condition(SqlNode node, Context context) {
    filters.add(node);
    return truth(
        node instanceof SqlCase
            ? Syntax.test(SqlKind.IS_TRUE, false, node, null, node.getParserPosition())
            : node,
        context);
  }

  /** A condition whose unknown differs from false. */
  SqlNode truth(SqlNode node, Context context) {
    SqlNode value = terms.node(terms.condition(rewrite(node, context)));
    // Calcite cannot tell that any other value is Boolean, since types are settled later.
    return OpaqueOperator.isCondition(value)
        ? value
        : OpaqueOperator.call(
            "CONDITION",
            true,
            node,
            List.of(value),
            args ->
                args.get(0).equals(Typing.NULL)
                    ? new Expr.Literal(null, DataType.BOOLEAN)
                    : args.get(0));
  }

  Optional<Expr.Literal> constant(SqlNode node) {
    return rewrite(node, Context.PUBLIC) instanceof Constant folded
        ? Optional.of(folded.literal())
        : Optional.empty();
  }

  Term rewrite(SqlNode node, Context context) {
    query.enterNode();
    Term term = term(node, context);
    query.leaveNode();
    return term;
  }

  private Term term(SqlNode node, Context context) {
    for (Map.Entry<SqlNode, Term> key : keys.entrySet()) {
      if (key.getKey().equalsDeep(node, Litmus.IGNORE)) {
        return key.getValue();
      }
    }
    if (node instanceof SqlLiteral literal) {
      Expr.Literal value = Parser.position(node).locate(() -> Constants.literal(literal));
      return new Constant(value, context == Context.SECRET, node);
    } else if (node instanceof SqlDynamicParam parameter) {
      return bound(query.argument(parameter), node, context);
    } else if (node instanceof SqlIdentifier name) {
      Matcher parameter = PARAMETER.matcher(name.toString());
      return query.template() && parameter.matches()
          ? new Terms.Parameter(Integer.parseInt(parameter.group(1)), 1)
          : UsingColumns.expand(from, name)
              .map(qualified -> rewrite(qualified, context))
              .orElseGet(() -> new Tree(query.column(name)));
    } else if (node.isA(SqlKind.QUERY)) {
      return new Tree(query.subquery(node, context));
    } else if (node instanceof SqlCall call) {
      return RowRewriter.expand(call)
          .map(fields -> rewrite(fields, context))
          .orElseGet(() -> call(call, context));
    }
    throw new IllegalArgumentException("the grammar makes no other expression");
  }

  static boolean isPublic(@Nullable SqlNode node) {
    return node instanceof SqlCall call
        && call.operandCount() == 1
        && call.getOperator().getName().equalsIgnoreCase("PUBLIC");
  }

  static Term bound(@Nullable Object value, SqlNode node, Context context) {
    return new Constant(
        Parser.position(node).locate(() -> Constants.bound(value)),
        context != Context.PUBLIC,
        node);
  }

  private Term call(SqlCall call, Context context) {
    return switch (call.getKind()) {
      case AND, OR -> {
        List<SqlNode> links = links(call);
        filters.addAll(filters.contains(call) ? links : List.of());
        boolean decisive = call.getKind() == SqlKind.OR;
        yield terms.connect(
            Builtin.valueOf(call.getKind().name()),
            call,
            untilOne(links, context, known -> Objects.equals(known, decisive)));
      }
      case NOT -> apply(Builtin.NOT, call, rewrite(call.operand(0), context));
      case EQUALS, NOT_EQUALS, LESS_THAN, LESS_THAN_OR_EQUAL, GREATER_THAN, GREATER_THAN_OR_EQUAL ->
          strict(requireNonNull(COMPARISONS.get(call.getKind())), call, context);
      case BETWEEN -> between(call, context);
      case SOME -> new QuantifierRewriter(this, call, context, filters.contains(call)).rewrite();
      case LIKE -> new LikeRewriter(terms, call).rewrite(operands(call, context));
      case IS_NULL, IS_NOT_NULL ->
          negateIf(
              call.getKind() == SqlKind.IS_NOT_NULL, call, strict(Builtin.IS_NULL, call, context));
      case IS_TRUE -> strict(Builtin.IS_TRUE, call, context);
      case EXISTS ->
          new Tree(
              call.getOperator()
                  .createCall(call.getParserPosition(), query.exists(call.operand(0), context)));
      case PLUS, MINUS ->
          new IntervalRewriter(this, terms, call, context)
              .rewrite()
              .orElseGet(
                  () ->
                      strict(
                          call.getKind() == SqlKind.MINUS ? Builtin.SUBTRACT : Builtin.ADD,
                          call,
                          context));
      case TIMES -> strict(Builtin.MULTIPLY, call, context);
      case DIVIDE -> quotient(Builtin.DIVIDE, call, context);
      case MOD -> quotient(Builtin.MOD, call, context);
      case MINUS_PREFIX -> strict(Builtin.NEGATE, call, context);
      case PLUS_PREFIX -> rewrite(call.operand(0), context);
      case CASE -> choice((SqlCase) call, context);
      case CAST -> cast(call, context);
      case IS_NOT_DISTINCT_FROM -> same(call, context);
      case ROW -> throw unsupported(call, "A row as a value", "Name its values one by one.");
      case ARRAY_VALUE_CONSTRUCTOR, ARRAY_QUERY_CONSTRUCTOR -> throw array(call);
      case DEFAULT ->
          throw unsupported(call, "DEFAULT outside the VALUES of an INSERT", "Write NULL.");
      default ->
          AggregateRewriter.takes(call)
              ? AggregateRewriter.rewrite(this, call, context)
              : function(call, context);
    };
  }

  private static TacitException array(SqlNode node) {
    return unsupported(
        node,
        "An array outside ANY and ALL",
        "Use VALUES for rows of constants, or STRING_AGG for a list.");
  }

  /** Rewrites values of which none is computed after a constant that is {@code last}. */
  List<Term> untilOne(List<SqlNode> nodes, Context context, Predicate<@Nullable Object> last) {
    List<Term> values = new ArrayList<>();
    boolean reached = true;
    for (SqlNode node : nodes) {
      Term value = terms.reachedIf(reached, () -> rewrite(node, context));
      reached &= !(value instanceof Constant known && last.test(known.literal().value()));
      values.add(value);
    }
    return values;
  }

  /**
   * The operands of an AND or OR. A long chain becomes one call, so that it is not deep; a short
   * one keeps its shape, since a part of it may be a group key.
   */
  private static List<SqlNode> links(SqlCall call) {
    Deque<SqlNode> links = new ArrayDeque<>();
    SqlNode left = call;
    while (left instanceof SqlCall chain && chain.getKind() == call.getKind()) {
      links.push(chain.operand(1));
      left = chain.operand(0);
    }
    links.push(left);
    return links.size() > Logic.SHORT_CHAIN ? List.copyOf(links) : call.getOperandList();
  }

  private Term function(SqlCall call, Context context) {
    String name = call.getOperator().getName().toUpperCase(Locale.ROOT);
    int count = call.operandCount();
    return switch (name + "/" + count) {
      case "MOD/2" -> quotient(Builtin.MOD, call, context);
      case "PUBLIC/1" -> rewrite(call.operand(0), Context.PUBLIC);
      case "SECRET/1" -> rewrite(call.operand(0), context);
      case "ITEM/2" -> {
        if (call.operand(1) instanceof SqlNumericLiteral length
            && rewrite(call.operand(0), context) instanceof Terms.Parameter list) {
          long items = (long) length.getValueAs(BigDecimal.class).doubleValue();
          SqlLimit.LIST_ITEMS.require(items);
          yield new Terms.Parameter(list.number(), (int) Math.max(1, items));
        }
        throw array(call);
      }
      case "GENERATE_SERIES/2", "GENERATE_SERIES/3" ->
          new Tree(
              RowsOperator.call(
                  new RowsOperator.Series(),
                  call,
                  operands(call, context).stream().map(terms::node).toList()));
      default -> {
        if (name.equals("PREDICT") && !query.template()) {
          yield new TreeRewriter(terms, call)
              .rewrite(query.models, input -> rewrite(input, context));
        }
        if (name.equals("ONE_OF") && count > 0 && query.template()) {
          yield terms.connect(Builtin.ONE_OF, call, operands(call, context));
        }
        if (name.matches("TRY|FAILS|ASSERT") && count == 1 && query.template()) {
          yield terms.apply(
              name,
              false,
              call,
              operands(call, context),
              args -> Failures.call(Builtin.valueOf(name), args.get(0)));
        }
        if (name.equals("PASSES")
            && count > 0
            && rewrite(call.operand(0), context) instanceof Terms.Parameter test) {
          Tree tuple = terms.tuple(call, operands(call, context).subList(1, count));
          yield terms.match(tuple, Comparison.PASSES, List.of(test), null, 1);
        }
        yield new FunctionRewriter(this, terms, call, context).rewrite(name);
      }
    };
  }

  /** Equality under which NULL is a value like any other. */
  private Term same(SqlCall call, Context context) {
    Term equal = apply(Builtin.IS_TRUE, call, strict(Builtin.EQUAL, call, context));
    Term bothNull =
        terms.connect(
            Builtin.AND,
            call,
            operands(call, context).stream()
                .map(side -> apply(Builtin.IS_NULL, call, side))
                .toList());
    return terms.connect(Builtin.OR, call, List.of(equal, bothNull));
  }

  private Term between(SqlCall call, Context context) {
    Term lower =
        apply(
            Builtin.AT_LEAST,
            call,
            rewrite(call.operand(0), context),
            rewrite(call.operand(1), context));
    Term upper =
        apply(
            Builtin.AT_MOST,
            call,
            rewrite(call.operand(0), context),
            rewrite(call.operand(2), context));
    return terms.connect(Builtin.AND, call, List.of(lower, upper));
  }

  private Term choice(SqlCase choice, Context context) {
    List<Term> parts = new ArrayList<>();
    boolean open = true;
    for (int i = 0; i < choice.getWhenOperands().size(); i++) {
      SqlNode when = requireNonNull(choice.getWhenOperands().get(i));
      SqlNode then = choice.getThenOperands().get(i);
      Term test = terms.reachedIf(open, () -> rewrite(when, context));
      boolean holds =
          test instanceof Constant known && Objects.equals(known.literal().value(), true);
      boolean taken = open && (holds || !(test instanceof Constant));
      parts.add(test);
      parts.add(terms.reachedIf(taken, () -> branch(then, choice, context)));
      open &= !holds;
    }
    parts.add(terms.reachedIf(open, () -> branch(choice.getElseOperand(), choice, context)));
    return ChoiceCalls.cases(terms, choice, parts);
  }

  /** The parser writes the NULL of a missing ELSE itself, and that one is no constant. */
  private Term branch(@Nullable SqlNode value, SqlNode choice, Context context) {
    return value == null
            || (SqlUtil.isNullLiteral(value, false)
                && Parser.position(value).equals(Parser.position(choice)))
        ? new Constant(Typing.NULL, false, choice)
        : rewrite(value, context);
  }

  private Term quotient(Builtin builtin, SqlCall call, Context context) {
    if (context == Context.PUBLIC || !buckets.has(call)) {
      return strict(builtin, call, context);
    }
    Term dividend = rewrite(call.operand(0), context);
    Constant width = (Constant) rewrite(call.operand(1), Context.PUBLIC);
    if (buckets.rounded(call) || dividend instanceof Constant) {
      return apply(builtin, call, dividend, width);
    }
    return terms.apply(
        "BUCKET " + width.literal().value(),
        false,
        call,
        List.of(dividend, new Constant(width.literal(), true, width.origin())),
        args ->
            Typing.call(
                builtin,
                args.get(0),
                args.get(0).type().kind() == DataType.Kind.INTEGER
                    ? width.literal()
                    : args.get(1)));
  }

  private Term cast(SqlCall call, Context context) {
    return cast(call, rewrite(call.operand(0), context), Cast.target(call).orElseThrow());
  }

  Term cast(SqlCall call, Term value, TypeName type) {
    if (type.element().isPresent()) {
      throw array(call);
    }
    DataType target = Parser.position(call).locate(type::resolve);
    IntervalRewriter intervals = new IntervalRewriter(this, terms, call, Context.SECRET);
    return cast(call, type.fields().isEmpty() ? value : intervals.withFields(value, type), target);
  }

  Term cast(SqlCall call, Term value, DataType type) {
    return terms.apply(
        "CAST " + type + type.precision(),
        type.equals(DataType.BOOLEAN),
        call,
        List.of(value),
        args -> Typing.cast(args.get(0), type));
  }

  private Term strict(Builtin builtin, SqlCall call, Context context) {
    return terms.apply(builtin, call, operands(call, context));
  }

  private List<Term> operands(SqlCall call, Context context) {
    return call.getOperandList().stream().map(operand -> rewrite(operand, context)).toList();
  }

  private Term apply(Builtin builtin, SqlNode origin, Term... args) {
    return terms.apply(builtin, origin, List.of(args));
  }

  private Term negateIf(boolean negate, SqlNode origin, Term term) {
    return negate ? apply(Builtin.NOT, origin, term) : term;
  }

  public static TacitException unsupported(SqlNode node, String what, String remedy) {
    return Parser.position(node)
        .error(ErrorCode.UNSUPPORTED, what + " is not supported. " + remedy);
  }
}
