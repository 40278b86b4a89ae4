package dev.tacit.sql.secret;

import static java.util.Objects.requireNonNull;

import dev.tacit.protocol.table.DataType;
import dev.tacit.protocol.table.Doubles;
import dev.tacit.sql.algebra.Builtin;
import dev.tacit.sql.algebra.Expr;
import dev.tacit.sql.algebra.HiddenDoubles;
import dev.tacit.sql.algebra.Typing;
import dev.tacit.sql.secret.FunctionRegistry.Entry;
import dev.tacit.sql.secret.Terms.Constant;
import dev.tacit.sql.secret.Terms.Term;
import dev.tacit.sql.type.DoubleMath;
import dev.tacit.sql.type.NumberTypes;
import java.math.BigDecimal;
import java.util.Collections;
import java.util.List;

/** The functions of numbers that are more than a call of the library. */
final class NumberCalls {
  static final List<Entry> ALL =
      List.of(
          Entry.of("ABS", 1, Builtin.ABS),
          Entry.of("SQRT", 1, NumberCalls::root),
          Entry.of("LN", 1, call -> real(call, "LN", call.all())),
          Entry.of("LOG", 1, call -> real(call, "LOG", call.all())),
          Entry.of("LOG10", 1, call -> real(call, "LOG10", call.all())),
          Entry.of("EXP", 1, call -> real(call, "EXP", call.all())),
          Entry.of("MOD", 2, Builtin.MOD),
          Entry.of("CEILING", 1, call -> call.library("CEIL", call.all())),
          Entry.of("ROUND", 1, call -> call.typed("ROUND/1", NumberCalls::round, call.all())),
          Entry.of("ROUND", 2, NumberCalls::roundToPlaces),
          Entry.of("TRUNC", 2, call -> call.library("TRUNC_PLACES", call.all())),
          Entry.of("POWER", 2, NumberCalls::power),
          Entry.of("POW", 2, NumberCalls::power),
          Entry.of("^", 2, NumberCalls::power),
          Entry.of(
              "PI",
              0,
              call ->
                  new Constant(
                      Typing.literal(Doubles.decimal(Math.PI), DataType.Kind.DOUBLE),
                      false,
                      call.call())));

  private static final int MAX_PLACES = 999;

  /** PostgreSQL rounds a whole power of a decimal to this many places, or to the base's. */
  private static final int POWER_SCALE = 16;

  private NumberCalls() {}

  private static Expr round(List<Expr> args) {
    Expr value = args.get(0);
    return value.type().floating()
        ? Typing.call(Builtin.DOUBLE_ROUND, value)
        : Typing.call(Builtin.ROUND, value, Typing.integer(0));
  }

  private static Term root(FunctionRewriter call) {
    return call.terms().source == Terms.Source.TEMPLATE
        ? call.apply(Builtin.SQRT, call.all())
        : call.typed(
            "SQRT",
            args -> HiddenDoubles.ofIntegers(args, typed -> Typing.call(Builtin.SQRT, typed)),
            call.all());
  }

  /** A template converts its integers outright, and means a decimal where it does not. */
  private static Term real(FunctionRewriter call, String name, Term... args) {
    return call.terms().source == Terms.Source.TEMPLATE
        ? call.library(name, args)
        : call.libraryOfReals(name, args);
  }

  private static Term roundToPlaces(FunctionRewriter call) {
    Term[] args = {call.at(0), call.structure(1)};
    return FunctionRewriter.isShown(args[1], -MAX_PLACES, MAX_PLACES)
        ? call.apply(Builtin.ROUND, args)
        : call.library("ROUND_PLACES", args);
  }

  private static Term power(FunctionRewriter call) {
    Term base = call.at(0);
    Term exponent = call.structure(1);
    if (base instanceof Constant
        || !FunctionRewriter.isShown(exponent, 1, DoubleMath.MAX_EXPONENT)) {
      return real(call, "POWER", base, exponent);
    }
    Expr.Literal written = ((Constant) exponent).literal();
    return call.typed("POWER " + written.value(), args -> product(args.get(0), written), base);
  }

  /** A small power is a product, which a sum can be taken apart by, and a scan can compute. */
  private static Expr product(Expr base, Expr.Literal exponent) {
    int factors = ((BigDecimal) requireNonNull(exponent.value())).intValue();
    int scale = base.type().scale();
    if (base.type().floating()) {
      return Typing.call(Builtin.DOUBLE_POWER, base, exponent);
    } else if (!base.holdsSecret()
        && scale <= DataType.MAX_PRECISION
        && scale * factors > Math.max(scale, POWER_SCALE)) {
      return FunctionRewriter.overload("POWER", List.of(base, exponent));
    }
    return Typing.cast(
        Collections.nCopies(factors, base).stream()
            .reduce((a, b) -> Typing.call(Builtin.MULTIPLY, a, b))
            .orElseThrow(),
        NumberTypes.ANY_DECIMAL);
  }
}
