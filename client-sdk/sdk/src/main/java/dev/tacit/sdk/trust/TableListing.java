package dev.tacit.sdk.trust;

import dev.tacit.protocol.table.Snapshot;
import dev.tacit.sdk.call.Activity;

/** A service, as far as it lists tables. */
public interface TableListing {
  Snapshot snapshot(Activity activity);

  /** The address and the login that lead to it. The service has no say in these. */
  default String route() {
    return "";
  }

  /** The id that it gives its catalog. */
  default String catalog(Activity activity) {
    return "";
  }
}
