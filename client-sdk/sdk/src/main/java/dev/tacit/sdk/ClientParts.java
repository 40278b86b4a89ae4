package dev.tacit.sdk;

import dev.tacit.sdk.change.Maintenance;
import dev.tacit.sdk.change.WriterGroups;
import dev.tacit.sdk.http.Api;
import dev.tacit.sdk.http.HttpCubeService;
import dev.tacit.sdk.http.HttpStore;
import dev.tacit.sdk.key.KeyDirectory;
import dev.tacit.sdk.key.Keyring;
import dev.tacit.sdk.key.TableKeyring;
import dev.tacit.sdk.key.TrustDirectory;
import dev.tacit.sdk.model.ModelDirectory;
import dev.tacit.sdk.query.QueryRunner;
import dev.tacit.sdk.query.TableRights;
import dev.tacit.sdk.scan.ScanRunner;
import dev.tacit.sdk.statement.SessionWriter;
import dev.tacit.sdk.vault.Vault;
import dev.tacit.sql.optimizer.Optimizer;
import java.nio.file.Path;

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
  private final WriterGroups groups;

  ClientParts(Api api, KeyDirectory keys, Path home) {
    this.api = api;
    this.keyring = new Keyring(keys);
    this.tableKeys = new TableKeyring(keys);
    this.vault = new Vault(new HttpStore(api, keyring), tableKeys, TrustDirectory.in(home));
    this.runner =
        new QueryRunner(
            new HttpCubeService(api, keyring),
            new ScanRunner(vault, Optimizer.ALL_RULES, Maintenance::renew),
            new ModelDirectory(home)::read,
            vault.pins,
            vault.halts,
            Optimizer.ALL_RULES);
    this.groups = new WriterGroups(vault);
  }

  /** One for each session. */
  SessionWriter newWriter(TableRights rights) {
    return new SessionWriter(vault, groups, runner.with(rights));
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
