package dev.tacit.sdk.statement;

import dev.tacit.sdk.vault.Declarations;
import dev.tacit.sql.syntax.Constraint;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * What a new name for a table, or for one of its columns, makes of declarations. The columns are
 * empty if none is renamed.
 */
record Renaming(String table, String newTable, String column, String newColumn) {
  /** Those of any table, as far as they refer to this one. */
  Declarations inOthers(Declarations declared) {
    return declared.withConstraints(
        declared
            .constraints()
            .map(
                constraint ->
                    constraint instanceof Constraint.Reference reference
                            && reference.table().equals(table)
                        ? new Constraint.Reference(
                            reference.name(),
                            reference.columns(),
                            newTable,
                            renamed(reference.key()),
                            reference.onDelete())
                        : constraint));
  }

  /** Those of the table itself. */
  Declarations inOwn(Declarations old) {
    Declarations declared = inOthers(old);
    Declarations own = declared.withConstraints(declared.constraints().map(this::renamed));
    if (!old.referencesTo(table).isEmpty()) {
      own = own.withReferrer(newTable);
    }
    return column.isEmpty()
        ? own
        : own.withDefault(column, null)
            .withDefault(newColumn, old.defaults().get(column))
            .withSequence(column, null)
            .withSequence(newColumn, old.sequences().get(column))
            .withComment(column, null)
            .withComment(newColumn, old.comments().get(column));
  }

  private Constraint renamed(Constraint constraint) {
    List<String> columns = renamed(constraint.columns());
    if (constraint instanceof Constraint.Key key) {
      return new Constraint.Key(key.name(), columns, key.primary());
    } else if (constraint instanceof Constraint.Reference reference) {
      return new Constraint.Reference(
          reference.name(), columns, reference.table(), reference.key(), reference.onDelete());
    } else if (constraint instanceof Constraint.Check check) {
      return new Constraint.Check(
          check.name(),
          check.sql(),
          check.spellings().entrySet().stream()
              .collect(Collectors.toMap(entry -> renamed(entry.getKey()), Map.Entry::getValue)));
    }
    return new Constraint.Index(constraint.name(), columns);
  }

  private List<String> renamed(List<String> columns) {
    return columns.stream().map(this::renamed).toList();
  }

  private String renamed(String name) {
    return name.equals(column) ? newColumn : name;
  }
}
