package dev.tacit.testkit.write;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.base.Splitter;
import com.google.common.collect.Iterables;
import dev.tacit.planner.scan.PathOptions;
import dev.tacit.protocol.encrypted.Commit;
import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.sdk.log.LogBound;
import dev.tacit.testkit.InterpretedSession;
import dev.tacit.testkit.InterpretedStore;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What the service sees of a small change, and what it cannot do to a log. */
class SmallChangeSecrecyTest {
  private final InterpretedStore store = new InterpretedStore();

  private static InterpretedSession prepare(InterpretedStore store) {
    store.paths = PathOptions.DEFAULT;
    store.change(
        "CREATE TABLE p (id BIGINT PRIMARY KEY, amount NUMERIC CHECK (amount <> 13), note TEXT"
            + " UNIQUE)");
    store.change("CREATE TABLE c (id SERIAL, p BIGINT REFERENCES p)");
    store.change("INSERT INTO p VALUES (1, 1, 'a'), (2, 0, 'b'), (3, 5, 'c')");
    store.change("INSERT INTO c (p) VALUES (2)");
    store.vault = store.newClient(LogBound.DEFAULT);
    InterpretedSession session = store.session(store.vault);
    session.change("INSERT INTO p VALUES (4, 4, 'd')");
    return session;
  }

