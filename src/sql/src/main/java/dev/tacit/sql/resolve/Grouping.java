package dev.tacit.sql.resolve;

import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.table.DataType;
import dev.tacit.sql.algebra.AggregateKind;
import dev.tacit.sql.algebra.Block;
import dev.tacit.sql.algebra.Builtin;
import dev.tacit.sql.algebra.Expr;
import dev.tacit.sql.algebra.Expr.Aggregation;
import dev.tacit.sql.algebra.Statistics;
import dev.tacit.sql.algebra.Typing;
import dev.tacit.sql.function.Argument;
import dev.tacit.sql.function.ScalarFunction;
import dev.tacit.sql.type.NumberTypes;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Types one GROUP BY. Grouping sets become a union with a branch for each, and a set within another
 * is made from that one's groups where the aggregates allow it, so that it costs no step.
 */
final class Grouping {
  /** It keeps a merge on the client. The service would give the total more digits than it has. */
  private static final ScalarFunction MERGED =
      new ScalarFunction(
          "MERGED",
          List.of(new Argument("a number", DataType::numeric, NumberTypes.ANY_DECIMAL, null)),
          type -> type,
          args -> args.get(0),
          null,
          Set.of(ScalarFunction.Trait.NEVER_FAILS));

  private final Ordered input;
  private final List<Expr> keys;
  private final @Nullable List<List<Expr>> sets;
  private final Context context;
  private final int id;
  private final List<Aggregation> parts = new ArrayList<>();

  /** Among the {@code grouped} values, a TUPLE lists the grouping sets. */
  Grouping(Ordered input, List<Expr> grouped, Context context) {
    this.input = input;
    this.context = context;
    this.id = context.newSource();
    Optional<Expr> listed = grouped.stream().filter(key -> key.is(Builtin.TUPLE)).findFirst();
    this.sets = listed.map(all -> all.args().stream().map(this::sortKeys).toList()).orElse(null);
    Stream<Expr> written =
        grouped.stream().filter(key -> !key.is(Builtin.TUPLE)).map(context::sortKey);
    this.keys = (sets == null ? written : written.distinct()).toList();
  }

  private List<Expr> sortKeys(Expr tuple) {
    return tuple.args().stream().map(context::sortKey).toList();
  }

  /** The value of a key in its group. */
  Expr column(Expr key) {
    if (key.is(Builtin.TUPLE)) {
      return Typing.NULL;
    }
    Expr sorted = context.sortKey(key);
    // Values that are equal may be spelled differently, and any one stands for all.
    // Of CHARs it is the most padded, which is rather a column's than a constant's.
    AggregateKind one = key.type().characters() ? AggregateKind.MAX : AggregateKind.MIN;
    return sorted.equals(key)
        ? keyColumn(key)
        : Typing.unlessNull(List.of(keyColumn(sorted)), add(one, List.of(key), false));
  }

  private Expr keyColumn(Expr key) {
    Expr.ColumnRef column = Expr.ColumnRef.to(id, keys.indexOf(key), key);
    return sets == null
        ? column
        : new Expr.ColumnRef(id, column.name(), key.type(), true, column.bigint());
  }

  /** The value of an aggregate. */
  Expr add(AggregateKind kind, List<Expr> args, boolean distinct) {
    if (kind == AggregateKind.GROUPING) {
      List<Expr> asked = sortKeys(args.get(0));
      if (!keys.containsAll(asked)) {
        throw new TacitException(
            ErrorCode.INVALID_QUERY, "GROUPING takes group keys. Write them as GROUP BY has them.");
      }
      return sets == null
          ? Typing.integer(0)
          : part(
              new Aggregation(
                  kind, List.of(Typing.call(Builtin.TUPLE, asked)), false, NumberTypes.INTEGER));
    }
    if (kind == AggregateKind.COUNT && distinct) {
      return part(Typing.aggregation(kind, List.of(context.sortKey(args.get(0))), true));
    }
    return kind.ordered()
        ? part(ordered(kind, args.get(0).args(), distinct))
        : Statistics.expand(Typing.aggregation(kind, args, distinct), this::part);
  }

  /** STRING_AGG with no order of its own takes that of a subquery. */
  private Aggregation ordered(AggregateKind kind, List<Expr> given, boolean distinct) {
    List<Expr> tuple = new ArrayList<>(given);
    if (kind == AggregateKind.STRING_AGG) {
      Collections.copy(tuple, texts(given.subList(0, 2)));
    }
    List<Ordered.Key> implied =
        distinct ? List.of(new Ordered.Key(tuple.get(0), false, false)) : input.keys();
    for (Ordered.Key key : given.size() == kind.arity() ? implied : List.<Ordered.Key>of()) {
      tuple.addAll(List.of(key.value(), flag(key.descending()), flag(key.nullsFirst())));
    }
    for (int key = kind.arity(); key < tuple.size(); key += 3) {
      tuple.set(key, context.sortKey(tuple.get(key)));
    }
    return new Aggregation(
        kind,
        List.of(Typing.call(Builtin.TUPLE, List.copyOf(tuple))),
        distinct,
        tuple.get(0).type());
  }

