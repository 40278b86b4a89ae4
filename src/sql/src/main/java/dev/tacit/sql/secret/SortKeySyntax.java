package dev.tacit.sql.secret;

import java.util.EnumSet;
import java.util.Set;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;

/** A sort key as it is written, without its ASC, DESC and NULLS. */
record SortKeySyntax(SqlNode value, RowsOperator.Direction direction) {
  static SortKeySyntax of(SqlNode key) {
    SqlNode value = key;
    Set<SqlKind> words = EnumSet.noneOf(SqlKind.class);
    for (; value.isA(QueryRewriter.DIRECTIONS); value = ((SqlCall) value).operand(0)) {
      words.add(value.getKind());
    }
    boolean descending = words.contains(SqlKind.DESCENDING);
    return new SortKeySyntax(
        value,
        new RowsOperator.Direction(
            descending,
            descending
                ? !words.contains(SqlKind.NULLS_LAST)
                : words.contains(SqlKind.NULLS_FIRST)));
  }
}
