package dev.tacit.sql.split;

import dev.tacit.sql.algebra.Builtin;
import dev.tacit.sql.algebra.Exact;
import dev.tacit.sql.algebra.Expr;
import dev.tacit.sql.algebra.Failures;
import dev.tacit.sql.algebra.HiddenTypes;
import dev.tacit.sql.algebra.TableKind;
import dev.tacit.sql.algebra.Typing;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * The values that the service computes for an expression which the client must finish: its largest
 * parts that read only the service's sources and hold no secret.
 */
final class Exports {
  private final TableKind reach;
  private final Set<Integer> remote;
  private final int source;
  private final boolean tolerant;
  private final List<Expr> values = new ArrayList<>();

  /**
   * The values become the columns of {@code source}. If {@code tolerant}, a value that can fail
   * comes with whether it does, and fails only where the client reads it.
   */
  Exports(TableKind reach, Set<Integer> remote, int source, boolean tolerant) {
    this.tolerant = tolerant;
    this.reach = reach;
    this.remote = remote;
    this.source = source;
  }

  List<Expr> values() {
    return List.copyOf(values);
  }

  /** The expression, on those columns. */
  Expr export(Expr expression) {
    return export(expression, false);
  }

  /** A hidden constant's type may be why a value is converted, so the client converts it. */
  private Expr exportUnconverted(Expr argument, boolean guarded) {
    return HiddenTypes.unconverted(argument).equals(argument)
        ? export(argument, guarded)
        : argument.map(inner -> export(inner, guarded));
  }

  private Expr column(Expr value) {
    if (!values.contains(value)) {
      values.add(value);
    }
    return Expr.ColumnRef.to(source, values.indexOf(value), value);
  }

  /** Under a guard that the service cannot see, it computes only what cannot fail. */
  private Expr export(Expr expression, boolean guarded) {
    return expression.replace(
        part -> {
          Set<Integer> read = part.sources();
          if (Collections.disjoint(read, remote)) {
            return part;
          }
          if (remote.containsAll(read)
              && !(part instanceof Expr.Aggregation || part.is(Builtin.TUPLE))
              && reach.has(part)
              && (!guarded
                  || reach == TableKind.ENCRYPTED
                  || Exact.inDatabase(part)
                  || part.is(Builtin.TRY))) {
            return tolerant && Failures.possible(part)
                ? Failures.after(
                    Typing.not(column(Failures.condition(part))), column(Failures.tolerant(part)))
                : column(part);
          }
          boolean guards =
              Stream.of(
                      Builtin.CASE,
                      Builtin.COALESCE,
                      Builtin.AND,
                      Builtin.OR,
                      Builtin.TRY,
                      Builtin.FAILS)
                  .anyMatch(part::is);
          if (HiddenTypes.isOpen(part)) {
            return part.map(arg -> exportUnconverted(arg, guarded || guards));
          }
          return guards && !guarded ? part.map(arg -> export(arg, true)) : null;
        });
  }
}
