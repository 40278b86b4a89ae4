package dev.tacit.sdk.change;

import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.SqlState;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.table.TableInfo;
import dev.tacit.sdk.vault.Declarations;
import dev.tacit.sdk.vault.Vault;
import dev.tacit.sql.algebra.SqlWriter;
import dev.tacit.sql.syntax.Constraint;
import java.util.List;

/** The foreign keys by which other tables refer to one. */
public final class Referrers {
  private Referrers() {}

  /** A reference, and the table that has it. */
  public record Referrer(String table, Constraint.Reference reference) {}

  /**
   * A table that does not open has none that could be enforced, and must not keep anyone from
   * dropping it.
   */
  public static List<Referrer> of(Workspace work, String table) {
    return declarations(work, table).referencedBy().stream()
        .flatMap(name -> work.snapshot().find(name).stream())
        .map(TableInfo::name)
        .distinct()
        .flatMap(
            name ->
                declarations(work, name).referencesTo(table).stream()
                    .map(reference -> new Referrer(name, reference)))
        .toList();
  }

  /** Those of a table, or none if it does not open. */
  public static Declarations declarations(Workspace work, String table) {
    try {
      return work.listed(table).encryption() == null
          ? Declarations.NONE
          : work.transaction.outline(table, work.activity).declarations;
    } catch (TacitException e) {
      if (!Vault.UNOPENED.contains(e.code())) {
        throw e;
      }
      return Declarations.NONE;
    }
  }

  static void requireNone(Workspace work, String table) {
    of(work, table).stream()
        .filter(referrer -> !referrer.table.equalsIgnoreCase(table))
        .findFirst()
        .ifPresent(
            referrer -> {
              throw refusal(
                  referrer,
                  "Run: ALTER TABLE "
                      + SqlWriter.name(referrer.table)
                      + " DROP CONSTRAINT "
                      + SqlWriter.name(String.valueOf(referrer.reference.name())));
            });
  }

  public static TacitException refusal(Referrer referrer, String remedy) {
    return new TacitException(
            ErrorCode.BAD_REQUEST,
            "Table %s refers to %s, by the foreign key \"%s\". %s"
                .formatted(
                    referrer.table, referrer.reference.table(), referrer.reference.name(), remedy))
        .as(SqlState.DEPENDENT_OBJECTS);
  }
}
