package dev.tacit.sql.secret;

import dev.tacit.sql.algebra.Builtin;
import dev.tacit.sql.algebra.Expr;
import dev.tacit.sql.algebra.Typing;
import dev.tacit.sql.secret.FunctionRegistry.Entry;
import dev.tacit.sql.secret.Terms.Term;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** The functions that choose among values of any type, or count their NULLs. */
final class ChoiceCalls {
  static final List<Entry> ALL =
      List.of(
          Entry.of("NULLIF", 2, Builtin.NULLIF),
          Entry.of(
              "COALESCE",
              1,
              Integer.MAX_VALUE,
              call -> call.apply(Builtin.COALESCE, call.untilKnown())),
          extreme("GREATEST", Builtin.AT_LEAST),
          extreme("LEAST", Builtin.AT_MOST),
          Entry.variadic("NUM_NULLS", 1, call -> count(call, 1)),
          Entry.variadic("NUM_NONNULLS", 1, call -> count(call, 0)));

  private ChoiceCalls() {}

  private static Entry extreme(String name, Builtin order) {
    return Entry.variadic(
        name, 1, call -> call.typed(name, args -> extreme(order, args), call.all()));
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
