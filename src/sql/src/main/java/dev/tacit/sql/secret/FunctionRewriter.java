package dev.tacit.sql.secret;

import dev.tacit.protocol.limit.SqlLimit;
import dev.tacit.protocol.table.DataType;
import dev.tacit.sql.algebra.Builtin;
import dev.tacit.sql.algebra.Expr;
import dev.tacit.sql.algebra.Instants;
import dev.tacit.sql.algebra.Typing;
import dev.tacit.sql.function.Library;
import dev.tacit.sql.secret.ScalarRewriter.Context;
import dev.tacit.sql.secret.Terms.Constant;
import dev.tacit.sql.secret.Terms.Term;
import dev.tacit.sql.type.DoubleMath;
import dev.tacit.sql.type.NumberTypes;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlCharStringLiteral;
import org.apache.calcite.sql.SqlIntervalQualifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.fun.SqlTrimFunction;

/** Rewrites calls of the named scalar functions, some as compositions of others. */
final class FunctionRewriter {

  private final ScalarRewriter scalars;
  private final Terms terms;
  private final SqlCall call;
  private final Context context;

  FunctionRewriter(ScalarRewriter scalars, Terms terms, SqlCall call, Context context) {
    this.scalars = scalars;
    this.terms = terms;
    this.call = call;
    this.context = context;
  }

  Term rewrite(String name) {
    int count = call.operandCount();
    return switch (name + "/" + count) {
      case "||/2" -> apply(Builtin.CONCAT, all());
      case "CHAR_LENGTH/1", "CHARACTER_LENGTH/1" -> apply(Builtin.LENGTH, all());
      case "ABS/1",
          "SQRT/1",
          "LENGTH/1",
          "NULLIF/2",
          "ADD_MONTHS/2",
          "ADD_SECONDS/2",
          "EPOCH_DAY/1",
          "YEAR/1",
          "MONTH/1",
          "DAY/1",
          "HOUR/1",
          "MINUTE/1" ->
          apply(Builtin.valueOf(name), all());

      case "ROUND/1" ->
          terms.apply("ROUND/1", false, call, List.of(at(0)), FunctionRewriter::round);
      case "ROUND/2" -> structural(Builtin.ROUND);
      case "CEILING/1" -> apply(Builtin.CEIL, all());
      case "POWER/2", "POW/2" -> power();
      case "SUBSTRING/2", "SUBSTRING/3", "SUBSTR/2", "SUBSTR/3" -> structural(Builtin.SUBSTRING);
      case "LEFT/2", "RIGHT/2" -> structural(Builtin.valueOf(name));
      case "SPLIT_PART/3" -> apply(Builtin.SPLIT_PART, all());
      case "POSITION/2" -> apply(Builtin.STRPOS, at(1), at(0));
      case "STARTS_WITH/2" -> apply(Builtin.EQUAL, apply(Builtin.STRPOS, all()), number(1));
      case "LTRIM/1", "RTRIM/1" -> apply(Builtin.valueOf(name), at(0), text(" "));
      case "BTRIM/1" -> trimBoth(at(0), text(" "));
      case "BTRIM/2" -> trimBoth(at(0), at(1));
      case "TRIM/1" -> trimBoth(at(0), text(" "));
      case "TRIM/3" -> trim();
      case "DATE/1" -> scalars.cast(call, at(0), DataType.DATE);
      case "EXTRACT/2" -> extract();
      case "DATE_PART/2" -> scalars.cast(call, extract(), DataType.DOUBLE);
      case "DATE_TRUNC/2" -> apply(start(), at(1));

      case "TIMEZONE/2" ->
          terms.apply(
              name,
              false,
              call,
              List.of(all()),
              args -> Instants.atTimeZone(args.get(1), args.get(0)));
      default ->
          variadic(name)
              .or(
                  () ->
                      Library.named(name, count)
                          .map(
                              function ->
                                  terms.apply(
                                      name,
                                      false,
                                      call,
                                      List.of(all()),
                                      args -> Typing.call(function, args))))
              .orElseThrow(
                  () ->
                      ScalarRewriter.unsupported(
                          call,
                          name + " with " + count + (count == 1 ? " argument" : " arguments")));
    };
  }

