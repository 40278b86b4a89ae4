package dev.tacit.testkit.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tacit.files.Content;
import dev.tacit.files.FileOptions;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.table.LoadMode;
import dev.tacit.sdk.call.Activity;
import dev.tacit.sdk.change.Autocommit;
import dev.tacit.sdk.change.ChangeProgress;
import dev.tacit.sdk.change.EncryptedLoad;
import dev.tacit.testkit.Answers;
import dev.tacit.testkit.InterpretedStore;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The service cannot tell rows that were refused from rows that were stored. */
class RefusedRowsTest {
  private static final String ALL = "SELECT x, s FROM t ORDER BY x";

  @TempDir Path directory;
  private final List<String> stored = new ArrayList<>();
  private final List<String> refused = new ArrayList<>();

  private static InterpretedStore table(List<String> requests) {
    InterpretedStore store = new InterpretedStore();
    store.change("CREATE TABLE t (x INT NOT NULL RANGE 10 TO 99, s TEXT NOT NULL)");
    store.change("INSERT INTO t VALUES (10, 'a'), (20, 'b')");
    store.onRequest = requests::add;
    return store;
  }

  @ParameterizedTest
  @ValueSource(strings = {"100, 'a'", "NULL, 'a'", "'ten', 'a'", "1e30, 'a'", "10, NULL"})
  void aRefusedInsertMakesTheRequestsOfOneThatSucceeds(String row) {
    // More than a chunk, with the fault at its end.
    String before =
        "INSERT INTO t VALUES " + String.join("", Collections.nCopies(40, "(11, 'b'), "));
    table(stored).change(before + "(12, 'a')");
    InterpretedStore store = table(refused);
    assertThatThrownBy(() -> store.change(before + "(" + row + ")"))
        .isInstanceOf(TacitException.class);
    assertThat(refused).isEqualTo(stored).anyMatch(request -> request.startsWith("commit"));
    assertThat(Answers.rows(store.query(ALL))).hasToString("[[10, a], [20, b]]");
  }

  @ParameterizedTest
  @ValueSource(strings = {"100,a", "ten,a", "1.5,a", ",a"})
  void aRefusedAppendDoesSoTooAndLeavesItsBatchIdFree(String row) throws IOException {
    append(table(stored), "x,s\n11,b\n12,a\n");
    InterpretedStore store = table(refused);
    assertThatThrownBy(() -> append(store, "x,s\n11,b\n" + row + "\n"))
        .isInstanceOf(TacitException.class);
    assertThat(refused).isEqualTo(stored);
    assertThat(store.manifest("t").batches()).containsExactly("batch");

    store.change("VACUUM t");
    assertThat(append(store, "x,s\n30,c\n").applied()).isTrue();
    assertThat(append(store, "x,s\n30,c\n").applied()).isFalse();
    assertThat(Answers.rows(store.query(ALL))).hasToString("[[10, a], [20, b], [30, c]]");
  }

  @Test
  void aMalformedFileIsRefusedBeforeAnyRequestAndOtherColumnsBeforeAnyUpload() {
    InterpretedStore store = table(refused);
    assertThatThrownBy(() -> append(store, "x,s\n11,a\n12,b\n13,\"open\n"))
        .isInstanceOf(TacitException.class);
    assertThat(refused).isEmpty();
    assertThatThrownBy(() -> append(store, "y,s\n11,a\n")).isInstanceOf(TacitException.class);
    assertThat(refused).containsExactly("read all");
  }

  @Test
  void refusedRowsLeaveNoValueInATableThatHadNone() {
    InterpretedStore store = new InterpretedStore();
    store.change("CREATE TABLE t (x INT NOT NULL, s TEXT NOT NULL)");
    String rows = String.join("", Collections.nCopies(40, "(5, 'hush'), "));
    assertThatThrownBy(() -> store.change("INSERT INTO t VALUES " + rows + "(NULL, 'a')"))
        .isInstanceOf(TacitException.class);
    assertThat(store.query(ALL).rows()).isEmpty();

    store.change("INSERT INTO t VALUES (1000003, 'a')");
    store.change("INSERT INTO t VALUES (1000005, 'b')");
    store.change("UPDATE t SET x = x + 1, s = s");
    assertThat(Answers.rows(store.query(ALL))).hasToString("[[1000004, a], [1000006, b]]");
    assertThat(store.manifest("t").shape().column("x").bits()).isLessThan(6);
    assertThat(store.manifest("t").shape().column("x").column().nullable()).isFalse();
  }

  private EncryptedLoad.Outcome append(InterpretedStore store, String csv) throws IOException {
    Path file = Files.writeString(directory.resolve("rows.csv"), csv);
    return Autocommit.run(
        store.vault,
        ChangeProgress.IGNORED,
        new Activity(),
        new EncryptedLoad(
                "t",
                Content.of(file),
                FileOptions.DEFAULT,
                LoadMode.APPEND,
                "batch",
                Map.of(),
                List.of(),
                null,
                null)
            .prepare(false));
  }
}