  /** Each list of values succeeds, finds no row or breaks a constraint. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          INSERT INTO p VALUES (%s, %s, %s)                                       | 9,1,'e' 1,1,'e' 4,1,'e' 9,13,'e' 9,1,'a' NULL,1,NULL 9223372036854775807,1e37,REPEAT('é',900)
          INSERT INTO p VALUES (%s, %s, 'e') ON CONFLICT (id) DO UPDATE SET amount = 1 / p.amount | 9,1 1,1 2,1 4,1 1,13
          INSERT INTO p VALUES (%s, 1, %s) ON CONFLICT DO NOTHING                 | 9,'e' 1,'e' 9,'d'
          INSERT INTO c (p) VALUES (%s)                                           | 1 4 9 NULL
          INSERT INTO c (p) SELECT id + %s FROM p WHERE id IN (%s, 3)             | 0,1 0,9 50,1
          UPDATE p SET amount = %s / amount, note = %s WHERE id = %s              | 1,'e',1 1,'e',9 1,'e',2 13,'e',1 1,'b',1 1,'e',4 1e30,REPEAT('x',3000),3
          UPDATE p SET id = %s WHERE id = %s                                      | 9,1 9,8 3,1 9,2 1e30,1 'x',1
          UPDATE c SET id = %s                                                    | 1 3000000000
          INSERT INTO p VALUES (1) ON CONFLICT (id) DO UPDATE SET amount = %s     | '2' 'x'
          DELETE FROM p WHERE id = %s                                             | 1 2 4 9
          DELETE FROM p WHERE amount = %s                                         | 1 0 7
          BEGIN; INSERT INTO c (p) VALUES (1); DELETE FROM p WHERE id = %s; COMMIT | 3 2 9
          """)
  void requestsFollowNoValue(String template, String cases) {
    Set<List<String>> seen = new HashSet<>();
    Set<String> outcomes = new HashSet<>();
    for (String values : Splitter.on(' ').split(cases)) {
      InterpretedStore own = new InterpretedStore();
      InterpretedSession session = prepare(own);
      List<String> requests = new ArrayList<>();
      own.onRequest = requests::add;
      String script =
          template.formatted(Splitter.onPattern(",(?!\\d+\\))").splitToList(values).toArray());
      outcomes.add(
          Splitter.on("; ")
              .splitToStream(script)
              .map(sql -> Postgres.run(session, sql))
              .toList()
              .toString());
      seen.add(requests);
    }
    assertThat(outcomes).hasSizeGreaterThan(1);
    assertThat(seen)
        .hasSize(1)
        .allSatisfy(requests -> assertThat(requests).last().asString().startsWith("commit"));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "DELETE FROM z WHERE id = %d",
        "UPDATE z SET n = 1 WHERE id = %d",
        "BEGIN; SELECT n FROM z WHERE id <= %d FOR UPDATE; INSERT INTO z (id) VALUES (0); COMMIT"
      })
  void aRecordsSizeFollowsNoStoredRow(String template) {
    Set<Integer> sizes = new HashSet<>();
    for (int id : List.of(-1, 60, 700)) {
      InterpretedStore own = new InterpretedStore();
      InterpretedSession session = prepare(own);
      session.change(
          "CREATE TABLE z (id INT PRIMARY KEY ROLES (), n INT ROLES (), note TEXT ROLES ())");
      session.change(
          "INSERT INTO z SELECT i, 0, REPEAT('x', i / 700 * 9000) FROM GENERATE_SERIES(1, 700) AS g"
              + " (i)");
      session.change("VACUUM z");
      Splitter.on("; ")
          .split(template.formatted(id))
          .forEach(sql -> assertThat(Postgres.run(session, sql)).doesNotStartWith("!"));
      sizes.add(Iterables.getOnlyElement(own.log("z")).bytes().length());
    }
    assertThat(sizes).hasSize(1);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "DELETE FROM z WHERE id = %d",
        "UPDATE z SET n = 1 WHERE id = %d",
        "UPDATE z SET id = id + 10, tag = 't' WHERE id IN (%d, 9)",
        "INSERT INTO z (id) VALUES (%d) ON CONFLICT (id) DO UPDATE SET n = 1"
      })
  void aRecordsSizeFollowsNoLoggedRow(String template) {
    Set<Integer> sizes = new HashSet<>();
    for (int id = 0; id <= 4; id++) {
      InterpretedStore own = new InterpretedStore();
      InterpretedSession session = prepare(own);
      session.change("CREATE TABLE z (id INT PRIMARY KEY, n INT, tag TEXT, note TEXT)");
      session.change("INSERT INTO z VALUES (1, 0, 'a', 'b'), (2, 0, NULL, REPEAT('x', 3000))");
      session.change(
          "INSERT INTO z VALUES (3, 0, REPEAT('é', 9000), REPEAT('y', 70000)), (4, 0, 'a',"
              + " REPEAT('z', 60))");
      session.change(template.formatted(id));
      sizes.add(Iterables.getLast(own.log("z")).bytes().length());
      session.change("UPDATE z SET n = n + 1 WHERE id IN (2, 3, 4, 12, 13)");
      String rows = "SELECT id, n, tag, note FROM z ORDER BY id";
      assertThat(Postgres.run(own.session(own.newClient(LogBound.DEFAULT)), rows))
          .isEqualTo(Postgres.run(session, rows))
          .containsAnyOf("x".repeat(3000), "y".repeat(70000));
    }
    assertThat(sizes).hasSize(1);
  }

  @Test
  void anInsertWithNothingToCheckIsOneRequest() {
    InterpretedSession session = prepare(store);
    session.change("CREATE TABLE free (n BIGINT, s TEXT)");
    List<String> requests = new ArrayList<>();
    store.onRequest = requests::add;
    session.change("INSERT INTO free VALUES (1, 'a')");
    assertThat(requests).singleElement().asString().startsWith("commit");
  }

  @Test
  void aConflictLooksLikeACommit() {
    Set<List<String>> seen = new HashSet<>();
    for (int other : List.of(1, 3)) {
      InterpretedStore own = new InterpretedStore();
      InterpretedSession session = prepare(own);
      session.change("BEGIN");
      session.change("UPDATE p SET amount = 2 WHERE id = 1");
      own.change("UPDATE p SET amount = 3 WHERE id = ?", other);
      List<String> requests = new ArrayList<>();
      own.onRequest = requests::add;
      assertThat(Postgres.run(session, "COMMIT")).isEqualTo(other == 1 ? "!40001" : "0");
      seen.add(requests);
    }
    assertThat(seen).hasSize(1);
  }

  @Test
  void aLogThatLostARecordIsRefusedAlsoOnceItIsFolded() {
    InterpretedSession session = prepare(store);
    Runnable restore = store.backup();
    session.change("DELETE FROM p WHERE id = 1");
    restore.run();
    assertRefused(session, ErrorCode.UNTRUSTED_TABLE);

    InterpretedSession other = store.session(store.newClient(LogBound.DEFAULT));
    other.change("DELETE FROM p WHERE id = 3");
    assertRefused(session, ErrorCode.UNTRUSTED_TABLE);
    other.change("COMMENT ON TABLE p IS 'folded'");
    assertRefused(session, ErrorCode.UNTRUSTED_TABLE);
    assertThat(Postgres.run(session, "INSERT INTO p VALUES (7)")).isEqualTo("!XX001");

    session.change("TRUST TABLE p");
    assertThat(Postgres.run(session, "SELECT id FROM p")).isEqualTo("[[1], [2], [4]]");
  }

  @Test
  void recordsCannotBeMovedOrChanged() {
    InterpretedSession session = prepare(store);
    session.change("DELETE FROM p WHERE id = 4");
    session.change("INSERT INTO c (p) VALUES (1)");
    Runnable restore = store.backup();
    List<Consumer<List<Commit.SealedRecord>>> forgeries =
        List.of(
            Collections::reverse,
            log -> log.remove(0),
            log -> log.add(log.get(0)),
            log -> log.set(1, store.log("c").get(0)),
            log ->
                log.set(
                    1, new Commit.SealedRecord(log.get(1).id(), log.get(1).bytes().substring(4))));
    for (Consumer<List<Commit.SealedRecord>> forgery : forgeries) {
      restore.run();
      forgery.accept(store.log("p"));
      assertRefused(store.session(store.newClient(LogBound.DEFAULT)), ErrorCode.DAMAGED_CHUNK);
    }
  }

  private static void assertRefused(InterpretedSession session, ErrorCode code) {
    assertThatThrownBy(() -> session.query("SELECT SUM(amount) FROM p"))
        .extracting("code")
        .isEqualTo(code);
  }
}
