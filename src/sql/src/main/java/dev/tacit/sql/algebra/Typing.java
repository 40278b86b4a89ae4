package dev.tacit.sql.algebra;

import static dev.tacit.sql.type.NumberTypes.ANY_DECIMAL;
import static dev.tacit.sql.type.NumberTypes.INTEGER;
import static dev.tacit.sql.type.NumberTypes.QUOTIENT;

import com.google.common.collect.Streams;
import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.limit.Deadline;
import dev.tacit.protocol.table.DataType;
import dev.tacit.protocol.table.DataType.Kind;
import dev.tacit.protocol.table.Doubles;
import dev.tacit.sql.algebra.Expr.Aggregation;
import dev.tacit.sql.algebra.Expr.Call;
import dev.tacit.sql.algebra.Expr.Literal;
import dev.tacit.sql.function.Argument;
import dev.tacit.sql.function.Library;
import dev.tacit.sql.function.ScalarFunction;
import dev.tacit.sql.type.Conversions;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.IntPredicate;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Makes typed expressions. A number's precision is a true bound on its digits, however large, which
 * is what shows that a database can compute it exactly.
 */
public final class Typing {

  public static final Literal NULL = new Literal(null, DataType.TEXT);

  /** A sum has at most this many more digits than its terms. */
  private static final int ROW_DIGITS = 12;

  private static final long SECONDS_PER_DAY = 86_400;

  private Typing() {}

  /** A literal of the narrowest type of that kind. */
  public static Literal literal(@Nullable Object value, Kind kind) {
    if (value instanceof BigDecimal given) {
      BigDecimal number = given.scale() < 0 ? given.setScale(0) : given;
      int digits = Math.max(number.precision(), number.scale());
      return new Literal(
          number,
          kind == Kind.DOUBLE
              ? DataType.floating(digits, number.scale())
              : new DataType(kind, digits, number.scale()));
    }
    return new Literal(value, new DataType(kind, new DataType(kind, 0, 0).numeric() ? 1 : 0, 0));
  }

  public static Literal integer(long value) {
    return literal(BigDecimal.valueOf(value), Kind.INTEGER);
  }

  public static Expr call(Builtin builtin, Expr... args) {
    return call(builtin, List.of(args));
  }

  public static Expr call(Builtin builtin, List<Expr> given) {
    Deadline.check();
    if ((builtin == Builtin.ADD || builtin == Builtin.SUBTRACT)
        && given.get(0).type().equals(DataType.DATE)) {
      return days(builtin, given.get(0), given.get(1));
    }
    if (!given.isEmpty() && given.get(0).type().equals(DataType.TIMESTAMPTZ)) {
      Optional<Expr> zoned = Instants.inSession(builtin, given);
      if (zoned.isPresent()) {
        return zoned.get();
      }
    }
    if (builtin == Builtin.ADD_DAYS) {
      return call(Builtin.ADD_SECONDS, given);
    }
    List<Expr> args =
        switch (builtin) {
          case CASE -> unify(given, i -> i % 2 == 1 || i == given.size() - 1);
          // PostgreSQL has these two only for decimals.
          case ROUND -> decimals(given);
          case MOD -> unify(decimals(given), i -> true);
          case ADD, SUBTRACT, MULTIPLY, DIVIDE, COALESCE, NULLIF -> unify(given, i -> true);
          case AND, OR, ONE_OF, NOT, IS_TRUE ->
              given.stream()
                  .map(arg -> arg.equals(NULL) ? new Literal(null, DataType.BOOLEAN) : arg)
                  .toList();
          default ->
              builtin.comparison()
                  ? unify(given, i -> true)
                  : Library.named(builtin.name(), given.size())
                      .map(function -> counted(function, given))
                      .orElse(given);
        };
    Builtin typed =
        !args.isEmpty() && args.get(0).type().floating() ? Floating.counterpart(builtin) : builtin;
    return new Call(typed, args, type(typed, args));
  }

  public static Expr call(ScalarFunction function, List<Expr> given) {
    List<Expr> args = counted(function, given);
    Builtin builtin = Builtin.of(function);
    return builtin == Builtin.FUNCTION
        ? new Call(builtin, function, args, type(function, args))
        : call(builtin, args);
  }

  /** Where a function takes a whole number, NULL and a text constant are one. */
  private static List<Expr> counted(ScalarFunction function, List<Expr> args) {
    return Streams.zip(
            function.takes().stream(),
            args.stream(),
            (takes, arg) ->
                takes.equals(Argument.WHOLE) && arg.type().equals(DataType.TEXT) && arg.constant()
                    ? typedAs(arg, INTEGER)
                    : arg)
        .toList();
  }