  private Builtin start() {
    return Library.named("START_OF_" + unit(), 1)
        .map(Builtin::of)
        .orElseThrow(() -> ScalarRewriter.unsupported(call, "DATE_TRUNC to this unit"));
  }

  private static Expr round(List<Expr> args) {
    Expr value = args.get(0);
    return value.type().floating()
        ? Typing.call(Builtin.DOUBLE_ROUND, value)
        : Typing.call(Builtin.ROUND, value, Typing.integer(0));
  }

  /** CONCAT takes a value as it is shown, and a Boolean is shown as t or f. */
  private static Expr shown(List<Expr> args) {
    Expr text = Typing.cast(args.get(0), DataType.TEXT);
    return args.get(0).type().equals(DataType.BOOLEAN)
        ? Typing.call(Builtin.LEFT, text, Typing.integer(1))
        : text;
  }

  private Optional<Term> variadic(String name) {
    if (Set.of("GREATEST", "LEAST", "CONCAT").contains(name)) {
      SqlLimit.ARGUMENTS.require(call.operandCount());
    }
    return switch (call.operandCount() == 0 ? "" : name) {
      case "COALESCE" -> Optional.of(apply(Builtin.COALESCE, all()));
      case "GREATEST" ->
          Optional.of(
              terms.apply(
                  name, false, call, List.of(all()), args -> extreme(Builtin.AT_LEAST, args)));
      case "LEAST" ->
          Optional.of(
              terms.apply(
                  name, false, call, List.of(all()), args -> extreme(Builtin.AT_MOST, args)));
      case "CONCAT" ->
          Stream.of(all())
              .map(
                  part ->
                      apply(
                          Builtin.COALESCE,
                          terms.apply("SHOWN", false, call, List.of(part), FunctionRewriter::shown),
                          text("")))
              .reduce((a, b) -> apply(Builtin.CONCAT, a, b));
      default -> Optional.empty();
    };
  }

  /** The first argument that no later one beats. NULLs are passed over. */
  private static Expr extreme(Builtin order, List<Expr> args) {
    List<Expr> parts = new ArrayList<>();
    for (int i = 0; i < args.size() - 1; i++) {
      Expr value = args.get(i);
      Stream<Expr> beats =
          args.stream()
              .skip(i + 1L)
              .map(
                  other ->
                      Typing.call(
                          Builtin.OR,
                          Typing.call(Builtin.IS_NULL, other),
                          Typing.call(order, value, other)));
      parts.addAll(List.of(Typing.call(Builtin.AND, beats.toList()), value));
    }
    parts.add(args.get(args.size() - 1));
    return parts.size() == 1 ? parts.get(0) : Typing.call(Builtin.CASE, parts);
  }

  private Term power() {
    if (!(position(1) instanceof Constant exponent
        && !exponent.hidden()
        && exponent.literal().value() instanceof BigDecimal given
        && given.scale() == 0
        && given.signum() > 0
        && given.compareTo(BigDecimal.valueOf(DoubleMath.MAX_EXPONENT)) <= 0)) {
      throw ScalarRewriter.unsupported(
          call, "POWER with anything but a written exponent from 1 to " + DoubleMath.MAX_EXPONENT);
    }
    return terms.apply(
        "POWER " + given,
        false,
        call,
        List.of(at(0)),
        args ->
            args.get(0).type().floating()
                ? Typing.call(Builtin.DOUBLE_POWER, args.get(0), exponent.literal())
                : Typing.cast(
                    Collections.nCopies(given.intValue(), args.get(0)).stream()
                        .reduce((a, b) -> Typing.call(Builtin.MULTIPLY, a, b))
                        .orElseThrow(),
                    NumberTypes.ANY_DECIMAL));
  }

