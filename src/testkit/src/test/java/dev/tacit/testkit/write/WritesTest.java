package dev.tacit.testkit.write;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import com.google.common.io.Resources;
import dev.tacit.planner.scan.PathOptions;
import dev.tacit.protocol.table.TableInfo;
import dev.tacit.sdk.log.LogBound;
import dev.tacit.sql.type.SessionZone;
import dev.tacit.testkit.InterpretedSession;
import dev.tacit.testkit.InterpretedStore;
import dev.tacit.testkit.Servers;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Changes, constraints, definitions and transactions, beside PostgreSQL. */
class WritesTest {
  private static final int SESSIONS = 3;

  @TempDir static Path directory;
  @AutoClose private static Servers servers;

  @AutoClose private Postgres postgres;
  private final InterpretedStore store = new InterpretedStore();

  @BeforeAll
  static void start() throws Exception {
    servers = Servers.postgresOnly(directory);
  }

  @BeforeEach
  void empty() throws SQLException {
    postgres = new Postgres(servers);
    postgres.run("SET lock_timeout = 0; DROP SCHEMA public CASCADE; CREATE SCHEMA public");
    store.paths = PathOptions.DEFAULT;
  }

  /** A log is folded after that many rows. */
  @ParameterizedTest
  @ValueSource(ints = {0, 5, 1000})
  void aScriptGivesPostgresOutcomes(int bound) throws IOException {
    InterpretedSession session =
        store.session(store.newClient(new LogBound(bound, bound, 1 << 20)));
    List<String> wrong = new ArrayList<>();
    for (String sql : Resources.readLines(Resources.getResource("sql/writes.txt"), UTF_8)) {
      if (!sql.startsWith("--")) {
        String expected = postgres.run(sql);
        String actual = Postgres.run(session, sql);
        if (!actual.equals(expected)) {
          wrong.add("%s%n  gives %s%n  and not %s%n".formatted(sql, actual, expected));
        }
      }
    }
    assertThat(wrong).isEmpty();
    for (TableInfo table : session.tables()) {
      assertThat(postgres.run("SELECT COUNT(*) FROM " + table.name()))
          .isEqualTo("[[" + table.rows() + "]]");
    }
    assertThat(store.blobs.keySet())
        .hasSameElementsAs(
            session.tables().stream()
                .flatMap(table -> store.manifest(table.name()).blobs().stream())
                .toList());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          INSERT INTO k VALUES (0, 0)                        | INSERT INTO k VALUES (0, 1)     | !23505
          INSERT INTO k VALUES (0, 0) ON CONFLICT DO NOTHING | INSERT INTO k VALUES (0, 1)     | !40001
          SELECT n FROM k WHERE id < 9 FOR UPDATE            | UPDATE k SET n = 1 WHERE id = 8 | !40001
          SELECT n FROM k WHERE id < 9 FOR UPDATE            | UPDATE k SET n = 1 WHERE id = 9 | 0
          SELECT n FROM k FOR UPDATE                         | DELETE FROM k WHERE id = 99     | !40001
          """)
  void aCommitSaysWhatCameFirst(String own, String other, String outcome) {
    InterpretedSession first = store.session(store.newClient(LogBound.DEFAULT));
    InterpretedSession second = store.session(store.newClient(LogBound.DEFAULT));
    first.change("CREATE TABLE k (id INT PRIMARY KEY, n INT)");
    first.change("INSERT INTO k SELECT i, 0 FROM GENERATE_SERIES(1, 99) AS g (i)");
    Stream.of("BEGIN", own, "INSERT INTO k VALUES (100, 0)")
        .forEach(sql -> Postgres.run(second, sql));
    first.change(other);
    assertThat(Postgres.run(second, "COMMIT")).isEqualTo(outcome);
  }

  @Test
  void aDefinitionKeepsTheInstantsOfItsOwnZone() {
    InterpretedSession session = store.session(store.newClient(LogBound.DEFAULT));
    for (String line :
        List.of(
            "Europe/Oslo CREATE TABLE z (id INT, t TIMESTAMPTZ DEFAULT '2024-01-01' CHECK (t >="
                + " '2024-01-01' AND t < NOW()), s TEXT DEFAULT '2024-01-01', d TIMESTAMP CHECK (d"
                + " > '2024-01-01'), u TIMESTAMPTZ DEFAULT NOW())",
            "Europe/Oslo CREATE VIEW v AS SELECT id, t::DATE AS day FROM z WHERE t = TIMESTAMPTZ"
                + " '2024-01-01 00:00' AND s = '2024-01-01'",
            "Asia/Tokyo INSERT INTO z (id, t) VALUES (1, '2023-12-31 20:00+00')",
            "Asia/Tokyo INSERT INTO z (id, d) VALUES (2, '2024-01-01 00:30')",
            "America/Lima INSERT INTO z (id, t) VALUES (3, '2023-12-31 23:30+00')",
            "America/Lima SELECT * FROM v",
            "Asia/Tokyo SELECT * FROM v")) {
      String[] parts = line.split(" ", 2);
      postgres.run("SET TIME ZONE '" + parts[0] + "'");
      assertThat(SessionZone.within(ZoneId.of(parts[0]), () -> Postgres.run(session, parts[1])))
          .as(line)
          .isEqualTo(postgres.run(parts[1]));
    }
  }

  /** One client on each side. */
  private final class Pair implements AutoCloseable {
    final Postgres theirs = new Postgres(servers);
    final InterpretedSession ours;
    boolean open;

    /** How many commits there had been at its snapshot; -1 before that. */
    int snapshot;

    Pair(int bound) throws SQLException {
      ours = store.session(store.newClient(new LogBound(bound, bound, 1 << 20)));
    }

    void both(String sql) {
      assertThat(Postgres.run(ours, sql)).as(sql).isEqualTo(theirs.run(sql));
    }

    void rollBack() {
      both("ROLLBACK");
      open = false;
    }

    @Override
    public void close() throws SQLException {
      theirs.close();
    }
  }

  /**
   * PostgreSQL stops the later of two writers at its statement, and Tacit at its commit. So where
   * PostgreSQL would wait both give up, and what it refuses must not commit.
   */
  @ParameterizedTest
  @ValueSource(ints = {6, 40})
  void interleavedTransactionsAgree(int bound) throws SQLException {
    Random random = new Random(Long.getLong("tacit.seed", 1) * 100 + bound);
    try (Pair a = new Pair(bound);
        Pair b = new Pair(bound);
        Pair c = new Pair(bound)) {
      a.both(
          "CREATE TABLE accounts (id INT PRIMARY KEY, balance INT NOT NULL CHECK (balance >= 0),"
              + " code INT UNIQUE)");
      a.both("CREATE TABLE cards (id INT PRIMARY KEY, account INT REFERENCES accounts)");
      a.both("CREATE TABLE events (n INT)");
      a.both("INSERT INTO accounts (id, balance) SELECT i, 50 FROM GENERATE_SERIES(0, 5) AS g (i)");
      Multiset<String> seen = HashMultiset.create();
      for (int step = 0; step < 900; step++) {
        step(List.of(a, b, c).get(random.nextInt(SESSIONS)), random, seen);
      }
      List.of(a, b, c).forEach(Pair::rollBack);
      Stream.of("accounts", "cards", "events").forEach(table -> a.both("SELECT * FROM " + table));
      assertThat(seen.count("on top"))
          .as("%s", seen)
          .isGreaterThan(seen.count("needless conflict"))
          .isGreaterThan(15);
      assertThat(seen.count("conflict")).as("%s", seen).isPositive();
    }
  }

  private static void step(Pair pair, Random random, Multiset<String> seen) {
    boolean overtaken = pair.open && pair.snapshot >= 0 && pair.snapshot < seen.count("commit");
    if (!pair.open && random.nextInt(4) > 0) {
      pair.both("BEGIN");
      pair.both("SAVEPOINT s");
      pair.open = true;
      pair.snapshot = -1;
    } else if (pair.open && random.nextInt(4) == 0) {
      String outcome = Postgres.run(pair.ours, "COMMIT");
      assertThat(outcome).isIn(overtaken ? List.of("0", "!40001") : List.of("0"));
      assertThat(pair.theirs.run(outcome.equals("0") ? "COMMIT" : "ROLLBACK")).isEqualTo("0");
      seen.addAll(
          !outcome.equals("0")
              ? List.of("needless conflict")
              : overtaken ? List.of("commit", "on top") : List.of("commit"));
      pair.open = false;
    } else if (pair.open && random.nextInt(10) == 0) {
      pair.both(List.of("SAVEPOINT s", "ROLLBACK TO s").get(random.nextInt(2)));
    } else {
      pair.snapshot = pair.snapshot < 0 ? seen.count("commit") : pair.snapshot;
      statement(pair, statement(random), overtaken, seen);
    }
  }

  private static void statement(Pair pair, String sql, boolean overtaken, Multiset<String> seen) {
    String expected = pair.theirs.run(sql);
    if (expected.equals("!55P03")) {
      pair.rollBack();
      return;
    }
    String actual = Postgres.run(pair.ours, sql);
    if (actual.equals(expected)) {
      if (!pair.open) {
        seen.add("commit");
      } else if (actual.startsWith("!")) {
        pair.both("ROLLBACK TO s");
      }
      return;
    }
    // PostgreSQL checks keys and locks against rows that came after the snapshot.
    assertThat(overtaken && (expected.startsWith("!") || actual.startsWith("!23")))
        .as("%s gives %s, and not %s", sql, actual, expected)
        .isTrue();
    if (!actual.startsWith("!")) {
      // Locks alone leave nothing to commit.
      Postgres.run(pair.ours, "INSERT INTO events VALUES (0)");
      assertThat(Postgres.run(pair.ours, "COMMIT"))
          .as("after %s, which gave %s", sql, expected)
          .isIn("!40001", "!23505");
      seen.add("conflict");
    }
    pair.rollBack();
  }

  private static String statement(Random random) {
    int id = random.nextInt(9);
    int other = random.nextInt(9);
    return switch (random.nextInt(22)) {
      case 0, 1, 2, 3 ->
          "UPDATE accounts SET balance = balance + %d WHERE id = %d RETURNING balance"
              .formatted(random.nextInt(70) - 40, id);
      case 4 -> "UPDATE accounts SET code = %d WHERE id = %d".formatted(other, id);
      case 5, 6 -> "INSERT INTO accounts VALUES (%d, 20)".formatted(id);
      case 7 -> "DELETE FROM accounts WHERE id = " + id;
      case 8 ->
          "INSERT INTO accounts VALUES (%d, 5) ON CONFLICT (id) DO UPDATE SET balance = accounts.balance + 5"
              .formatted(id);
      case 9, 10 -> "INSERT INTO cards VALUES (%d, %d)".formatted(id, other);
      case 11, 12 -> "DELETE FROM cards WHERE id IN (%d, %d)".formatted(id, other);
      case 13, 14 -> "INSERT INTO events VALUES (%d)".formatted(id);
      case 15 ->
          random.nextInt(3) == 0
              ? "UPDATE events SET n = n + 1 WHERE n < " + id
              : "SELECT SUM(n) FROM events";
      case 16 -> "SELECT balance FROM accounts WHERE id = %d FOR UPDATE".formatted(id);
      case 17, 18 -> "SELECT COUNT(*), SUM(balance), MAX(code) FROM accounts";
      case 19 -> "SELECT id, balance FROM accounts ORDER BY balance DESC, id LIMIT 3";
      default ->
          "SELECT a.id, COUNT(*) FROM accounts a JOIN cards c ON c.account = a.id GROUP BY a.id";
    };
  }
}
