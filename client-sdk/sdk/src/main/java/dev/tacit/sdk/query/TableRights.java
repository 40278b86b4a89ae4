package dev.tacit.sdk.query;

import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.table.Snapshot;
import dev.tacit.sql.change.Change;
import dev.tacit.sql.change.Insert;
import dev.tacit.sql.change.Modify;
import dev.tacit.sql.resolve.Parsed;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The tables that a session may reach. Any other is absent to it. As in PostgreSQL, the right on a
 * view is enough to read through it, and a foreign key is kept whatever the rights.
 *
 * @param readable null for all
 * @param writable those whose rows may change; null for all, and only then may tables be defined
 */
public record TableRights(@Nullable List<String> readable, @Nullable List<String> writable) {
  public static final TableRights ALL = new TableRights(null, null);

  public boolean reads(String table) {
    return names(readable, table);
  }

  public boolean writes(String table) {
    return names(writable, table);
  }

  private static boolean names(@Nullable List<String> tables, String table) {
    return tables == null || tables.stream().anyMatch(table::equalsIgnoreCase);
  }

  public void requireWrite(String table) {
    if (!writes(table)) {
      throw refusal("This user may not change, lock or export " + table + ".");
    }
  }

  public void requireDefinition() {
    if (writable != null) {
      throw refusal("This user may not create, alter, replace, empty or drop tables.");
    }
  }

  public void require(Change change) {
    if (change instanceof Insert || change instanceof Modify) {
      requireWrite(change.table());
    } else {
      requireDefinition();
    }
  }

  /** The validator finds the names, so that no form of SQL can pass one by. */
  void require(Parsed written, Snapshot tables) {
    if (readable != null) {
      written
          .again()
          .resolve(
              new Snapshot(
                  tables.withLogs().tables().stream()
                      .filter(table -> reads(table.name()))
                      .toList()));
    }
  }

  private static TacitException refusal(String cause) {
    return new TacitException(
        ErrorCode.FORBIDDEN,
        cause + " The gateway's operator allows it with `tacit gateway user rights`.");
  }
}
