package dev.tacit.sql.secret;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tacit.protocol.circuit.Powers;
import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.limit.Deadline;
import dev.tacit.protocol.limit.SqlLimit;
import dev.tacit.protocol.plan.Comparison;
import dev.tacit.protocol.table.DataType;
import dev.tacit.protocol.table.Values;
import dev.tacit.sql.Position;
import dev.tacit.sql.algebra.Builtin;
import dev.tacit.sql.algebra.Evaluator;
import dev.tacit.sql.algebra.Expr;
import dev.tacit.sql.algebra.Expr.Literal;
import dev.tacit.sql.algebra.HiddenTypes;
import dev.tacit.sql.algebra.ListType;
import dev.tacit.sql.algebra.Secret;
import dev.tacit.sql.algebra.SqlWriter;
import dev.tacit.sql.algebra.Typing;
import dev.tacit.sql.function.LikePattern;
import dev.tacit.sql.parse.Parser;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.calcite.sql.SqlNode;
import org.jspecify.annotations.Nullable;

/** Builds rewritten expressions bottom up: folds constants, and files the secret ones away. */
final class Terms {
  private static final int SHORTEST_LIST = 8;

  private final List<Secret> secrets = new ArrayList<>();
  final Marks marks = new Marks();
  private long characters;
  private boolean reached = true;

  /** The statement's one reading of the clock. */
  final Instant start = Instant.now().truncatedTo(ChronoUnit.MICROS);

  Source source = Source.QUERY;

  /** What a statement is, which decides the functions that it may call. */
  enum Source {
    QUERY,
    VIEW,
    TEMPLATE
  }

  /** A rewritten expression. */
  sealed interface Term {}

  /** An expression that reads a row. */
  record Tree(SqlNode node) implements Term {}

  /** A constant that has not met a column yet. */
  record Constant(Literal literal, boolean hidden, SqlNode origin) implements Term {
    @Override
    public String toString() {
      return "Constant[redacted]";
    }
  }

  /** A template's {@code $n}, for which the service has no value. */
  record Parameter(int number, int length) implements Term {}

  List<Secret> secrets() {
    return secrets;
  }

  /** Counts a name or a constant, of which the rewrite can make many copies. */
  void count(@Nullable Object value) {
    characters +=
        value instanceof String text
            ? text.length()
            : value instanceof BigDecimal number ? number.precision() : 0;
    SqlLimit.EXPANDED_CHARACTERS.require(characters);
  }

  /** Where constants keep an expression from being computed, its arithmetic cannot fail. */
  Term reachedIf(boolean condition, Supplier<Term> rewrite) {
    boolean outer = reached;
    reached &= condition;
    Term term = rewrite.get();
    reached = outer;
    return term;
  }

  private Literal fold(Function<List<Expr>, Expr> build, List<Expr> literals) {
    try {
      return value(build.apply(literals));
    } catch (TacitException e) {
      if (reached || e.code() != ErrorCode.ARITHMETIC) {
        throw e;
      }
      return value(
          build.apply(literals.stream().<Expr>map(arg -> new Literal(null, arg.type())).toList()));
    }
  }

  private static Literal value(Expr call) {
    return call instanceof Literal literal
        ? literal
        : Typing.literal(Evaluator.PUBLIC.evaluate(call, List.of()), call.type());
  }

  Term apply(Builtin builtin, SqlNode origin, List<Term> args) {
    Optional<Comparison> comparison = Optional.ofNullable(builtin.withSecret());
    for (int side = 0; comparison.isPresent() && side < 2; side++) {
      Term other = args.get(1 - side);
      if (other instanceof Parameter || (args.get(side) instanceof Tree && hidden(other))) {
        return match(
            new Tree(node(args.get(side))),
            side == 0 ? comparison.get() : comparison.get().mirror(),
            List.of(other),
            null,
            1);
      }
    }
    if (Logic.has(builtin) && !args.stream().allMatch(Constant.class::isInstance)) {
      return new Tree(Logic.call(builtin, origin, args.stream().map(this::node).toList()));
    }
    return apply(
        builtin.name(), builtin.predicate(), origin, args, typed -> Typing.call(builtin, typed));
  }

