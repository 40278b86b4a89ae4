package dev.tacit.sdk.statement;

import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.table.TableInfo;
import dev.tacit.sdk.call.Activity;
import dev.tacit.sdk.transaction.TransactionState;
import dev.tacit.sdk.vault.Declarations;
import dev.tacit.sdk.vault.OpenTable;
import org.jspecify.annotations.Nullable;

/**
 * A table with what is sealed of its definition. That is nothing for a public table, or for one
 * that the keyring does not open.
 *
 * @param query a view's
 */
public record TableDefinition(TableInfo table, Declarations declared, @Nullable String query) {
  static TableDefinition of(TableInfo table, TransactionState state, Activity activity) {
    try {
      if (table.encryption() != null) {
        OpenTable opened = state.outline(state.snapshot().require(table.name()), activity);
        return new TableDefinition(table, opened.declarations, opened.definition);
      }
    } catch (TacitException e) {
      if (!TransactionState.leavesSealed(e)) {
        throw e;
      }
    }
    return new TableDefinition(table, Declarations.NONE, null);
  }

  @Override
  public String toString() {
    return "TableDefinition[" + table.name() + "]";
  }
}
