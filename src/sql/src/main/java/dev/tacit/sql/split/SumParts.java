package dev.tacit.sql.split;

import static dev.tacit.sql.algebra.Builtin.ADD;
import static dev.tacit.sql.algebra.Builtin.CASE;
import static dev.tacit.sql.algebra.Builtin.DIVIDE;
import static dev.tacit.sql.algebra.Builtin.MULTIPLY;
import static dev.tacit.sql.algebra.Builtin.NEGATE;
import static dev.tacit.sql.algebra.Builtin.SUBTRACT;
import static dev.tacit.sql.algebra.Typing.call;

import com.google.common.collect.Lists;
import dev.tacit.protocol.table.DataType;
import dev.tacit.sql.algebra.AggregateKind;
import dev.tacit.sql.algebra.Builtin;
import dev.tacit.sql.algebra.Exact;
import dev.tacit.sql.algebra.Expr;
import dev.tacit.sql.algebra.Expr.Aggregation;
import dev.tacit.sql.algebra.HiddenTypes;
import dev.tacit.sql.algebra.Typing;
import dev.tacit.sql.type.NumberTypes;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Stream;

/** Breaks counts and sums into those that hold no hidden factor, which one step computes. */
final class SumParts {
  private static final Expr ZERO = Typing.integer(0);
  private static final Expr ONE = Typing.integer(1);
  private static final int MAX_TERMS = 64;

  /** Gives a quotient of sums the digits that each row's own would have had. */
  private static final Expr PRECISE_ZERO =
      Typing.literal(BigDecimal.ZERO.setScale(16), DataType.Kind.DECIMAL);

  private static final List<Term> MINUS = List.of(new Term(Typing.integer(-1), ONE, ONE));

  private final List<Aggregation> parts = new ArrayList<>();
  private final BiFunction<Integer, Aggregation, Expr> column;
  private final boolean noisy;

  /** A hidden factor and divisor, which the client applies to what the service sums. */
  private record Term(Expr factor, Expr divisor, Expr body) {
    Term times(Term other) {
      return new Term(
          product(factor, other.factor),
          product(divisor, other.divisor),
          product(body, other.body));
    }

    Expr total(Expr sum) {
      Expr scaled = product(factor, sum);
      return divisor.equals(ONE) ? scaled : call(DIVIDE, call(ADD, scaled, PRECISE_ZERO), divisor);
    }
  }

  /** {@code column} gives the value of the part of that number. */
  SumParts(BiFunction<Integer, Aggregation, Expr> column) {
    this(column, false);
  }

  /** A {@code noisy} count cannot tell that a sum has no rows, so none is asked for. */
  SumParts(BiFunction<Integer, Aggregation, Expr> column, boolean noisy) {
    this.column = column;
    this.noisy = noisy;
  }

  List<Aggregation> all() {
    return parts;
  }

  Expr rowCount() {
    return part(AggregateKind.COUNT, List.of());
  }

  /** A COUNT or SUM as an expression on the parts. */
  Expr rewrite(Aggregation aggregate) {
    if (aggregate.args().isEmpty()) {
      return rowCount();
    }
    List<Cases.Case> cases = Cases.of(aggregate.args(), Cases.Use.GUARDS);
    if (cases.size() > 1) {
      cases = cases.stream().filter(one -> !Exact.vanishes(one.value())).toList();
    }
    Function<Cases.Case, Expr> counts =
        one -> count(one, noisy && aggregate.kind() == AggregateKind.SUM ? ONE : knownRows(one));
    Expr count = added(cases.stream().map(counts));
    if (aggregate.kind() == AggregateKind.COUNT) {
      return count;
    }
    Expr sum =
        cases.size() == 1
            ? sum(cases.get(0))
            : added(cases.stream().map(one -> ifAny(counts.apply(one), sum(one), ZERO)));
    return ifAny(count, sum, Typing.NULL);
  }

  private static Expr ifAny(Expr count, Expr value, Expr otherwise) {
    return call(CASE, call(Builtin.GREATER, count, ZERO), value, otherwise);
  }

  private static Expr added(Stream<Expr> values) {
    return values.reduce((a, b) -> call(ADD, a, b)).orElse(ZERO);
  }

  private static Expr count(Cases.Case one, Expr knownRows) {
    List<Expr> constants =
        leaves(one.value()).filter(leaf -> leaf.constant() && leaf.nullable()).toList();
    return constants.isEmpty() ? knownRows : call(CASE, Typing.anyNull(constants), ZERO, knownRows);
  }