  Term apply(
      String name,
      boolean condition,
      SqlNode origin,
      List<Term> args,
      Function<List<Expr>, Expr> build) {
    if (!args.stream().allMatch(Constant.class::isInstance)) {
      return new Tree(
          OpaqueOperator.call(
              name, condition, origin, args.stream().map(this::node).toList(), build));
    }
    Deadline.check();
    List<Expr> literals = args.stream().<Expr>map(arg -> ((Constant) arg).literal).toList();
    Literal folded = Parser.position(origin).locate(() -> fold(build, literals));
    count(folded.value());
    return new Constant(folded, args.stream().anyMatch(Terms::hidden), origin);
  }

  /** An IN list becomes one secret, of a padded length. */
  Term among(Supplier<Term> operand, SqlNode origin, List<Term> items, ListType type) {
    if (items.stream().noneMatch(Tree.class::isInstance)
        && (items.isEmpty() || items.stream().anyMatch(Terms::hidden))
        && operand.get() instanceof Tree tree) {
      Term match = match(tree, Comparison.IN, items, null, padded(items.size()));
      if (type != ListType.AS_WRITTEN) {
        secrets.add(secrets.remove(secrets.size() - 1).listed(type));
      }
      return match;
    }
    if (items.isEmpty()) {
      return new Constant(new Literal(false, DataType.BOOLEAN), true, origin);
    }
    return connect(
        Builtin.OR,
        origin,
        items.stream().map(item -> listed(List.of(operand.get(), item), origin, type)).toList());
  }

  /** The equality of an operand and an item of its list. */
  private Term listed(List<Term> sides, SqlNode origin, ListType type) {
    return type == ListType.AS_WRITTEN
            || !(sides.get(1) instanceof Constant item && item.literal.type().numeric())
        ? apply(Builtin.EQUAL, origin, sides)
        : apply(
            "IN " + type,
            true,
            origin,
            sides,
            args ->
                Typing.call(
                    Builtin.EQUAL, args.get(0), type.item(args.get(1), args.get(0).type())));
  }

  static int padded(int items) {
    return Math.max(SHORTEST_LIST, Powers.atLeast(items));
  }

  /**
   * NULL is unknown in any list but an empty one. Whether a bound list is empty is one more secret.
   */
  Term falseIfEmpty(Term among, SqlNode origin, boolean empty) {
    return among instanceof Constant
        ? among
        : apply(
            "UNLESS EMPTY",
            true,
            origin,
            List.of(
                among,
                condition(new Constant(new Literal(!empty, DataType.BOOLEAN), true, origin))),
            args ->
                args.get(0).args().get(0).nullable()
                    ? Typing.call(Builtin.AND, args)
                    : args.get(0));
  }

  Tree tuple(SqlNode origin, List<Term> values) {
    return new Tree(
        OpaqueOperator.call(
            "TUPLE",
            true,
            origin,
            values.stream().map(this::node).toList(),
            args -> Typing.call(Builtin.TUPLE, args)));
  }

  /** AND or OR. */
  Term connect(Builtin builtin, SqlNode origin, List<Term> parts) {
    boolean folds = parts.stream().allMatch(Constant.class::isInstance);
    if (parts.size() == 1 && !folds) {
      return parts.get(0);
    }
    return apply(builtin, origin, folds ? parts : parts.stream().map(this::condition).toList());
  }

