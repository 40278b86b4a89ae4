package dev.tacit.sql.secret;

import static java.util.Objects.requireNonNull;

import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.table.DataType;
import dev.tacit.protocol.table.Values;
import dev.tacit.sql.algebra.Builtin;
import dev.tacit.sql.algebra.Expr;
import dev.tacit.sql.algebra.HiddenTypes;
import dev.tacit.sql.algebra.Instants;
import dev.tacit.sql.algebra.Typing;
import dev.tacit.sql.parse.Parser;
import dev.tacit.sql.secret.FunctionRegistry.Entry;
import dev.tacit.sql.secret.ScalarRewriter.Context;
import dev.tacit.sql.secret.Terms.Constant;
import dev.tacit.sql.secret.Terms.Term;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlCharStringLiteral;

/** The functions of dates and times that are more than a call of the library. */
final class TimeCalls {
  static final List<Entry> ALL =
      List.of(
          Entry.of("NOW", 0, TimeCalls::now),
          Entry.of("STATEMENT_TIMESTAMP", 0, TimeCalls::now),
          Entry.of("TRANSACTION_TIMESTAMP", 0, TimeCalls::now),
          Entry.of("CURRENT_TIMESTAMP", 0, 1, TimeCalls::now),
          Entry.of("LOCALTIMESTAMP", 0, 1, call -> call.cast(now(call), DataType.TIMESTAMP)),
          Entry.of("LOCALTIME", 0, 1, call -> call.cast(now(call), DataType.TIME)),
          Entry.of("CURRENT_DATE", 0, TimeCalls::today),
          Entry.of("DATE", 1, call -> call.cast(call.at(0), DataType.DATE)),
          Entry.of("EXTRACT", 2, TimeCalls::extract),
          Entry.of("DATE_PART", 2, call -> call.cast(extract(call), DataType.DOUBLE)),
          Entry.of("DATE_TRUNC", 2, TimeCalls::truncate),
          Entry.of("DATE_BIN", 3, TimeCalls::bin),
          Entry.of("AGE", 1, call -> age(call, today(call), call.at(0))),
          Entry.of("AGE", 2, call -> age(call, call.all())),
          Entry.of(
              "TIMEZONE",
              2,
              call ->
                  call.typed(
                      "TIMEZONE",
                      args -> Instants.atTimeZone(args.get(1), args.get(0)),
                      call.all())),
          Entry.of(
              "MAKE_TIMESTAMPTZ",
              6,
              call -> call.cast(call.library("MAKE_TIMESTAMP", call.all()), DataType.TIMESTAMPTZ)),
          Entry.of(
              "TO_CHAR",
              2,
              call ->
                  call.library("FORMATTED", args -> zoneIfRead(args, 1), call.inZone(call.all()))),
          Entry.of(
              "TO_TIMESTAMP", 2, call -> call.library("READ_INSTANT", call.inZone(call.all()))),
          Entry.internal(Builtin.ADD_MONTHS, 2),
          Entry.internal(Builtin.ADD_SECONDS, 2),
          Entry.internal(Builtin.EPOCH_DAY, 1),
          Entry.internal(Builtin.YEAR, 1),
          Entry.internal(Builtin.MONTH, 1),
          Entry.internal(Builtin.DAY, 1),
          Entry.internal(Builtin.HOUR, 1),
          Entry.internal(Builtin.MINUTE, 1));

  private static final int FRACTION_DIGITS = 6;

  private TimeCalls() {}

  /** The start of the statement, which is a secret as any other constant is. */
  private static Term now(FunctionRewriter call) {
    if (call.terms().source != Terms.Source.QUERY) {
      throw Parser.position(call.call())
          .error(
              ErrorCode.UNSUPPORTED,
              "A view cannot read the current time, since its rows are computed once. Put the"
                  + " column in the view, and compare it with the time in the query.");
    }
    Term written = call.count() == 0 ? call.number(FRACTION_DIGITS) : call.structure(0);
    if (!FunctionRewriter.isShown(written, 0, Integer.MAX_VALUE)) {
      throw Parser.position(call.call())
          .error(ErrorCode.INVALID_QUERY, "A time's precision is a number from 0 to 6. Write one.");
    }
    int digits = ((BigDecimal) requireNonNull(((Constant) written).literal().value())).intValue();
    Object rounded =
        Values.fromOrdinal(
            Values.ordinal(call.terms().start)
                .setScale(Math.min(0, digits - FRACTION_DIGITS), RoundingMode.HALF_UP),
            DataType.TIMESTAMPTZ);
    return new Constant(
        new Expr.Literal(rounded, DataType.TIMESTAMPTZ),
        call.context() == Context.SECRET,
        call.call());
  }

