package dev.tacit.planner.split;

import dev.tacit.planner.algebra.Expr;
import dev.tacit.planner.algebra.SqlWriter;
import dev.tacit.protocol.plan.Comparison;
import dev.tacit.protocol.table.TableInfo;
import java.util.ArrayList;
import java.util.List;

/** Writes the SQL that the service sees. Secrets become {@code $n}, numbered as they appear. */
final class TemplateWriter extends SqlWriter {
  private final List<Step.Parameter> parameters = new ArrayList<>();

  List<Step.Parameter> parameters() {
    return parameters;
  }

  @Override
  protected String table(TableInfo table) {
    return name(table.name());
  }

  @Override
  protected String secret(Expr.Secretive secret) {
    if (!(secret instanceof Expr.Match match)) {
      // Only a step on encrypted tables can hold a secret that is not compared.
      return "?";
    }
    String operand = operand(match.operand());
    parameters.add(new Step.Parameter(match, operand));
    String parameter = "$" + parameters.size();
    if (match.comparison().list()) {
      return match.length() == 1
          ? operand + (match.comparison() == Comparison.IN ? " = " : " <> ") + parameter
          : operand
              + " "
              + match.comparison().sql()
              + " ("
              + parameter
              + "["
              + match.length()
              + "])";
    }
    return operand + " " + match.comparison().sql() + " " + parameter;
  }
}
