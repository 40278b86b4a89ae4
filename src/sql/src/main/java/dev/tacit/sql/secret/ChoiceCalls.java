package dev.tacit.sql.secret;

import dev.tacit.protocol.table.DataType;
import dev.tacit.protocol.table.Declared;
import dev.tacit.sql.algebra.Builtin;
import dev.tacit.sql.algebra.Expr;
import dev.tacit.sql.algebra.Typing;
import dev.tacit.sql.secret.FunctionRegistry.Entry;
import dev.tacit.sql.secret.Terms.Constant;
import dev.tacit.sql.secret.Terms.Term;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlNode;

/** The functions that choose among values of any type, or count their NULLs. */
final class ChoiceCalls {
  static final List<Entry> ALL =
      List.of(
          Entry.of("NULLIF", 2, Builtin.NULLIF),
          Entry.of(
              "COALESCE", 1, Integer.MAX_VALUE, call -> coalesce(call, List.of(call.untilKnown()))),
          extreme("GREATEST", Builtin.AT_LEAST),
          extreme("LEAST", Builtin.AT_MOST),
          Entry.variadic("NUM_NULLS", 1, call -> count(call, 1)),
          Entry.variadic("NUM_NONNULLS", 1, call -> count(call, 0)));

  private ChoiceCalls() {}

  private static Entry extreme(String name, Builtin order) {
    return Entry.variadic(
        name,
        1,
        call -> {
          List<Term> values = List.of(call.all());
          return choice(
              call.terms(), name, call.call(), values, values, args -> extreme(order, args));
        });
  }

  private static Term coalesce(FunctionRewriter call, List<Term> values) {
    return choice(
        call.terms(),
        Builtin.COALESCE.name(),
        call.call(),
        values,
        values,
        args -> Typing.call(Builtin.COALESCE, args));
  }

  /** {@code parts} are each WHEN and its THEN, and last the ELSE. */
  static Term cases(Terms terms, SqlNode origin, List<Term> parts) {
    List<Term> values =
        IntStream.concat(
                IntStream.of(parts.size() - 1),
                IntStream.range(0, parts.size() / 2).map(i -> 2 * i + 1))
            .mapToObj(parts::get)
            .toList();
    return choice(
        terms, Builtin.CASE.name(), origin, parts, values, args -> Typing.call(Builtin.CASE, args));
  }

  /**
   * The first of the {@code values} that has a type decides between CHAR and text. Only here does a
   * constant that is cast to TEXT still differ from one in quotes.
   */
  private static Term choice(
      Terms terms,
      String name,
      SqlNode origin,
      List<Term> args,
      List<Term> values,
      Function<List<Expr>, Expr> build) {
    boolean text =
        values.stream()
            .filter(value -> !isText(value) || isTypedText(value))
            .filter(value -> !(value instanceof Constant known && known.origin() == origin))
            .findFirst()
            .filter(ChoiceCalls::isText)
            .isPresent();
    return text
        ? terms.apply(
            name + " OF TEXT", false, origin, args, typed -> build.apply(Typing.afterText(typed)))
        : terms.apply(name, false, origin, args, build);
  }

  /** A value of the first branch of a set operation or the first row of VALUES. */
  static SqlNode first(Terms terms, Term value) {
    SqlNode node = terms.node(value);
    return isTypedText(value)
        ? OpaqueOperator.call(
            "TYPED TEXT", false, node, List.of(node), args -> Typing.typedText(args.get(0)))
        : node;
  }

  private static boolean isTypedText(Term value) {
    return isText(value) && ((Constant) value).origin() instanceof SqlCall;
  }

  private static boolean isText(Term value) {
    return value instanceof Constant constant && constant.literal().type().equals(DataType.TEXT);
  }

  /** The first argument that no later one beats. NULLs are passed over. */
  private static Expr extreme(Builtin order, List<Expr> given) {
    List<Expr> args =
        given.get(0).type().characters()
                && given.stream().anyMatch(arg -> arg.type().is(Declared.CHAR))
            ? Typing.unify(given, any -> true)
            : given;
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

  private static Term count(FunctionRewriter call, int ifNull) {
    return Stream.of(call.all())
        .map(
            arg ->
                call.apply(
                    Builtin.CASE,
                    call.apply(Builtin.IS_NULL, arg),
                    call.number(ifNull),
                    call.number(1 - ifNull)))
        .reduce((a, b) -> call.apply(Builtin.ADD, a, b))
        .orElseThrow();
  }
}
