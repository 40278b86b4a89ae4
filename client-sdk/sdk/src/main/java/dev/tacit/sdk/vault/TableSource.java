package dev.tacit.sdk.vault;

import static java.util.Objects.requireNonNull;

import dev.tacit.protocol.table.Snapshot;
import dev.tacit.protocol.table.TableInfo;
import dev.tacit.sdk.call.Activity;
import java.util.Collection;
import java.util.Map;
import java.util.function.Supplier;

/** Where a statement's encrypted tables come from. */
public interface TableSource {
  /** Fails as STALE_PLAN unless it has those versions. */
  OpenTables open(Collection<TableInfo> tables, Activity activity);

  /** Tables as they stood at one moment, by name, for as long as it is open. */
  record OpenTables(Supplier<Store.Reader> reader, Map<String, OpenTable> tables, Runnable release)
      implements AutoCloseable {
    public OpenTable get(String name) {
      return requireNonNull(tables.get(name));
    }

    @Override
    public void close() {
      release.run();
    }
  }

  /** The tables of a transaction, which no other changes. */
  interface Fixed extends TableSource {
    Snapshot snapshot();

    /** Public tables are no part of a transaction, so it can go on with their present versions. */
    void refreshPublic(Activity activity);
  }
}