  private static List<Expr> decimals(List<Expr> args) {
    return args.stream().map(arg -> arg.type().floating() ? cast(arg, ANY_DECIMAL) : arg).toList();
  }

  /** A literal in place of a call on literals. */
  static Expr folded(Expr call) {
    return call.args().stream().allMatch(Literal.class::isInstance)
        ? literal(Evaluator.PUBLIC.evaluate(call, List.of()), call.type().kind())
        : call;
  }

  /** A date moves by whole days, and two dates differ by them. */
  private static Expr days(Builtin builtin, Expr date, Expr other) {
    if (builtin == Builtin.SUBTRACT && other.type().kind() != Kind.INTEGER) {
      return call(
          builtin,
          call(Builtin.EPOCH_DAY, date),
          call(
              Builtin.EPOCH_DAY,
              other.type().equals(DataType.TEXT) ? cast(other, DataType.DATE) : other));
    }
    if (other.type().equals(DataType.TEXT) && other.constant()) {
      return days(builtin, date, typedAs(other, INTEGER));
    }
    require(
        "A date",
        other,
        type -> type.kind() == Kind.INTEGER,
        "whole days or an interval to be added to it");
    return cast(
        call(
            Builtin.ADD_SECONDS,
            date,
            call(
                Builtin.MULTIPLY,
                other,
                integer(builtin == Builtin.ADD ? SECONDS_PER_DAY : -SECONDS_PER_DAY))),
        DataType.DATE);
  }

  /** Whether it is a date moved by whole days, which a cast to DATE leaves as it is. */
  public static boolean addsDays(Expr value) {
    return value.is(Builtin.ADD_SECONDS)
        && value.args().get(0).type().equals(DataType.DATE)
        && value.args().get(1).is(Builtin.MULTIPLY)
        && List.of(integer(SECONDS_PER_DAY), integer(-SECONDS_PER_DAY))
            .contains(value.args().get(1).args().get(1));
  }

  public static Expr cast(Expr value, DataType target) {
    DataType source = value.type();
    boolean parsed = source.kind() == Kind.TEXT && value.constant();
    if (!parsed && !source.sameFamily(target) && target.kind() != Kind.TEXT) {
      throw invalid(
          "Cannot cast " + source + " to " + target + ". Load the column with --type instead.");
    }
    if (value instanceof Literal literal && literal.value() == null && target.floating()) {
      return literal(null, Kind.DOUBLE);
    }
    Expr bridged = bridge(value, target);
    if (bridged != null) {
      return bridged.type().kind() == target.kind() && target.kind() != Kind.DECIMAL
          ? bridged
          : cast(bridged, target);
    }
    DataType type =
        !target.equals(ANY_DECIMAL)
            ? target
            : parsed ? QUOTIENT : DataType.decimal(source.precision(), source.scale());
    if (value instanceof Literal literal) {
      Object converted = literal.value() == null ? null : Conversions.cast(literal.value(), type);
      return type.kind() == Kind.INTEGER && converted != null
          ? new Literal(converted, type)
          : literal(converted, type.kind());
    }
    // A cast that changes nothing stays, if a hidden constant's type is why it changes nothing.
    return source.equals(type) && !HiddenTypes.isOpen(value)
        ? value
        : new Call(Builtin.CAST, List.of(value), type);
  }

  /** The first step of a cast to or from a double or an instant; null for any other cast. */
  private static @Nullable Expr bridge(Expr value, DataType target) {
    DataType source = value.type();
    boolean fromText = source.kind() == Kind.TEXT;
    boolean toText = target.kind() == Kind.TEXT;
    if (target.floating()) {
      return source.floating() ? value : folded(call(Builtin.TO_DOUBLE, value));
    } else if (source.floating() && target.kind() == Kind.DECIMAL) {
      return source.precision() <= Doubles.FAITHFUL_DIGITS
          ? Floating.digits(value)
          : folded(call(Builtin.DOUBLE_NUMERIC, value));
    } else if (source.floating()) {
      return folded(call(toText ? Builtin.DOUBLE_TEXT : Builtin.DOUBLE_WHOLE, value));
    } else if (target.equals(DataType.TIMESTAMPTZ)) {
      return source.equals(target)
          ? value
          : folded(
              call(
                  fromText ? Builtin.PARSE_INSTANT : Builtin.INSTANT_OF,
                  value,
                  Instants.session()));
    }
    return source.equals(DataType.TIMESTAMPTZ)
        ? folded(call(toText ? Builtin.INSTANT_TEXT : Builtin.WALL_TIME, value, Instants.session()))
        : null;
  }