  private Term trim() {
    // The parser writes the space of a plain TRIM itself, at no position of its own.
    boolean written =
        call.operand(1) != null
            && !call.operand(1).getParserPosition().equals(call.getParserPosition())
            && call.operand(1).getParserPosition().getLineNum() > 0;
    Term characters = written ? at(1) : text(" ");
    return switch (((SqlLiteral) call.operand(0)).getValueAs(SqlTrimFunction.Flag.class)) {
      case LEADING -> apply(Builtin.LTRIM, at(2), characters);
      case TRAILING -> apply(Builtin.RTRIM, at(2), characters);
      case BOTH -> trimBoth(at(2), characters);
    };
  }

  private Term trimBoth(Term value, Term characters) {
    return terms.apply(
        "BTRIM",
        false,
        call,
        List.of(value, characters),
        args -> Typing.call(Builtin.LTRIM, Typing.call(Builtin.RTRIM, args), args.get(1)));
  }

  private Term extract() {
    String unit = unit();
    Constant millionth =
        new Constant(
            Typing.literal(new BigDecimal("0.000001"), DataType.Kind.DECIMAL), false, call);
    return switch (unit) {
      case "YEAR", "MONTH", "DAY", "HOUR", "MINUTE" -> apply(Builtin.valueOf(unit), at(1));
      case "QUARTER", "WEEK" -> apply(Builtin.valueOf(unit + "_OF_YEAR"), at(1));
      case "DOY" -> apply(Builtin.DAY_OF_YEAR, at(1));
      case "ISODOW" -> apply(Builtin.DAY_OF_WEEK, at(1));
      case "DOW" -> apply(Builtin.MOD, apply(Builtin.DAY_OF_WEEK, at(1)), number(7));
      case "SECOND" -> apply(Builtin.MULTIPLY, apply(Builtin.MICROS_OF_MINUTE, at(1)), millionth);
      case "EPOCH" -> apply(Builtin.MULTIPLY, apply(Builtin.EPOCH_MICROS, at(1)), millionth);
      case "TIMEZONE" ->
          terms.apply(
              "OFFSET", false, call, List.of(at(1)), args -> Instants.sessionOffset(args.get(0)));
      default -> throw ScalarRewriter.unsupported(call, "EXTRACT of this unit");
    };
  }

  private String unit() {
    SqlNode unit = call.operand(0);
    String name =
        unit instanceof SqlIntervalQualifier field
            ? Objects.requireNonNullElse(field.timeFrameName, field.timeUnitRange.name())
            : unit instanceof SqlCharStringLiteral text ? text.getValueAs(String.class) : "";
    return name.toUpperCase(Locale.ROOT);
  }

  /** A call whose arguments after the first are positions, which stay in the template. */
  private Term structural(Builtin builtin) {
    return apply(
        builtin,
        IntStream.range(0, call.operandCount())
            .mapToObj(i -> i == 0 ? at(0) : position(i))
            .toArray(Term[]::new));
  }

  private Term position(int operand) {
    SqlNode position = call.operand(operand);
    return scalars.rewrite(position, isWritten(position) ? Context.PUBLIC : context);
  }

  /** Whether it is a literal, or arithmetic on literals. */
  private static boolean isWritten(SqlNode node) {
    return node instanceof SqlLiteral
        || ((node.isA(SqlKind.BINARY_ARITHMETIC) || node.getKind() == SqlKind.MINUS_PREFIX)
            && ((SqlCall) node).getOperandList().stream().allMatch(FunctionRewriter::isWritten));
  }

  private Term at(int operand) {
    return scalars.rewrite(call.operand(operand), context);
  }

  private Term[] all() {
    return IntStream.range(0, call.operandCount()).mapToObj(this::at).toArray(Term[]::new);
  }

  private Term number(int value) {
    return new Constant(Typing.integer(value), false, call);
  }

  private Term text(String value) {
    return new Constant(new Expr.Literal(value, DataType.TEXT), false, call);
  }

  private Term apply(Builtin builtin, Term... args) {
    return terms.apply(builtin, call, List.of(args));
  }
}