  /** The arguments of STRING_AGG. */
  static List<Expr> texts(List<Expr> given) {
    List<Expr> args =
        given.stream()
            .map(arg -> arg.type().characters() ? Typing.cast(arg, DataType.TEXT) : arg)
            .toList();
    if (args.stream().anyMatch(arg -> !arg.type().equals(DataType.TEXT))) {
      throw new TacitException(
          ErrorCode.INVALID_QUERY, "STRING_AGG joins text. Cast its arguments to VARCHAR.");
    }
    return args;
  }

  private static Expr flag(boolean value) {
    return new Expr.Literal(value, DataType.BOOLEAN);
  }

  private Expr part(Aggregation part) {
    if (!parts.contains(part)) {
      parts.add(part);
    }
    return Expr.ColumnRef.to(id, keys.size() + parts.indexOf(part), part);
  }

  /** The groups, once every aggregate is added. */
  Block.Source source() {
    List<Aggregation> computed =
        parts.stream().filter(part -> part.kind() != AggregateKind.GROUPING).toList();
    if (sets == null) {
      return groups(id, input.rows(), keys, computed);
    }
    // The groups of an aggregates-only table may be left out, so no total is made of them.
    boolean merges =
        input.rows().tables().noneMatch(table -> table.policy().aggregatesOnly())
            && computed.stream()
                .allMatch(
                    part -> part.kind().extreme() || (part.kind().additive() && !part.distinct()));
    Map<List<Expr>, Block> finest = new HashMap<>();
    List<Block> branches = new ArrayList<>();
    for (List<Expr> listed : sets) {
      List<Expr> set = keys.stream().filter(listed::contains).toList();
      List<Expr> widest =
          sets.stream()
              .filter(other -> merges && other.containsAll(set))
              .map(other -> keys.stream().filter(other::contains).toList())
              .max(Comparator.comparingInt(List::size))
              .orElse(set);
      Block groups =
          finest.computeIfAbsent(
              widest, own -> over(groups(context.newSource(), input.rows(), own, computed)));
      branches.add(
          branch(
              widest.equals(set) ? groups : merged(groups, widest, set, computed), set, computed));
    }
    return new Block.United(id, branches);
  }

  private static Block.Derived groups(
      int id, Block rows, List<Expr> keys, List<Aggregation> parts) {
    return new Block.Derived(
        id,
        rows.aggregate(
            keys,
            keys.isEmpty() && parts.isEmpty() ? List.of(Typing.rowCount()) : List.copyOf(parts)));
  }

  private static Block over(Block.Derived groups) {
    return Block.over(groups, groups.block().outputs());
  }

  /** The groups of a set, from those of more keys. */
  private Block merged(
      Block finer, List<Expr> finerKeys, List<Expr> set, List<Aggregation> computed) {
    List<Aggregation> merges = new ArrayList<>();
    for (Aggregation part : computed) {
      merges.add(
          Typing.aggregation(
              part.kind().additive() ? AggregateKind.SUM : part.kind(),
              List.of(finer.outputs().get(finerKeys.size() + merges.size())),
              false));
    }
    List<Expr> kept = set.stream().map(key -> finer.outputs().get(finerKeys.indexOf(key))).toList();
    Block groups = over(groups(context.newSource(), finer, kept, merges));
    List<Expr> outputs = new ArrayList<>(groups.outputs());
    for (int i = 0; i < computed.size(); i++) {
      Aggregation part = computed.get(i);
      Expr total = outputs.get(set.size() + i);
      if (part.kind() == AggregateKind.COUNT) {
        total = Typing.call(Builtin.COALESCE, total, Typing.integer(0));
      }
      outputs.set(
          set.size() + i,
          part.kind().additive()
              ? new Expr.Call(Builtin.FUNCTION, MERGED, List.of(total), part.type())
              : total);
    }
    return groups.select(outputs);
  }

  private Block branch(Block groups, List<Expr> set, List<Aggregation> computed) {
    List<Expr> outputs = new ArrayList<>();
    for (Expr key : keys) {
      outputs.add(
          set.contains(key)
              ? groups.outputs().get(set.indexOf(key))
              : new Expr.Literal(null, key.type()));
    }
    for (Aggregation part : parts) {
      outputs.add(
          computed.contains(part)
              ? groups.outputs().get(set.size() + computed.indexOf(part))
              : Typing.integer(
                  part.args().get(0).args().stream()
                      .mapToLong(key -> set.contains(key) ? 0 : 1)
                      .reduce(0, (bits, bit) -> 2 * bits + bit)));
    }
    return groups.select(outputs.isEmpty() ? List.of(Typing.integer(1)) : outputs);
  }
}
