package dev.tacit.planner.restricted;

import dev.tacit.protocol.table.DataType;
import dev.tacit.protocol.table.RowProtection;
import dev.tacit.protocol.table.Values;
import dev.tacit.sql.algebra.Builtin;
import dev.tacit.sql.algebra.Exact;
import dev.tacit.sql.algebra.Expr;
import dev.tacit.sql.algebra.HiddenTypes;
import dev.tacit.sql.algebra.Typing;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BinaryOperator;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Bounds what a row can add to a sum, by the bounds of its columns. */
final class Clamps {
  /** A sum keeps so many digits of its bound. Its noise is far larger than the rest. */
  private static final int NOISY_DIGITS = 8;

  private final JoinedRows rows;
  private final PossibleValues possible;
  private final Function<String, Optional<RowProtection.Bounds>> declared;

  /** An expression with its columns clamped, and what it then lies within. */
  record Clamped(Expr value, RowProtection.Bounds bounds) {}

  /** {@code declared} gives the bounds of the restricted table's columns. */
  Clamps(
      JoinedRows rows,
      PossibleValues possible,
      Function<String, Optional<RowProtection.Bounds>> declared) {
    this.rows = rows;
    this.possible = possible;
    this.declared = declared;
  }

  /** For a sum that gets noise. */
  Summand summand(Expr value) {
    Clamped clamped = of(value);
    return new Summand(clamped.value, null, clamped.bounds, scale(clamped));
  }

  /** The places after the point that are worth keeping. */
  static int scale(Clamped clamped) {
    BigDecimal most = clamped.bounds.magnitude();
    return Math.min(
        Math.min(clamped.value.type().scale(), DataType.MAX_PRECISION),
        NOISY_DIGITS - (most.precision() - most.scale()));
  }

  Clamped of(Expr value) {
    if (value instanceof Expr.ColumnRef column && column.source() == rows.restricted.id()) {
      Optional<RowProtection.Bounds> bounds = declared.apply(column.name());
      if (bounds.isPresent()) {
        return new Clamped(within(column, bounds.get()), bounds.get());
      }
    }
    if (!(value instanceof Expr.Call call) || value.constant()) {
      return asItIs(value);
    }
    return switch (call.builtin()) {
      case ADD,
          SUBTRACT,
          MULTIPLY,
          NEGATE,
          ABS,
          CASE,
          COALESCE,
          NULLIF,
          DOUBLE_DIGITS,
          TO_DOUBLE,
          DIVIDE,
          DOUBLE_ADD,
          DOUBLE_SUBTRACT,
          DOUBLE_MULTIPLY,
          DOUBLE_DIVIDE ->
          computed(call);
      case CAST, ROUND, FLOOR, CEIL, TRUNC ->
          call.args().get(0).type().numeric() ? computed(call) : asItIs(value);
      default -> asItIs(value);
    };
  }

  private Clamped computed(Expr.Call call) {
    List<Expr> args = new ArrayList<>(call.args());
    List<RowProtection.Bounds> of = new ArrayList<>();
    for (int i = 0; i < args.size(); i++) {
      boolean isValue =
          call.is(Builtin.CASE)
              ? i % 2 == 1 || i == args.size() - 1
              : i == 0
                  || !Stream.of(Builtin.NULLIF, Builtin.ROUND, Builtin.TRUNC).anyMatch(call::is);
      if (isValue && !Exact.vanishes(args.get(i))) {
        Clamped arg = of(args.get(i));
        args.set(i, arg.value);
        of.add(arg.bounds);
      }
    }
    Expr value = new Expr.Call(call.builtin(), call.function(), args, call.type());
    if (Exact.vanishes(call)) {
      return new Clamped(value, span(Stream.empty()));
    }
    RowProtection.Bounds a = of.get(0);
    RowProtection.Bounds b = of.get(of.size() - 1);
    return new Clamped(
        value,
        switch (call.builtin()) {
          case ADD, DOUBLE_ADD -> corners(a, b, BigDecimal::add);
          case SUBTRACT, DOUBLE_SUBTRACT -> corners(a, b, BigDecimal::subtract);
          case MULTIPLY, DOUBLE_MULTIPLY -> corners(a, b, BigDecimal::multiply);
          case DIVIDE, DOUBLE_DIVIDE ->
              quotient(a, b, HiddenTypes.unconverted(call.args().get(1)).type());
          case NEGATE -> span(ends(a).map(BigDecimal::negate));
          case ABS -> span(Stream.of(BigDecimal.ZERO, a.magnitude()));
          case CAST, ROUND, FLOOR, CEIL, TRUNC ->
              span(
                  Stream.of(
                      a.low().setScale(0, RoundingMode.FLOOR),
                      a.high().setScale(0, RoundingMode.CEILING)));
          default -> span(of.stream().flatMap(Clamps::ends));
        });
  }

  /** A divisor that may be near zero is still no less than its last digit. */
  private static RowProtection.Bounds quotient(
      RowProtection.Bounds dividend, RowProtection.Bounds divisor, DataType type) {
    BigDecimal least =
        divisor.low().signum() == divisor.high().signum() && divisor.low().signum() != 0
            ? divisor.low().abs().min(divisor.high().abs())
            : BigDecimal.ONE.movePointLeft(Math.min(type.scale(), DataType.MAX_PRECISION));
    BigDecimal most =
        dividend.magnitude().divide(least, new MathContext(NOISY_DIGITS, RoundingMode.UP));
    return new RowProtection.Bounds(most.negate(), most);
  }

  private Clamped asItIs(Expr value) {
    Optional<List<@Nullable Object>> values = possible.of(value);
    if (values.isPresent()) {
      return new Clamped(
          value, span(values.get().stream().filter(Objects::nonNull).map(BigDecimal.class::cast)));
    } else if (value.type().precision() > DataType.MAX_PRECISION) {
      throw rows.restricted
          .table()
          .restriction(
              "nothing bounds the value that is computed from "
                  + Admission.columns(value)
                  + ". Sum the column itself, and have the provider give its bounds.");
    }
    BigDecimal most = BigDecimal.ONE.movePointRight(value.type().integerDigits());
    return new Clamped(value, new RowProtection.Bounds(most.negate(), most));
  }

  private static Expr within(Expr column, RowProtection.Bounds bounds) {
    Expr low = Typing.literal(bounds.low(), DataType.Kind.DECIMAL);
    Expr high = Typing.literal(bounds.high(), DataType.Kind.DECIMAL);
    return new Expr.Call(
        Builtin.CASE,
        List.of(
            new Expr.Call(Builtin.LESS, List.of(column, low), DataType.BOOLEAN),
            low,
            new Expr.Call(Builtin.GREATER, List.of(column, high), DataType.BOOLEAN),
            high,
            column),
        column.type());
  }

  private static Stream<BigDecimal> ends(RowProtection.Bounds bounds) {
    return Stream.of(bounds.low(), bounds.high());
  }

  private static RowProtection.Bounds corners(
      RowProtection.Bounds a, RowProtection.Bounds b, BinaryOperator<BigDecimal> operation) {
    return span(ends(a).flatMap(x -> ends(b).map(y -> operation.apply(x, y))));
  }

  /** Its ends have no spare zeros, so that they do not follow which row came first. */
  private static RowProtection.Bounds span(Stream<BigDecimal> numbers) {
    List<BigDecimal> all = numbers.map(Values::shortest).toList();
    return all.isEmpty()
        ? new RowProtection.Bounds(BigDecimal.ZERO, BigDecimal.ZERO)
        : new RowProtection.Bounds(Collections.min(all), Collections.max(all));
  }
}