  /** What values of its type are compared, sorted and grouped by: for most, the value itself. */
  public static Expr sortKey(Expr value) {
    return value;
  }

  public static Aggregation rowCount() {
    return aggregation(AggregateKind.COUNT, List.of(), false);
  }

  public static Expr not(Expr condition) {
    return call(Builtin.NOT, condition);
  }

  /** True where the condition is false or unknown. */
  public static Expr notTrue(Expr condition) {
    return not(call(Builtin.IS_TRUE, condition));
  }

  public static Expr anyNull(List<Expr> values) {
    return call(Builtin.OR, values.stream().map(value -> call(Builtin.IS_NULL, value)).toList());
  }

  /** The result, or NULL if one of the values is. */
  public static Expr unlessNull(List<Expr> values, Expr result) {
    return values.isEmpty() ? result : call(Builtin.CASE, anyNull(values), NULL, result);
  }

  /**
   * A value in place of one of a wider type. Exact numbers need no cast: only a division would
   * notice.
   */
  public static Expr standIn(Expr value, DataType type) {
    return value.type().kind() == type.kind()
            || (value.type().numeric() && type.numeric() && !type.floating())
        ? value
        : cast(value, type);
  }

  public static Aggregation aggregation(AggregateKind kind, List<Expr> args, boolean distinct) {
    if (kind == AggregateKind.COUNT) {
      boolean everyRow = args.isEmpty() || !(distinct || args.get(0).nullable());
      return new Aggregation(
          kind, everyRow ? List.of() : args, distinct, DataType.integer(ROW_DIGITS));
    }
    if (distinct && !kind.extreme() && kind != AggregateKind.SUM && kind != AggregateKind.AVG) {
      throw new TacitException(
          ErrorCode.UNSUPPORTED,
          kind + " does not take DISTINCT. Select the distinct values in a subquery.");
    }
    if (kind.percentile() && !(args.get(1).constant() && args.get(1).type().numeric())) {
      throw invalid("A percentile's fraction must be a constant number. Write the 90th as 0.9.");
    }
    if (kind == AggregateKind.PERCENTILE_CONT) {
      require(kind, args.get(0), DataType::numeric, "a number (PERCENTILE_DISC takes any value)");
      return new Aggregation(
          kind, args, false, args.get(0).type().floating() ? DataType.DOUBLE : QUOTIENT);
    }
    if (kind != AggregateKind.SUM && !kind.derived()) {
      return new Aggregation(kind, args, false, args.get(0).type());
    }
    args.forEach(arg -> require(kind, arg, DataType::numeric, "a number"));
    DataType term = args.get(0).type();
    // PostgreSQL sums BIGINT into NUMERIC but INTEGER into BIGINT, and they divide differently.
    Kind family = term.kind() == Kind.INTEGER && !bigint(args.get(0)) ? Kind.INTEGER : Kind.DECIMAL;
    return new Aggregation(
        kind,
        args,
        distinct,
        kind.derived()
            ? QUOTIENT
            : new DataType(family, term.precision() + ROW_DIGITS, term.scale()));
  }

  /** The type that holds every one of the values. */
  public static DataType common(List<Expr> values) {
    return values.stream().map(Expr::type).reduce(DataType::widen).orElseThrow();
  }

  /** The arguments that can become the result of a CASE. */
  public static List<Expr> branches(List<Expr> args) {
    return IntStream.range(0, args.size())
        .filter(i -> i % 2 == 1 || i == args.size() - 1)
        .mapToObj(args::get)
        .toList();
  }

  /** Whether PostgreSQL would type an integer expression BIGINT and not INTEGER. */
  public static boolean bigint(Expr value) {
    if (value instanceof Expr.ColumnRef column) {
      return column.bigint();
    }
    if (value instanceof Expr.Subquery subquery) {
      return bigint(subquery.block().outputs().get(0));
    }
    if (value instanceof Aggregation aggregate && !aggregate.kind().additive()) {
      return bigint(aggregate.args().get(0));
    }
    if (value instanceof Call call
        && call.builtin() != Builtin.CAST
        && call.builtin() != Builtin.EPOCH_MICROS) {
      List<Expr> sources = call.builtin() == Builtin.CASE ? branches(call.args()) : call.args();
      return sources.stream().anyMatch(arg -> arg.type().numeric() && bigint(arg));
    }
    boolean declared =
        value instanceof Call || value instanceof Literal || value instanceof Expr.Hidden;
    return !declared
        || (value.type().precision() > INTEGER.precision()
            && !value.type().equals(HiddenTypes.INTEGER));
  }