  private static Term today(FunctionRewriter call) {
    SqlCall bare = call.call().getOperator().createCall(call.call().getParserPosition());
    return call.cast(
        now(new FunctionRewriter(call.scalars(), call.terms(), bare, call.context())),
        DataType.DATE);
  }

  private static Term extract(FunctionRewriter call) {
    String unit = unit(call);
    return call.typed("EXTRACT " + unit, args -> TimeUnits.extract(unit, args.get(0)), call.at(1));
  }

  private static Term truncate(FunctionRewriter call) {
    String unit = unit(call);
    // PostgreSQL takes a date for an instant. Up to a year, the manual promises a TIMESTAMP.
    boolean years = unit.matches("DECADE|CENTURY|MILLENNIUM");
    return call.typed(
        "DATE_TRUNC " + unit,
        args -> {
          Expr start = TimeUnits.truncate(unit, args.get(0));
          return years && args.get(0).type().equals(DataType.DATE)
              ? Typing.cast(start, DataType.TIMESTAMPTZ)
              : start;
        },
        call.at(1));
  }

  private static String unit(FunctionRewriter call) {
    return call.located(
        () ->
            TimeUnits.named(
                call.call().operand(0) instanceof SqlCharStringLiteral text
                    ? text.getValueAs(String.class)
                    : ""));
  }

  /** Without the last argument, the zone, unless one of the first few may need it. */
  private static List<Expr> zoneIfRead(List<Expr> args, int times) {
    return args.stream()
            .limit(times)
            .anyMatch(
                arg ->
                    HiddenTypes.isOpen(arg)
                        || (arg.type().temporal() && arg.type().kind() != DataType.Kind.TIMESTAMP))
        ? args
        : args.subList(0, args.size() - 1);
  }

  private static Term age(FunctionRewriter call, Term... times) {
    return call.library(
        "AGE_BETWEEN",
        args -> {
          DataType type =
              args.stream().anyMatch(arg -> arg.type().kind() == DataType.Kind.TIMESTAMP)
                  ? DataType.TIMESTAMP
                  : DataType.TIMESTAMPTZ;
          return zoneIfRead(
              List.of(typedAs(args.get(0), type), typedAs(args.get(1), type), args.get(2)), 2);
        },
        call.inZone(times));
  }

  private static Expr typedAs(Expr value, DataType type) {
    return value.type().equals(DataType.TEXT) && value.constant()
        ? Typing.cast(value, type)
        : value;
  }

  /** The origin takes the type of the time, so that its own decides nothing. */
  private static Term bin(FunctionRewriter call) {
    Term width =
        call.scalars().buckets.has(call.call())
            ? call.scalars().rewrite(call.call().operand(0), Context.PUBLIC)
            : call.at(0);
    return call.library(
        "DATE_BIN",
        args -> {
          Expr time = typedAs(args.get(1), DataType.TIMESTAMPTZ);
          Expr origin = args.get(2);
          boolean instant = time.type().kind() == DataType.Kind.TIMESTAMPTZ;
          if (!instant && origin.type().kind() == DataType.Kind.TIMESTAMPTZ) {
            throw new TacitException(
                ErrorCode.INVALID_QUERY,
                "DATE_BIN has a TIMESTAMPTZ as the origin of a time without a zone. Cast one of"
                    + " them.");
          }
          return List.of(
              args.get(0),
              time,
              instant
                  ? Typing.cast(origin, DataType.TIMESTAMPTZ)
                  : typedAs(origin, DataType.TIMESTAMP));
        },
        width,
        call.at(1),
        call.at(2));
  }
}
