package dev.tacit.sql.change;

import dev.tacit.sql.algebra.Expr;
import dev.tacit.sql.algebra.Secret;
import java.util.List;
import java.util.Map;

/**
 * An UPDATE or DELETE as expressions on one row of its table.
 *
 * @param where conjuncts
 * @param assignments by the catalog's column name, and empty for DELETE; their values still need
 *     {@link Assignment#convert}
 * @param secrets already in the types that they are compared with
 */
public record RowChange(List<Expr> where, Map<String, Expr> assignments, List<Secret> secrets) {
  /** An assigned number is a plain literal in its expression. */
  @Override
  public String toString() {
    return "RowChange[columns=" + assignments.keySet() + ", values=redacted]";
  }
}