  /** Gives NULL and text constants the type of the values beside them, as PostgreSQL does. */
  public static List<Expr> unify(List<Expr> args, IntPredicate among) {
    Predicate<Expr> untyped = arg -> arg.type().kind() == Kind.TEXT && arg.constant();
    DataType type =
        IntStream.range(0, args.size())
            .filter(among)
            .mapToObj(args::get)
            .filter(untyped.negate())
            .map(Expr::type)
            .findFirst()
            .orElse(DataType.TEXT);
    List<Expr> unified = new ArrayList<>(args);
    for (int i = 0; i < args.size(); i++) {
      Expr arg = args.get(i);
      if (among.test(i) && untyped.test(arg)) {
        unified.set(i, typedAs(arg, type));
      } else if (among.test(i) && !arg.type().sameFamily(type)) {
        throw invalid(
            "Cannot combine "
                + type
                + " with "
                + arg.type()
                + ". Use values of one type, or load the column with --type.");
      }
    }
    List<Integer> places = IntStream.range(0, args.size()).filter(among).boxed().toList();
    DataType common = places.stream().map(i -> unified.get(i).type()).reduce(type, DataType::widen);
    if (common.floating() || common.equals(DataType.TIMESTAMPTZ)) {
      // These two change a value, and so each of the others is converted.
      places.forEach(i -> unified.set(i, cast(args.get(i), common)));
    }
    return List.copyOf(unified);
  }

  private static Expr typedAs(Expr untyped, DataType neighbour) {
    if (neighbour.kind() != Kind.INTEGER || untyped.equals(NULL)) {
      return cast(untyped, neighbour.kind() == Kind.DECIMAL ? ANY_DECIMAL : neighbour);
    }
    Expr whole = cast(untyped, DataType.BIGINT);
    boolean small = neighbour.equals(HiddenTypes.INTEGER) || neighbour.equals(INTEGER);
    return whole.holdsSecret()
        ? cast(whole, small ? HiddenTypes.INTEGER : HiddenTypes.BIGINT)
        : whole;
  }

  private static DataType type(Builtin builtin, List<Expr> args) {
    Expr first = args.isEmpty() ? NULL : args.get(0);
    return switch (builtin) {
      case TUPLE -> DataType.BOOLEAN;
      case ADD, SUBTRACT, MULTIPLY, DIVIDE, MOD ->
          arithmetic(
              builtin, require(builtin, first, DataType::numeric, "numbers"), args.get(1).type());
      case DOUBLE_ADD, DOUBLE_SUBTRACT, DOUBLE_MULTIPLY, DOUBLE_DIVIDE -> DataType.DOUBLE;
      case NEGATE, ABS -> require(builtin, first, DataType::numeric, "a number");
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
        yield common(branches(args));
      }
      case COALESCE, NULLIF -> common(args);
      case ADD_MONTHS, ADD_SECONDS -> {
        require("An interval", first, DataType::temporal, "a date or timestamp to be added to");
        require(builtin, args.get(1), type -> type.kind() == Kind.INTEGER, "a whole number");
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
      default -> type(Library.named(builtin.name(), args.size()).orElseThrow(), args);
    };
  }

  private static DataType type(ScalarFunction function, List<Expr> args) {
    for (int i = 0; i < args.size(); i++) {
      Argument takes = function.takes().get(i);
      if (!args.get(i).equals(NULL)) {
        require(function, args.get(i), takes.accepts(), takes.wanted());
      }
    }
    return function.type().apply(args.isEmpty() ? NULL.type() : args.get(0).type());
  }

  private static DataType arithmetic(Builtin builtin, DataType a, DataType b) {
    DataType common = a.widen(b);
    DataType type =
        switch (builtin) {
          case MULTIPLY ->
              new DataType(common.kind(), a.precision() + b.precision(), a.scale() + b.scale());
          case DIVIDE -> common.kind() == Kind.INTEGER ? a : QUOTIENT;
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

  private static DataType require(
      Object operation, Expr arg, Predicate<DataType> accepted, String wanted) {
    if (!accepted.test(arg.type())) {
      String name =
          operation instanceof Builtin builtin && builtin.infix() != null
              ? "The operator " + builtin.infix()
              : operation.toString();
      throw invalid(
          name
              + " needs "
              + wanted
              + ", not "
              + arg.type()
              + ". Use another value, or load the column with --type.");
    }
    return arg.type();
  }

  private static TacitException invalid(String message) {
    return new TacitException(ErrorCode.INVALID_QUERY, message);
  }
}
