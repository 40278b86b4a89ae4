package dev.tacit.planner.cube;

import static java.util.Objects.requireNonNull;

import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.table.TableInfo;
import dev.tacit.sql.algebra.AggregateKind;
import dev.tacit.sql.algebra.Block;
import dev.tacit.sql.algebra.Expr;
import dev.tacit.sql.algebra.Expr.Aggregation;
import dev.tacit.sql.algebra.SortOrder;
import dev.tacit.sql.algebra.Typing;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a template asks for. The text is untrusted, and only the shapes that a client makes pass.
 *
 * @param source the rows, with no outputs
 * @param keys the group keys, or the columns of the rows
 * @param named how many of the keys, from the first, the client gets
 * @param aggregates counts and sums, or one RANKED; a count if it returns rows
 * @param rows null if it aggregates
 */
public record Template(
    Block source, List<Expr> keys, int named, List<Aggregation> aggregates, @Nullable Rows rows) {
  /**
   * How rows are returned.
   *
   * @param limit how many of the first matches are wanted; null for all, which must fit the cap. A
   *     limit past the cap is read in pages
   */
  public record Rows(boolean distinct, List<SortOrder.Key> order, int cap, @Nullable Long limit) {
    boolean limited() {
      return limit != null;
    }

    /** The most rows that a client may come to. */
    long most() {
      return limit == null ? cap : limit;
    }
  }

  public static Template of(Block block, @Nullable Integer rowCap) {
    Template template = rowCap == null ? aggregation(block) : rows(block, rowCap);
    require(
        template.source.from().walk().noneMatch(Expr.Secretive.class::isInstance)
            && template.source.where().stream().allMatch(Template::comparesSecrets)
            && Stream.concat(template.keys.stream(), template.aggregates.stream())
                .noneMatch(Expr::holdsSecret));
    return template;
  }

  /** With all that it reads. */
  public Block whole() {
    return source.aggregate(keys, aggregates);
  }

  /** The first table that allows only aggregates, if it reads any. */
  public Optional<TableInfo> restricted() {
    return whole().tables().filter(table -> table.policy().aggregatesOnly()).findFirst();
  }

  private static Template aggregation(Block outer) {
    Block block = outer.from() instanceof Block.Derived derived ? derived.block() : outer;
    require(
        outer.where().isEmpty()
            && block.groupBy() != null
            && outer.outputs().stream().allMatch(Expr.ColumnRef.class::isInstance));
    List<Expr> outputs =
        outer.outputs().stream()
            .map(column -> block.outputs().get(((Expr.ColumnRef) column).index()))
            .toList();
    List<Expr> named =
        outputs.stream().takeWhile(output -> !(output instanceof Aggregation)).toList();
    require(
        named.size() < outputs.size()
            && outputs.stream().skip(named.size()).allMatch(Aggregation.class::isInstance));
    List<Expr> keys =
        Stream.concat(
                named.stream(),
                requireNonNull(block.groupBy()).stream().filter(key -> !named.contains(key)))
            .toList();
    List<Aggregation> aggregates =
        outputs.stream().skip(named.size()).map(Aggregation.class::cast).toList();
    require(
        aggregates.stream().allMatch(a -> a.kind().additive() && !a.distinct())
            ? keys.isEmpty() || aggregates.get(0).equals(Typing.rowCount())
            : aggregates.size() == 1 && aggregates.get(0).kind() == AggregateKind.RANKED);
    return new Template(block.select(List.of()), keys, named.size(), aggregates, null);
  }

  private static Template rows(Block outer, int cap) {
    Block block = outer;
    SortOrder order = new SortOrder(List.of(), 0, null);
    if (block.from() instanceof Block.Sorted sorted && passesOn(block, sorted.block())) {
      order = sorted.order();
      block = sorted.block();
    }
    boolean distinct = false;
    List<Expr> columns = block.outputs();
    if (block.from() instanceof Block.Derived derived
        && derived.block().groupBy() != null
        && derived.block().aggregates().isEmpty()
        && block.where().isEmpty()
        && columns.stream().allMatch(Expr.ColumnRef.class::isInstance)) {
      distinct = true;
      columns =
          columns.stream()
              .map(column -> derived.block().outputs().get(((Expr.ColumnRef) column).index()))
              .toList();
      block = derived.block();
      require(columns.containsAll(block.outputs()));
    }
    require(
        cap >= 0
            && order.offset() == 0
            && (order.limit() == null ? order.keys().isEmpty() : order.limit() >= cap));
    return new Template(
        block.select(List.of()),
        columns,
        columns.size(),
        List.of(Typing.rowCount()),
        new Rows(distinct, order.keys(), cap, order.limit()));
  }

  private static boolean passesOn(Block outer, Block inner) {
    return outer.equals(Block.over((Block.Leaf) outer.from(), inner.outputs()));
  }

  private static boolean comparesSecrets(Expr condition) {
    if (condition instanceof Expr.Call call && call.builtin().connective()) {
      return call.args().stream().allMatch(Template::comparesSecrets);
    }
    return !(condition instanceof Expr.Match match ? match.operand() : condition).holdsSecret();
  }

  private static void require(boolean condition) {
    if (!condition) {
      throw new TacitException(
          ErrorCode.INVALID_QUERY,
          "A template lists its keys, then COUNT(*) and other counts and sums or one RANKED value;"
              + " or it lists columns and has a row cap. Its parameters stand in WHERE. Make"
              + " templates with a Tacit client.");
    }
  }

  /** The argument of RANKED, if that is what it asks for. */
  public @Nullable Expr ranked() {
    return aggregates.get(0).kind() == AggregateKind.RANKED
        ? aggregates.get(0).args().get(0)
        : null;
  }
}
