package dev.tacit.sql.secret;

import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.table.DataType;
import dev.tacit.sql.algebra.Builtin;
import dev.tacit.sql.algebra.Expr;
import dev.tacit.sql.algebra.HiddenDoubles;
import dev.tacit.sql.algebra.Typing;
import dev.tacit.sql.function.Argument;
import dev.tacit.sql.function.Library;
import dev.tacit.sql.function.ScalarFunction;
import dev.tacit.sql.parse.Parser;
import dev.tacit.sql.secret.ScalarRewriter.Context;
import dev.tacit.sql.secret.Terms.Constant;
import dev.tacit.sql.secret.Terms.Term;
import dev.tacit.sql.type.SessionZone;
import java.math.BigDecimal;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.ToLongFunction;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlCharStringLiteral;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;

/**
 * A call of a function by its name, and what {@link FunctionRegistry}'s entries rewrite it with.
 */
record FunctionRewriter(ScalarRewriter scalars, Terms terms, SqlCall call, Context context) {
  Term rewrite(String name) {
    return located(() -> FunctionRegistry.find(name, count(), terms.source != Terms.Source.QUERY))
        .rewrite()
        .apply(this);
  }

  <T> T located(Supplier<T> work) {
    return Parser.position(call).locate(work);
  }

  int count() {
    return call.operandCount();
  }

  Term at(int operand) {
    return scalars.rewrite(call.operand(operand), context);
  }

  Term[] all() {
    return IntStream.range(0, count()).mapToObj(this::at).toArray(Term[]::new);
  }

  /** The arguments of COALESCE, which computes none after a constant that is not NULL. */
  Term[] untilKnown() {
    return scalars.untilOne(call.getOperandList(), context, Objects::nonNull).toArray(Term[]::new);
  }

  /** A position or an exponent, which stays in the template if it is written out. */
  Term structure(int operand) {
    SqlNode node = call.operand(operand);
    return scalars.rewrite(node, isWritten(node) ? Context.PUBLIC : context);
  }

  /** Whether it is a literal, or arithmetic on literals. A text there may be a pattern. */
  private static boolean isWritten(SqlNode node) {
    return (node instanceof SqlLiteral && !(node instanceof SqlCharStringLiteral))
        || ((node.isA(SqlKind.BINARY_ARITHMETIC) || node.getKind() == SqlKind.MINUS_PREFIX)
            && ((SqlCall) node).getOperandList().stream().allMatch(FunctionRewriter::isWritten));
  }

  /** Whether it is a whole number in that range, which the service may see. */
  static boolean isShown(Term term, int least, int most) {
    return term instanceof Constant constant
        && !constant.hidden()
        && constant.literal().value() instanceof BigDecimal number
        && number.scale() == 0
        && number.doubleValue() >= least
        && number.doubleValue() <= most;
  }

  /** A constant of the function's own definition, which is no secret. */
  Term number(int value) {
    return new Constant(Typing.integer(value), false, call);
  }

  Term text(String value) {
    return new Constant(new Expr.Literal(value, DataType.TEXT), false, call);
  }

  /** The arguments, and then the session's zone. Beside a secret it need not show either. */
  Term[] inZone(Term... args) {
    Term zone =
        new Constant(
            new Expr.Literal(SessionZone.current().getId(), DataType.TEXT),
            Stream.of(args).anyMatch(Terms::hidden),
            call);
    return Stream.concat(Stream.of(args), Stream.of(zone)).toArray(Term[]::new);
  }

  Term cast(Term value, DataType type) {
    return scalars.cast(call, value, type);
  }

  Term apply(Builtin builtin, Term... args) {
    return terms.apply(builtin, call, List.of(args));
  }

  /** A value that depends on the arguments' types. Calls of one name must build alike. */
  Term typed(String name, Function<List<Expr>, Expr> build, Term... args) {
    return terms.apply(name, false, call, List.of(args), build);
  }

  Term library(String name, Term... args) {
    return library(name, UnaryOperator.identity(), args);
  }

  /**
   * A function of the library, on what {@code adapt} makes of the arguments once they have types.
   */
  Term library(String name, UnaryOperator<List<Expr>> adapt, Term... args) {
    return built(name, typed -> asWritten(name, adapt.apply(typed)), args);
  }

  /** One that gives a double for integers. */
  Term libraryOfReals(String name, Term... args) {
    return built(
        name, typed -> HiddenDoubles.ofIntegers(typed, reals -> asWritten(name, reals)), args);
  }

  private Term built(String name, Function<List<Expr>, Expr> build, Term... args) {
    List<ScalarFunction> overloads = Library.overloads(name, args.length);
    List<Term> checked =
        IntStream.range(0, args.length)
            .mapToObj(
                i -> checked(args[i], overloads.stream().map(one -> one.takes().get(i)).toList()))
            .toList();
    boolean condition = overloads.get(0).type().apply(DataType.TEXT).equals(DataType.BOOLEAN);
    return terms.apply(name, condition, call, checked, build);
  }

  /** A refusal names the function that the query has, and not the one behind it. */
  private Expr asWritten(String name, List<Expr> args) {
    try {
      return overload(name, args);
    } catch (TacitException e) {
      String written = call.getOperator().getName().toUpperCase(Locale.ROOT);
      throw new TacitException(e.code(), String.valueOf(e.getMessage()).replace(name, written));
    }
  }

  /** Types a constant that is NULL or in quotes, and refuses one that the function cannot take. */
  private Term checked(Term term, List<Argument> choices) {
    if (!(term instanceof Constant constant)) {
      return term;
    }
    DataType type = constant.literal().type();
    Argument taken =
        choices.stream().filter(one -> one.accepts().test(type)).findFirst().orElse(null);
    if (taken == null) {
      DataType wanted =
          choices.stream()
              .map(Argument::untyped)
              .filter(untyped -> untyped.kind() != DataType.Kind.INTEGER)
              .findFirst()
              .orElse(choices.get(0).untyped());
      return type.characters() && !wanted.equals(type)
          ? checked(cast(term, wanted), choices)
          : term;
    }
    Object value = constant.literal().value();
    return Parser.position(constant.origin())
        .locate(
            () -> {
              if (value != null && taken.check() != null) {
                taken.check().accept(value);
              }
              return term;
            });
  }

  /** If none takes the arguments, the one that takes most says what is wrong. */
  static Expr overload(String name, List<Expr> args) {
    ToLongFunction<ScalarFunction> misfits =
        function ->
            IntStream.range(0, args.size())
                .filter(i -> !function.takes().get(i).accepts().test(args.get(i).type()))
                .count();
    return Typing.call(
        Library.overloads(name, args.size()).stream()
            .reduce(
                (a, b) ->
                    misfits.applyAsLong(a) > 0 && misfits.applyAsLong(b) <= misfits.applyAsLong(a)
                        ? b
                        : a)
            .orElseThrow(),
        args);
  }
}
