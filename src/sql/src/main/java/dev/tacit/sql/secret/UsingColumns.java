package dev.tacit.sql.secret;

import java.util.List;
import java.util.Optional;
import org.apache.calcite.sql.JoinType;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlJoin;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;

/** Says what the bare name of a USING column means. Calcite knows that in some clauses only. */
final class UsingColumns {
  private UsingColumns() {}

  /** The qualified expression behind a name, if the FROM clause makes it plain. */
  static Optional<SqlNode> expand(SqlNode from, SqlIdentifier name) {
    if (!(from instanceof SqlJoin join) || !name.isSimple()) {
      return Optional.empty();
    }
    if (!(join.getCondition() instanceof SqlNodeList columns)
        || columns.stream()
            .noneMatch(column -> String.valueOf(column).equalsIgnoreCase(name.getSimple()))) {
      return expand(join.getLeft(), name).or(() -> expand(join.getRight(), name));
    }
    Optional<SqlNode> left = side(join.getLeft(), name);
    Optional<SqlNode> right = side(join.getRight(), name);
    if (join.getJoinType() == JoinType.FULL) {
      return left.flatMap(
          a ->
              right.map(
                  b -> SqlStdOperatorTable.COALESCE.createCall(name.getParserPosition(), a, b)));
    }
    return join.getJoinType() == JoinType.LEFT ? left : right;
  }

  private static Optional<SqlNode> side(SqlNode source, SqlIdentifier name) {
    return source instanceof SqlJoin
        ? expand(source, name)
        : Optional.ofNullable(GrantedNames.alias(source))
            .map(
                alias ->
                    new SqlIdentifier(List.of(alias, name.getSimple()), name.getParserPosition()));
  }
}
