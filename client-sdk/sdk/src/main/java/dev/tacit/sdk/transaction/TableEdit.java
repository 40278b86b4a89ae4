package dev.tacit.sdk.transaction;

import dev.tacit.protocol.table.TableInfo;
import dev.tacit.sdk.log.Log;
import org.jspecify.annotations.Nullable;

/**
 * What a transaction has done to the table of one name.
 *
 * @param table null if it is dropped
 * @param replaced whether it is dropped, or that version is staged
 * @param pending the records that follow that version and its log
 */
record TableEdit(String name, @Nullable TableInfo table, boolean replaced, Log pending) {
  TableEdit withPending(Log records) {
    return new TableEdit(name, table, replaced, records);
  }

  /** Whether it does more than lock rows. */
  boolean writes() {
    return replaced || pending.size.slots() > 0;
  }
}
