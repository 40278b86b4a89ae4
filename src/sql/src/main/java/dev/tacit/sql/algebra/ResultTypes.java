package dev.tacit.sql.algebra;

import static dev.tacit.sql.type.NumberTypes.INTEGER;
import static dev.tacit.sql.type.NumberTypes.QUOTIENT;

import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.table.DataType;
import dev.tacit.protocol.table.DataType.Kind;
import dev.tacit.protocol.table.Declared;
import dev.tacit.sql.algebra.Expr.Literal;
import dev.tacit.sql.function.Argument;
import dev.tacit.sql.function.Library;
import dev.tacit.sql.function.ScalarFunction;
import java.math.BigDecimal;
import java.util.List;
import java.util.function.Predicate;

/** The type of a call's result, and the refusal of arguments that it does not take. */
final class ResultTypes {
  private ResultTypes() {}

  static DataType of(Builtin builtin, List<Expr> args) {
    Expr first = args.isEmpty() ? Typing.NULL : args.get(0);
    return switch (builtin) {
      case TUPLE -> DataType.BOOLEAN;
      case ADD, SUBTRACT, MULTIPLY, DIVIDE, MOD ->
          arithmetic(
              builtin, require(builtin, first, DataType::numeric, "numbers"), args.get(1).type());
      case DOUBLE_ADD, DOUBLE_SUBTRACT, DOUBLE_MULTIPLY, DOUBLE_DIVIDE ->
          args.stream().allMatch(arg -> arg.type().is(Declared.REAL))
              ? DataType.REAL
              : DataType.DOUBLE;
      case NEGATE, ABS -> {
        DataType number = require(builtin, first, DataType::numeric, "a number");
        yield number.floating() ? number : number.carrier();
      }
      case SQRT -> require(builtin, first, DataType::numeric, "a number").widen(QUOTIENT);
      case ROUND -> {
        int scale = Math.max(0, structural(builtin, args.get(1)));
        yield DataType.decimal(
            require(builtin, first, DataType::numeric, "a number").integerDigits() + 1 + scale,
            scale);
      }
      case EQUAL, NOT_EQUAL, LESS, AT_MOST, GREATER, AT_LEAST, IS_NULL -> DataType.BOOLEAN;
      case AND, OR, ONE_OF, NOT, IS_TRUE -> each(builtin, args, DataType.BOOLEAN, DataType.BOOLEAN);
      case LIKE -> each(builtin, args, DataType.TEXT, DataType.BOOLEAN);
      case CONCAT -> each(builtin, args, DataType.TEXT, DataType.TEXT);
      case EPOCH_DAY -> each("Subtraction from a date", args, DataType.DATE, INTEGER);
      case LENGTH -> each(builtin, args, DataType.TEXT, INTEGER);
      case CASE -> {
        for (int i = 0; i < args.size() - 1; i += 2) {
          require(builtin, args.get(i), DataType.BOOLEAN::equals, "a condition after WHEN");
        }
        yield Typing.common(Typing.branches(args));
      }
      case COALESCE -> Typing.common(args);
      case NULLIF -> first.type().is(Declared.REAL) ? first.type() : Typing.common(args);
      case ADD_MONTHS, ADD_SECONDS -> {
        require("An interval", first, DataType::temporal, "a date or timestamp to be added to");
        require(
            builtin,
            args.get(1),
            type ->
                type.kind() == Kind.INTEGER
                    || (type.kind() == Kind.DECIMAL && builtin == Builtin.ADD_SECONDS),
            "a whole number");
        yield first.type().widen(DataType.TIMESTAMP);
      }
      case YEAR, MONTH, DAY, HOUR, MINUTE -> {
        require(builtin, first, DataType::temporal, "a date or timestamp");
        yield DataType.decimal(6, 0);
      }
      case SUBSTRING -> {
        if (args.stream().skip(1).anyMatch(arg -> structural(builtin, arg) < 1)) {
          throw invalid("SUBSTRING counts from 1. Give a positive start and length.");
        }
        yield require(builtin, first, DataType.TEXT::equals, "text");
      }
      default -> of(Library.named(builtin.name(), args.size()).orElseThrow(), args);
    };
  }

  static DataType of(ScalarFunction function, List<Expr> args) {
    for (int i = 0; i < args.size(); i++) {
      Argument takes = function.takes().get(i);
      if (!args.get(i).equals(Typing.NULL)) {
        require(function, args.get(i), takes.accepts(), takes.wanted());
      }
    }
    DataType first = args.isEmpty() ? Typing.NULL.type() : args.get(0).type();
    DataType result = function.type().apply(first.numeric() ? first.carrier() : first);
    // Of a decimal constant it would have been a decimal.
    boolean passedOn =
        result.floating()
            && HiddenDoubles.among(args)
            && (function.name().equals(Builtin.DOUBLE_POWER.name())
                || Library.overloads(function.name(), args.size()).stream()
                    .anyMatch(form -> !form.type().apply(QUOTIENT).floating()));
    return passedOn ? HiddenDoubles.DOUBLE : result;
  }

  private static DataType arithmetic(Builtin builtin, DataType a, DataType b) {
    DataType common = a.widen(b);
    DataType type =
        switch (builtin) {
          case MULTIPLY ->
              new DataType(common.kind(), a.precision() + b.precision(), a.scale() + b.scale());
          case DIVIDE -> common.kind() == Kind.INTEGER ? a.carrier() : QUOTIENT;
          case MOD -> common;
          default -> new DataType(common.kind(), common.precision() + 1, common.scale());
        };
    if (type.precision() > 50 * QUOTIENT.precision()) {
      throw new TacitException(
          ErrorCode.LIMIT_EXCEEDED,
          "The result could have over "
              + 50 * QUOTIENT.precision()
              + " digits. Use fewer factors.");
    }
    return type;
  }

  private static int structural(Builtin builtin, Expr arg) {
    if (arg instanceof Literal literal
        && literal.value() instanceof BigDecimal number
        && number.scale() == 0
        && number.precision() <= 3) {
      return number.intValue();
    }
    throw invalid(
        builtin
            + " takes whole numbers under 1000, written in the query. For a bound one, use"
            + " PUBLIC(?).");
  }

  private static DataType each(Object builtin, List<Expr> args, DataType wanted, DataType result) {
    args.forEach(arg -> require(builtin, arg, wanted::equals, wanted + " values"));
    return result;
  }

  static DataType require(Object operation, Expr arg, Predicate<DataType> accepted, String wanted) {
    if (!accepted.test(arg.type())) {
      String name =
          operation instanceof Builtin builtin && builtin.infix() != null
              ? "The operator " + builtin.infix()
              : operation.toString();
      throw invalid(
          name + " needs " + wanted + ", not " + arg.type() + ". Cast it, as in CAST(x AS type).");
    }
    return arg.type();
  }

  static TacitException invalid(String message) {
    return new TacitException(ErrorCode.INVALID_QUERY, message);
  }
}
