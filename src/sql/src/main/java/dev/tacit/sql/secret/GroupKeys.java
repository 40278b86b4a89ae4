package dev.tacit.sql.secret;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Sets;
import dev.tacit.protocol.limit.SqlLimit;
import dev.tacit.sql.secret.ScalarRewriter.Context;
import dev.tacit.sql.secret.Terms.Term;
import dev.tacit.sql.secret.Terms.Tree;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlNumericLiteral;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.util.Litmus;

/**
 * Rewrites a GROUP BY. Grouping sets become a plain list of every key, and one more that is a TUPLE
 * with a TUPLE of keys for each set.
 */
final class GroupKeys {
  private static final Set<SqlKind> SETS =
      Set.of(SqlKind.ROLLUP, SqlKind.CUBE, SqlKind.GROUPING_SETS, SqlKind.GROUP_BY_DISTINCT);

  private final SqlSelect select;
  private final ScalarRewriter scalars;
  private final Context context;
  private final List<SqlNode> keys = new ArrayList<>();

  private GroupKeys(SqlSelect select, ScalarRewriter scalars, Context context) {
    this.select = select;
    this.scalars = scalars;
    this.context = context;
  }

  static SqlNodeList rewrite(SqlSelect select, ScalarRewriter scalars, Context context) {
    return new GroupKeys(select, scalars, context).rewrite(requireNonNull(select.getGroup()));
  }

  private SqlNodeList rewrite(SqlNodeList written) {
    SqlLimit.COLUMNS.require(written.size());
    SqlParserPos pos = written.getParserPosition();
    if (written.stream().noneMatch(key -> key.isA(SETS))) {
      return new SqlNodeList(
          written.stream().flatMap(GroupKeys::fields).map(this::key).toList(), pos);
    }
    List<Set<Integer>> sets = product(written);
    List<SqlNode> rewritten = new ArrayList<>(keys.stream().map(this::key).toList());
    List<Term> tuples = new ArrayList<>();
    for (Set<Integer> set : sets) {
      tuples.add(
          scalars.terms.tuple(
              written, set.stream().<Term>map(key -> new Tree(rewritten.get(key))).toList()));
    }
    rewritten.add(scalars.terms.tuple(written, tuples).node());
    return new SqlNodeList(rewritten, pos);
  }

  private static Stream<SqlNode> fields(SqlNode key) {
    return RowRewriter.isRow(key)
        ? RowRewriter.fields(key).stream().flatMap(GroupKeys::fields)
        : Stream.of(key);
  }

  private List<Set<Integer>> product(List<SqlNode> items) {
    List<Set<Integer>> product = List.of(Set.of());
    for (SqlNode item : items) {
      product = product(product, sets(item));
    }
    return product;
  }

  private static List<Set<Integer>> product(List<Set<Integer>> left, List<Set<Integer>> right) {
    SqlLimit.GROUPING_SETS.require((long) left.size() * right.size());
    return left.stream()
        .flatMap(a -> right.stream().<Set<Integer>>map(b -> new TreeSet<>(Sets.union(a, b))))
        .toList();
  }

  private List<Set<Integer>> sets(SqlNode item) {
    List<SqlNode> parts = item instanceof SqlCall call ? call.getOperandList() : List.of();
    return switch (item.getKind()) {
      case GROUP_BY_DISTINCT -> product(parts).stream().distinct().toList();
      case GROUPING_SETS -> parts.stream().flatMap(part -> sets(part).stream()).toList();
      case ROLLUP -> {
        SqlLimit.GROUPING_SETS.require(parts.size());
        yield IntStream.rangeClosed(0, parts.size())
            .mapToObj(dropped -> product(parts.subList(0, parts.size() - dropped)).get(0))
            .toList();
      }
      case CUBE ->
          parts.stream()
              .map(part -> List.of(sets(part).get(0), Set.<Integer>of()))
              .reduce(List.of(Set.of()), GroupKeys::product);
      default -> List.of(fields(item).map(this::number).collect(Collectors.toSet()));
    };
  }

  /** A key that is written twice is one key. */
  private int number(SqlNode written) {
    SqlNode key = Outputs.asPlace(select, written);
    for (int i = 0; i < keys.size(); i++) {
      if (keys.get(i).equalsDeep(key, Litmus.IGNORE)) {
        return i;
      }
    }
    keys.add(key);
    SqlLimit.COLUMNS.require(keys.size());
    return keys.size() - 1;
  }

  /** An ordinal or an alias stays as it is, and makes a key of the output that it names. */
  private SqlNode key(SqlNode key) {
    Outputs.named(select, key)
        .filter(SqlCall.class::isInstance)
        .ifPresent(value -> scalars.groupKey(value, context));
    return key instanceof SqlNumericLiteral ? key : scalars.groupKey(key, context);
  }
}
