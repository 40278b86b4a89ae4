package dev.tacit.sql.resolve;

import dev.tacit.protocol.limit.SqlLimit;
import dev.tacit.sql.parse.Parser;
import dev.tacit.sql.syntax.Syntax;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlJoin;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlOrderBy;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.SqlUtil;
import org.apache.calcite.sql.SqlWith;
import org.apache.calcite.sql.SqlWithItem;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.jspecify.annotations.Nullable;

/** Puts the query of each view in the place of its name, before any secret is taken out. */
public final class ViewExpansion {
  private final Function<String, @Nullable Definition> views;
  private int depth;
  private int expanded;

  /** The query of a view, and the names of its columns. */
  public record Definition(String sql, List<String> columns) {
    @Override
    public String toString() {
      return "Definition" + columns;
    }
  }

  /** {@code views} is asked about every name of a table or view that a query reads. */
  ViewExpansion(Function<String, @Nullable Definition> views) {
    this.views = views;
  }

  /** Changes the tree, and returns it. */
  SqlNode apply(SqlNode query) {
    visit(query, Set.of());
    return query;
  }

  /** {@code local} has the names of the WITH items in sight. */
  private void visit(@Nullable SqlNode node, Set<String> local) {
    if (node instanceof SqlOrderBy ordered && ordered.query instanceof SqlWith with) {
      Set<String> inner = visitWith(with, local);
      Syntax.given(ordered.orderList, ordered.offset, ordered.fetch)
          .forEach(part -> visit(part, inner));
    } else if (node instanceof SqlWith with) {
      visitWith(with, local);
    } else if (node instanceof SqlCall call) {
      call.getOperandList().forEach(operand -> visit(operand, local));
      if (call instanceof SqlSelect select && select.getFrom() != null) {
        select.setFrom(item(select.getFrom(), local));
      }
    } else if (node instanceof SqlNodeList list) {
      list.forEach(item -> visit(item, local));
    }
  }

  private Set<String> visitWith(SqlWith with, Set<String> local) {
    Set<String> inner = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    inner.addAll(local);
    for (SqlNode node : with.withList) {
      SqlWithItem item = (SqlWithItem) node;
      if (item.recursive.booleanValue()) {
        inner.add(item.name.getSimple());
      }
      visit(item.query, inner);
      inner.add(item.name.getSimple());
    }
    visit(with.body, inner);
    return inner;
  }

  private SqlNode item(SqlNode item, Set<String> local) {
    if (item instanceof SqlJoin join) {
      join.setLeft(item(join.getLeft(), local));
      join.setRight(item(join.getRight(), local));
      return join;
    }
    if (!(SqlUtil.stripAs(item) instanceof SqlIdentifier written)
        || (written.isSimple() && local.contains(written.getSimple()))) {
      return item;
    }
    SqlParserPos pos = written.getParserPosition();
    List<SqlNode> renaming =
        item instanceof SqlCall as
            ? as.getOperandList()
            : List.of(written, written.getComponent(written.names.size() - 1));
    SqlIdentifier alias = (SqlIdentifier) renaming.get(1);
    SqlNodeList columns = new SqlNodeList(renaming.subList(2, renaming.size()), pos);
    Definition view = views.apply(String.join(".", Syntax.withoutSchema(written).names));
    if (view == null) {
      // With its schema, a table of a view is not taken for a WITH item of the query around it.
      return depth > 0 && written.isSimple()
          ? Syntax.as(
              new SqlIdentifier(List.of(Syntax.SCHEMA, written.getSimple()), pos), alias, columns)
          : item;
    }
    SqlLimit.SUBQUERY_NESTING.require(++depth);
    SqlLimit.SUBQUERIES.require(++expanded);
    SqlNode query = apply(Parser.parse(view.sql));
    depth--;
    view.columns.stream()
        .skip(columns.size())
        .forEach(name -> columns.add(new SqlIdentifier(name, pos)));
    return Syntax.as(query, alias, columns);
  }
}
