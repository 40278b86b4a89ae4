package dev.tacit.sdk.statement;

import dev.tacit.sdk.vault.Declarations;
import dev.tacit.sdk.vault.OpenTable;
import dev.tacit.sql.algebra.SqlWriter;
import dev.tacit.sql.syntax.Constraint;
import java.util.ArrayList;
import java.util.List;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** Spells a table's declarations for a person. */
final class DeclarationText {
  private DeclarationText() {}

  static List<String> of(OpenTable table) {
    Declarations declared = table.declarations;
    List<String> lines = new ArrayList<>();
    declared
        .constraints()
        .forEach(
            constraint ->
                lines.add(
                    (constraint instanceof Constraint.Index ? "INDEX " : "CONSTRAINT ")
                        + constraint.name()
                        + " "
                        + body(constraint)));
    new TreeMap<>(declared.defaults())
        .forEach((column, sql) -> lines.add(column + " DEFAULT " + sql.strip()));
    new TreeMap<>(declared.sequences())
        .forEach(
            (column, sequence) ->
                lines.add(
                    column
                        + " GENERATED "
                        + (sequence.identity().always() ? "ALWAYS" : "BY DEFAULT")
                        + " AS IDENTITY"));
    new TreeMap<>(declared.comments())
        .forEach(
            (column, text) ->
                lines.add(
                    "COMMENT "
                        + (column.isEmpty() ? "" : "ON " + column + " ")
                        + SqlWriter.quote(text)));
    if (table.definition != null) {
      lines.add("AS " + table.definition.strip());
    }
    return lines;
  }

  private static String body(Constraint constraint) {
    String columns = list(constraint.columns());
    if (constraint instanceof Constraint.Key key) {
      return (key.primary() ? "PRIMARY KEY " : "UNIQUE ") + columns;
    } else if (constraint instanceof Constraint.Reference reference) {
      return "FOREIGN KEY "
          + columns
          + " REFERENCES "
          + reference.table()
          + " "
          + list(reference.key())
          + (reference.onDelete() == Constraint.OnDelete.REFUSE
              ? ""
              : " ON DELETE " + reference.onDelete().name().replace('_', ' '));
    } else if (constraint instanceof Constraint.Check check) {
      return "CHECK ("
          + check.sql().strip()
          + ")"
          + new TreeMap<>(check.spellings())
              .entrySet().stream()
                  .filter(name -> !name.getKey().equals(name.getValue()))
                  .map(name -> ", where " + name.getValue() + " is now " + name.getKey())
                  .collect(Collectors.joining());
    }
    return columns;
  }

  private static String list(List<String> columns) {
    return "(" + String.join(", ", columns) + ")";
  }
}
