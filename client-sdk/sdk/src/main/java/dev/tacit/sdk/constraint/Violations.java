package dev.tacit.sdk.constraint;

import com.google.errorprone.annotations.FormatMethod;
import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.SqlState;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.sql.syntax.Constraint;
import org.jspecify.annotations.Nullable;

/** The errors of rows that break a constraint. None repeats a value. */
public final class Violations {
  private Violations() {}

  public static TacitException duplicate(String table, Constraint.Key key) {
    return of(
        SqlState.UNIQUE_VIOLATION,
        "Two rows of %s would have the same %s, against the key \"%s\". Give each another value, or"
            + " write ON CONFLICT.",
        table,
        columns(key),
        key.name());
  }

  static TacitException missingParent(String table, Constraint.Reference reference) {
    return of(
        SqlState.FOREIGN_KEY_VIOLATION,
        "The %s of a row of %s is not in %s, against the foreign key \"%s\". Insert that row"
            + " first.",
        columns(reference),
        table,
        reference.table(),
        reference.name());
  }

  static TacitException stillReferenced(String table, Constraint.Reference reference) {
    return of(
        SqlState.FOREIGN_KEY_VIOLATION,
        "A row of %s still refers to that of %s, by the foreign key \"%s\". Delete or change that"
            + " row first.",
        table,
        reference.table(),
        reference.name());
  }

  static TacitException failedCheck(String table, Constraint.Check check) {
    return of(
        SqlState.CHECK_VIOLATION,
        "A row of %s fails the check \"%s\". Give it other values.",
        table,
        check.name());
  }

  public static TacitException missingValue(String column) {
    return of(SqlState.NOT_NULL_VIOLATION, "Column %s is NOT NULL. Give it a value.", column);
  }

  private static String columns(Constraint constraint) {
    String names = String.join(", ", constraint.columns());
    return constraint.columns().size() == 1 ? names : "(" + names + ")";
  }

  @FormatMethod
  private static TacitException of(SqlState state, String format, @Nullable Object... names) {
    return new TacitException(ErrorCode.CONSTRAINT, format.formatted(names)).as(state);
  }
}
