package dev.tacit.sql.syntax;

import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.SqlSpecialOperator;

/** A comparison with ANY or ALL of an array or a subquery, which is the second operand. */
public final class Quantifier extends SqlSpecialOperator {
  public final SqlOperator comparison;
  public final boolean all;

  public Quantifier(SqlOperator comparison, boolean all) {
    super(comparison.getName() + (all ? " ALL" : " ANY"), SqlKind.SOME);
    this.comparison = comparison;
    this.all = all;
  }
}
