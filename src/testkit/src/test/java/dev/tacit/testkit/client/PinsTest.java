package dev.tacit.testkit.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.sdk.call.Activity;
import dev.tacit.sdk.trust.Lineage;
import dev.tacit.sdk.vault.Vault;
import dev.tacit.testkit.InterpretedStore;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A service that serves any manifest which an owner ever sealed, under any version it likes. */
class PinsTest {
  private static final String CREATE = "CREATE TABLE t (x INT)";
  private static final long LATEST = 1L << 40;

  private final InterpretedStore store = new InterpretedStore();

  @BeforeEach
  void create() {
    store.change(CREATE);
    store.change("INSERT INTO t VALUES (1), (2)");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"INSERT INTO t VALUES (3)", "UPDATE t SET x = 0", "VACUUM t", "DROP TABLE t"})
  void anOlderManifestIsRefusedWhateverItsVersion(String change) {
    Runnable restore = store.backup();
    store.change(change);
    restore.run();
    assertRefused("older");
    store.relist("t", LATEST);
    assertRefused("older");
    store.change("TRUST TABLE t");
    assertThat(sum()).isEqualTo(3);
    store.change("INSERT INTO t VALUES (4)");
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 5, Lineage.ANCESTORS + 1})
  void aForkIsRefusedThoughItIsLonger(int changes) {
    Runnable restore = store.backup();
    store.change("INSERT INTO t VALUES (3)");
    restore.run();
    elsewhere(() -> IntStream.range(0, changes).forEach(i -> store.change("VACUUM t")));
    assertRefused("lacks a change");
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 5, Lineage.ANCESTORS + 1})
  void anotherClientsChangesAreAccepted(int changes) {
    elsewhere(
        () -> IntStream.range(0, changes).forEach(i -> store.change("UPDATE t SET x = 3 - x")));
    assertThat(sum()).isEqualTo(3);
  }

  @Test
  void aTableThatIsMadeAgainElsewhereIsAcceptedAndTheFormerIsThenRefused() {
    Runnable restore = store.backup();
    store.change("DROP TABLE t");
    store.change(CREATE);
    store.change("INSERT INTO t VALUES (7)");
    assertThat(sum()).isEqualTo(7);
    elsewhere(
        () -> {
          store.change("DROP TABLE t");
          store.change(CREATE);
          store.change("INSERT INTO t VALUES (8)");
        });
    assertThat(sum()).isEqualTo(8);
    restore.run();
    store.relist("t", LATEST);
    assertRefused("older");
  }

  @Test
  void theSameOwnersTableFromAnotherServiceIsRefused() {
    store.catalogId = "two";
    elsewhere(
        () -> {
          store.change("DROP TABLE t");
          store.change(CREATE);
        });
    store.catalogId = "one";
    assertRefused("another service");
  }

  @Test
  void aViewThatIsBehindIsRefusedThoughItsTableKeepsItsVersion() {
    store.change("CREATE MATERIALIZED VIEW v AS SELECT x, COUNT(*) AS n FROM t GROUP BY x");
    long built = store.snapshot(new Activity()).find("t").orElseThrow().version();
    Runnable restore = store.backup();
    elsewhere(() -> store.change("INSERT INTO t VALUES (2)"));
    var changed = store.manifest("t");
    restore.run();
    store.replace("t", changed);
    store.relist("t", built);
    elsewhere(
        () ->
            assertThatThrownBy(() -> store.query("SELECT SUM(n) FROM v"))
                .extracting("code")
                .isEqualTo(ErrorCode.STALE_VIEW));
  }

  @Test
  void aChangeThroughTheSameHomeDuringAQueryOnlyStartsItAgain() {
    store.onRequest =
        request -> {
          store.onRequest = later -> {};
          store.change("INSERT INTO t VALUES (4)");
        };
    assertThat(sum()).isEqualTo(7);
  }

  @Test
  void trustingAnUnknownNameIsAnError() {
    assertThatThrownBy(() -> store.change("TRUST TABLE u"))
        .extracting("code")
        .isEqualTo(ErrorCode.UNKNOWN_TABLE);
  }

  /** As a client on another machine, which has the key and has seen nothing. */
  private void elsewhere(Runnable work) {
    Vault own = store.vault;
    store.vault = store.newClient(InterpretedStore.NO_LOG);
    work.run();
    store.vault = own;
  }

  private long sum() {
    return ((Number) store.query("SELECT SUM(x) FROM t").rows().get(0).values().get(0)).longValue();
  }

  private void assertRefused(String fault) {
    assertThatThrownBy(this::sum)
        .hasMessageContaining(fault)
        .extracting("code")
        .isEqualTo(ErrorCode.UNTRUSTED_TABLE);
    assertThatThrownBy(() -> store.change("DELETE FROM t"))
        .extracting("code")
        .isEqualTo(ErrorCode.UNTRUSTED_TABLE);
  }
}
