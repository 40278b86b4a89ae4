package dev.tacit.sdk;

import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.table.Policy;
import dev.tacit.protocol.table.TableInfo;
import dev.tacit.sdk.call.Activity;
import dev.tacit.sdk.http.Api;
import java.util.function.Function;

/** Reads and changes the policies of public tables. */
final class Policies {
  private static final int ATTEMPTS = 5;

  private Policies() {}

  static TableInfo publicTable(Api api, String name) {
    TableInfo table =
        api.snapshot(new Activity()).find(name).orElseThrow(() -> TableInfo.unknown(name));
    if (table.encryption() != null) {
      throw Policy.notForEncrypted();
    }
    return table;
  }

  /** Names the version that it read, so that it cannot undo a restriction added in between. */
  static Policy change(Api api, String name, Function<TableInfo, Policy> change) {
    for (int attempt = 1; ; attempt++) {
      TableInfo table = publicTable(api, name);
      try {
        return api.setPolicy(table.name(), table.version(), change.apply(table)).policy();
      } catch (TacitException e) {
        if (e.code() != ErrorCode.STALE_PLAN || attempt == ATTEMPTS) {
          throw e;
        }
      }
    }
  }
}