  Term match(
      Tree operand,
      Comparison comparison,
      List<Term> items,
      @Nullable LikePattern pattern,
      int paddedLength) {
    Parameter parameter =
        items.size() == 1 && items.get(0) instanceof Parameter given
            ? given
            : new Parameter(file(items, pattern, operand.node), paddedLength);
    Position position =
        Parser.position(
            items.isEmpty() || !(items.get(0) instanceof Constant first)
                ? operand.node
                : first.origin);
    if (!comparison.arbitrary() && (parameter.length == 1 || !comparison.list())) {
      SqlNode secret =
          new ComparedSecret(parameter.number, position)
              .createCall(operand.node.getParserPosition());
      return new Tree(
          Logic.call(Builtin.of(comparison), operand.node, List.of(operand.node, secret)));
    }
    return new Tree(
        OpaqueOperator.call(
            comparison + " ?" + parameter.number + "[" + parameter.length + "]",
            true,
            operand.node,
            List.of(operand.node),
            args -> {
              if (comparison.pattern() && !args.get(0).type().characters()) {
                throw new TacitException(
                    ErrorCode.INVALID_QUERY,
                    "LIKE needs text, not " + args.get(0).type() + ". Cast it to VARCHAR.");
              }
              return new Expr.Match(
                  comparison.pattern()
                      ? Typing.padded(args.get(0))
                      : comparison.test() ? args.get(0) : Typing.sortKey(args.get(0)),
                  comparison,
                  parameter.number,
                  comparison.list() ? parameter.length : 1,
                  position);
            }));
  }

  /**
   * A term where a condition must stand. A hidden constant there is compared with a public TRUE.
   */
  Term condition(Term term) {
    if (term instanceof Constant constant && constant.hidden) {
      Tree truth =
          new Tree(node(new Constant(new Literal(true, DataType.BOOLEAN), false, constant.origin)));
      return match(truth, Comparison.IN, List.of(term), null, 1);
    }
    return term;
  }

  SqlNode node(Term term) {
    if (term instanceof Tree tree) {
      return tree.node;
    }
    if (!(term instanceof Constant constant)) {
      throw new TacitException(
          ErrorCode.INVALID_QUERY,
          "A template's parameter must be compared with a column. Make templates with a Tacit"
              + " client.");
    }
    DataType type = constant.literal.type();
    boolean condition = type.equals(DataType.BOOLEAN);
    count(constant.literal.value());
    if (!constant.hidden) {
      // Calcite compares names without regard to case.
      return OpaqueOperator.call(
          "#" + HexFormat.of().formatHex(constant.literal.toString().getBytes(UTF_8)),
          label(constant.literal),
          condition,
          constant.origin,
          List.of(),
          none -> constant.literal);
    }
    DataType blurred = HiddenTypes.of(constant.literal);
    Expr hidden =
        new Expr.Hidden(
            file(List.of(term), null, constant.origin), blurred, Parser.position(constant.origin));
    return OpaqueOperator.call(
        "?" + secrets.size() + " " + blurred + blurred.precision(),
        "?" + (secrets.size() - 1),
        condition,
        constant.origin,
        List.of(),
        none -> hidden);
  }

  private static String label(Literal shown) {
    Object value = shown.value();
    return value == null
        ? "NULL"
        : value instanceof String text ? SqlWriter.quote(text) : Values.text(value);
  }

  static boolean hidden(Term term) {
    return term instanceof Parameter || (term instanceof Constant constant && constant.hidden);
  }

  int file(List<Term> items, @Nullable LikePattern pattern, SqlNode fallback) {
    if (!items.stream().allMatch(Constant.class::isInstance)) {
      throw Parser.position(fallback)
          .error(
              ErrorCode.INVALID_QUERY,
              "A template's list must be one parameter. Make templates with a Tacit client.");
    }
    List<Constant> constants = items.stream().map(Constant.class::cast).toList();
    constants.forEach(constant -> marks.becameSecret(constant.origin, secrets.size()));
    secrets.add(
        new Secret(
            constants.stream().map(Constant::literal).toList(),
            pattern,
            Parser.position(items.isEmpty() ? fallback : constants.get(0).origin)));
    return secrets.size() - 1;
  }
}
