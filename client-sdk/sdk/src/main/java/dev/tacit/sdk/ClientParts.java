package dev.tacit.sdk;

import dev.tacit.sdk.call.Activity;
import dev.tacit.sdk.change.ChangeProgress;
import dev.tacit.sdk.change.Changes;
import dev.tacit.sdk.change.Rotation;
import dev.tacit.sdk.http.Api;
import dev.tacit.sdk.http.HttpCubeService;
import dev.tacit.sdk.http.HttpStore;
import dev.tacit.sdk.key.KeyDirectory;
import dev.tacit.sdk.key.Keyring;
import dev.tacit.sdk.key.TableKeyring;
import dev.tacit.sdk.key.TrustDirectory;
import dev.tacit.sdk.model.ModelDirectory;
import dev.tacit.sdk.query.QueryRunner;
import dev.tacit.sdk.scan.ScanRunner;
import dev.tacit.sdk.vault.Vault;
import dev.tacit.sql.change.Change;
import dev.tacit.sql.optimizer.Optimizer;
import java.nio.file.Path;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;

/**
 * What a client shares with each of its copies: the service, the keys, the caches and the threads.
 */
final class ClientParts implements AutoCloseable {
  final Api api;
  final TableKeyring tableKeys;
  final Vault vault;
  final QueryRunner runner;
  final Calls calls = new Calls();
  private final Keyring keyring;
  // Changes to one table would only make each other start again.
  private final Lock changing = new ReentrantLock();

  ClientParts(Api api, KeyDirectory keys, Path home) {
    this.api = api;
    this.keyring = new Keyring(keys);
    this.tableKeys = new TableKeyring(keys);
    this.vault = new Vault(new HttpStore(api, keyring), tableKeys, TrustDirectory.in(home));
    this.runner =
        new QueryRunner(
            new HttpCubeService(api, keyring),
            new ScanRunner(
                vault,
                Optimizer.ALL_RULES,
                (table, activity) ->
                    Rotation.upgrade(vault, table, ChangeProgress.IGNORED, activity)),
            new ModelDirectory(home)::read,
            vault.pins,
            vault.halts,
            Optimizer.ALL_RULES);
  }

  /** Returns the number of rows that it changed. */
  long run(Change parsed, ChangeListener listener, Activity activity) {
    return change(
        activity, () -> Changes.run(vault, parsed, ApiTypes.reportingTo(listener), activity));
  }

  <T> T change(Activity activity, Supplier<T> work) {
    try {
      return activity.holding(changing, work);
    } finally {
      runner.forgetCatalog();
    }
  }

  /** Returns its argument, unless the client is closed. */
  <T> T open(T resource) {
    if (calls.closed()) {
      throw new IllegalStateException("The client is closed");
    }
    return resource;
  }

  @Override
  public void close() {
    calls.close();
    keyring.close();
    tableKeys.close();
  }
}