  /** Counts the rows of the case on which no column makes its value NULL. */
  private Expr knownRows(Cases.Case one) {
    List<Expr> nullable = nullableLeaves(one.value());
    Expr counted = nullable.size() == 1 ? nullable.get(0) : unlessNull(one, nullable, ONE);
    return part(AggregateKind.COUNT, List.of(guarded(one, counted)));
  }

  private Expr sum(Cases.Case one) {
    return added(terms(one.value()).stream().map(term -> term.total(sum(one, term.body))));
  }

  private Expr sum(Cases.Case one, Expr body) {
    if (body.equals(ONE)) {
      return knownRows(one);
    }
    // A NULL factor drops its row by itself.
    List<Expr> others =
        nullableLeaves(one.value()).stream()
            .filter(leaf -> factors(body).noneMatch(leaf::equals))
            .toList();
    return part(AggregateKind.SUM, List.of(guarded(one, unlessNull(one, others, body))));
  }

  /** A scan tests a condition on every value, so one that may fail carries its case's guard. */
  private static Expr unlessNull(Cases.Case one, List<Expr> values, Expr result) {
    Expr known = result;
    for (Expr value : Lists.reverse(values)) {
      known = Typing.unlessNull(List.of(Exact.safe(value) ? value : guarded(one, value)), known);
    }
    return known;
  }

  private static Stream<Expr> factors(Expr body) {
    return Stream.concat(
        Stream.of(body),
        body.is(MULTIPLY) ? body.args().stream().flatMap(SumParts::factors) : Stream.empty());
  }

  /**
   * One CASE for each condition, since a scan takes conditions on one encrypted table at a time.
   */
  private static Expr guarded(Cases.Case one, Expr value) {
    Expr result = value;
    for (Expr condition : Lists.reverse(one.conditions())) {
      result = call(CASE, condition, result, Typing.NULL);
    }
    return result;
  }

  /**
   * Sums are linear, so hidden constants that only add, multiply and divide never need to leave.
   */
  private static List<Term> terms(Expr value) {
    if (!expands(value)) {
      return List.of(value.constant() ? new Term(value, ONE, ONE) : new Term(ONE, ONE, value));
    }
    List<Expr> args = value.args();
    List<Term> first = terms(args.get(0));
    List<Term> terms =
        switch (((Expr.Call) value).builtin()) {
          case CAST -> first;
          case NEGATE -> product(first, MINUS);
          case ADD -> Stream.concat(first.stream(), terms(args.get(1)).stream()).toList();
          case SUBTRACT ->
              Stream.concat(first.stream(), product(terms(args.get(1)), MINUS).stream()).toList();
          case DIVIDE -> product(first, List.of(new Term(ONE, args.get(1), ONE)));
          default -> product(first, terms(args.get(1)));
        };
    // Too many terms leave the secret in place, for a histogram.
    return terms.size() > MAX_TERMS ? List.of(new Term(ONE, ONE, value)) : terms;
  }

  private static boolean expands(Expr value) {
    if (!(value instanceof Expr.Call call) || !value.holdsSecret() || value.constant()) {
      return false;
    }
    return switch (call.builtin()) {
      case ADD, SUBTRACT, NEGATE, MULTIPLY -> true;
      case DIVIDE -> call.args().get(1).constant() && !HiddenTypes.mayBeWhole(call);
      case CAST ->
          call.type().kind() == DataType.Kind.DECIMAL
              && call.type().precision() >= NumberTypes.QUOTIENT.precision()
              && call.args().get(0).type().numeric();
      default -> false;
    };
  }

  private static Stream<Expr> leaves(Expr value) {
    return expands(value) ? value.args().stream().flatMap(SumParts::leaves) : Stream.of(value);
  }

  private static List<Expr> nullableLeaves(Expr value) {
    return leaves(value).filter(leaf -> !leaf.constant() && leaf.nullable()).distinct().toList();
  }

  private static List<Term> product(List<Term> first, List<Term> second) {
    return first.stream().flatMap(a -> second.stream().map(a::times)).toList();
  }

  private static Expr product(Expr a, Expr b) {
    return a.equals(ONE) ? b : b.equals(ONE) ? a : call(MULTIPLY, a, b);
  }

  private Expr part(AggregateKind kind, List<Expr> args) {
    Aggregation part = Typing.aggregation(kind, args, false);
    if (!parts.contains(part)) {
      parts.add(part);
    }
    return column.apply(parts.indexOf(part), part);
  }
}
