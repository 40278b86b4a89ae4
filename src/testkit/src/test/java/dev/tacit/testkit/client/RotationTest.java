package dev.tacit.testkit.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tacit.protocol.circuit.Ring;
import dev.tacit.protocol.encrypted.FileName;
import dev.tacit.protocol.encrypted.Manifest;
import dev.tacit.protocol.encrypted.ScanRequest;
import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.plan.Plan;
import dev.tacit.protocol.plan.PlanRequest;
import dev.tacit.protocol.table.Snapshot;
import dev.tacit.protocol.table.TableInfo;
import dev.tacit.reference.PlainDatabase;
import dev.tacit.sdk.QueryResult;
import dev.tacit.sdk.TestResults;
import dev.tacit.sdk.call.Activity;
import dev.tacit.sdk.change.ChangeProgress;
import dev.tacit.sdk.change.Rotation;
import dev.tacit.sdk.cube.CubeService;
import dev.tacit.sdk.query.QueryRunner;
import dev.tacit.sdk.scan.ScanRunner;
import dev.tacit.sdk.trust.TrustRecords;
import dev.tacit.sdk.vault.Dictionary;
import dev.tacit.sdk.vault.TableSource;
import dev.tacit.sdk.vault.Vault;
import dev.tacit.sql.optimizer.Optimizer;
import dev.tacit.testkit.Answers;
import dev.tacit.testkit.ContendedStore;
import dev.tacit.testkit.InterpretedKeyring;
import dev.tacit.testkit.InterpretedStore;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Rotation on interpreted tables, under failures and beside readers and writers. */
class RotationTest {
  private static final String DEPTH = " WITH (depth = " + InterpretedStore.DEPTH + ")";
  private static final List<String> TABLES = List.of("pay", "staff", "totals");

  /** Each query, and the tables that it must scan. */
  private static final Map<String, List<String>> QUERIES =
      Map.of(
          "SELECT id, payer, payee, amount FROM pay ORDER BY id",
          List.of("pay"),
          "SELECT COUNT(*), SUM(amount) FROM pay WHERE payer = payee",
          List.of("pay"),
          "SELECT team, SUM(amount) FROM pay JOIN staff ON payer = name GROUP BY 1 ORDER BY 1",
          List.of("pay", "staff"),
          "SELECT payee, COUNT(*) FROM pay GROUP BY 1 ORDER BY 1",
          List.of("totals"),
          "SELECT SUM(n) FROM totals",
          List.of("totals"));

  private final Random random = new Random(Long.getLong("tacit.seed", 11));
  private final InterpretedStore store = new InterpretedStore();
  private final InterpretedKeyring keys = new InterpretedKeyring(store, "key0");
  private final Client other = new Client(keys);
  private PlainDatabase reference;
  private int nextId = 1;

  /** As a process of its own: with its own caches, on the keyring that it is given. */
  private final class Client implements CubeService {
    final ContendedStore service = new ContendedStore(store);
    final InterpretedKeyring keyring;
    final Vault vault;
    final QueryRunner runner;

    Client(InterpretedKeyring keyring) {
      this.keyring = keyring;
      this.vault =
          new Vault(service.store, keyring, new TrustRecords.Volatile(), InterpretedStore.NO_LOG);
      this.runner =
          new QueryRunner(
              this,
              new ScanRunner(vault, Optimizer.ALL_RULES, null),
              name -> null,
              vault.pins,
              vault.halts,
              Optimizer.ALL_RULES);
    }

    long change(String sql) {
      return store.session(vault).change(sql);
    }

    QueryResult query(String sql) {
      store.scans.clear();
      Activity activity = new Activity();
      return TestResults.of(runner.run(sql, List.of(), store.options(), activity), activity);
    }

    Rotation.Outcome rotate() {
      return new Rotation(vault, keyring, ChangeProgress.IGNORED, new Activity()).run();
    }

    @Override
    public Snapshot snapshot(Activity activity) {
      return service.store.snapshot(activity);
    }

    @Override
    public Plan plan(PlanRequest request, Activity activity) {
      throw new AssertionError("no table is public");
    }

    @Override
    public Optional<Ring> ring(String name) {
      throw new AssertionError("no table is public");
    }

    @Override
    public List<List<long[]>> exchange(Plan plan, int round, List<int[]> in, Activity activity) {
      throw new AssertionError("no table is public");
    }
  }

  @BeforeEach
  void load() throws SQLException {
    reference = new PlainDatabase();
    String totals = " AS SELECT payee, COUNT(*) AS n FROM pay GROUP BY 1";
    reference.execute(
        "CREATE TABLE pay (id INT, payer TEXT, payee TEXT, amount DECIMAL(6,2));"
            + " CREATE TABLE staff (name TEXT, team INT); CREATE VIEW totals"
            + totals);
    other.change(
        "CREATE TABLE pay (id BIGINT NOT NULL RANGE 1 TO 200, payer VARCHAR DOMAIN people,"
            + " payee VARCHAR DOMAIN people, amount DECIMAL(6,2) ROLES (SUM))"
            + DEPTH);
    other.change("CREATE TABLE staff (name VARCHAR DOMAIN people, team BIGINT)" + DEPTH);
    write("INSERT INTO staff VALUES ('dee', 1), ('bo', 2)");
    write(payments(40, "ann", "bo", "cy", "dee"));
    write("DELETE FROM pay WHERE id % 7 = 0");
    other.change("CREATE MATERIALIZED VIEW totals" + totals);
  }

  @AfterEach
  void close() throws SQLException {
    reference.close();
  }

  private String payments(int rows, String... people) {
    return IntStream.range(0, rows)
        .mapToObj(
            row ->
                "(%d, '%s', '%s', %s)"
                    .formatted(
                        nextId++,
                        people[random.nextInt(people.length)],
                        people[random.nextInt(people.length)],
                        random.nextInt(9) == 0 ? "NULL" : random.nextInt(900) + ".25"))
        .collect(Collectors.joining(", ", "INSERT INTO pay VALUES ", ""));
  }

  private void write(String sql) {
    try {
      assertThat(other.change(sql)).isEqualTo(reference.update(sql));
    } catch (SQLException e) {
      throw new AssertionError(e);
    }
  }

  private void checkAnswers(Client client) {
    QUERIES.forEach(
        (sql, tables) -> {
          QueryResult answer = client.query(sql);
          try {
            assertThat(PlainDatabase.matches(reference.query(sql), answer))
                .as("%s gave %s", sql, Answers.rows(answer))
                .isTrue();
          } catch (SQLException e) {
            throw new AssertionError(e);
          }
          assertThat(store.scans)
              .as(sql)
              .extracting(ScanRequest::table)
              .hasSameElementsAs(
                  answer.stats().paths().equals(List.of("lookup")) ? List.of() : tables);
        });
  }

  private void checkRotatedTo(String key) {
    assertThat(keys.rotating).isFalse();
    assertThat(keys.ids).last().isEqualTo(key);
    for (TableInfo table : snapshot().tables()) {
      assertThat(table.encryption().keyId()).as(table.name()).isEqualTo(key);
      assertThat(
              store.manifest(table.name()).chunks().stream()
                  .flatMap(List::stream)
                  .flatMap(blob -> store.blobs.get(blob).stream())
                  .map(keys.planes::get))
          .allMatch(key::equals);
    }
  }

  private Snapshot snapshot() {
    return store.snapshot(new Activity());
  }

  private Dictionary people(String table, int column) {
    TableInfo listed = snapshot().find(table).orElseThrow();
    try (TableSource.OpenTables opened = other.vault.open(List.of(listed), new Activity())) {
      return opened.get(table).coding(column).dictionary();
    }
  }

  @Test
  void afterAFailureOfAnyCallTablesReadExactlyAndARerunFinishesTheSameRotation() {
    Client counted = new Client(keys);
    AtomicInteger calls = new AtomicInteger();
    counted.service.onCall = call -> calls.incrementAndGet();
    assertThat(counted.rotate()).isEqualTo(new Rotation.Outcome(false, TABLES, List.of()));
    assertThat(calls).hasValueGreaterThan(50);
    Set<List<String>> states = new HashSet<>();
    for (int failing = 1; failing <= calls.get(); failing++) {
      String next = "key" + keys.ids.size();
      Client crashing = new Client(keys);
      AtomicInteger left = new AtomicInteger(failing);
      crashing.service.onCall =
          call -> {
            if (left.decrementAndGet() <= 0) {
              throw new TacitException(ErrorCode.UNAVAILABLE, "The connection is lost.");
            }
          };
      assertThatThrownBy(crashing::rotate)
          .hasMessageContaining(failing == 1 ? "is lost" : "Run `tacit keys rotate` again");
      List<String> behind =
          TABLES.stream()
              .filter(table -> !store.manifest(table).shape().encryption().keyId().equals(next))
              .toList();
      // Only a commit changes what is stored, so failures between two commits leave one state.
      if (states.add(behind)) {
        checkAnswers(other);
      }
      assertThat(new Client(keys).rotate())
          .isEqualTo(new Rotation.Outcome(failing > 1, behind, List.of()));
      checkRotatedTo(next);
    }
    assertThat(states).hasSize(TABLES.size() + 1);
    checkAnswers(other);
    assertThat(snapshot().tables())
        .allMatch(view -> other.vault.isCurrent(view, snapshot(), other.vault, new Activity()));
  }

  @Test
  void aTableKeepsAllButItsKey() {
    other.change("CREATE TABLE nothing (at TIMESTAMP, note VARCHAR NOT NULL)" + DEPTH);
    other.change("CREATE MATERIALIZED VIEW hollow AS SELECT at, note FROM nothing");
    other.change("ALTER TABLE totals ALTER COLUMN n SET ROLES (SUM)");
    List<Manifest> before =
        snapshot().tables().stream().map(table -> store.manifest(table.name())).toList();
    Client rotating = new Client(keys);
    rotating.service.onCall =
        call -> {
          if (call.startsWith("committed")) {
            checkAnswers(rotating);
            checkAnswers(new Client(keys));
          }
        };
    rotating.rotate();
    checkRotatedTo("key1");
    for (Manifest old : before) {
      assertThat(store.manifest(old.shape().name()).shape())
          .usingRecursiveComparison()
          .ignoringFields("encryption.keyId", "sources")
          .isEqualTo(old.shape());
    }
    assertThat(Answers.rows(other.query("SELECT COUNT(*) FROM hollow"))).hasToString("[[0]]");
    assertThatThrownBy(() -> other.change("INSERT INTO pay (id) VALUES (201)"))
        .hasMessageContaining("declared RANGE");
    assertThatThrownBy(() -> other.change("INSERT INTO pay (payer) VALUES ('bo')"))
        .hasMessageContaining("NOT NULL");
  }

  @Test
  void aWriterThatWinsEveryRaceLosesNothingAndCannotStallIt() {
    Client rotating = new Client(keys);
    AtomicInteger races = new AtomicInteger();
    rotating.service.onCall =
        call -> {
          // Until it has the turn, a writer gets in first.
          if (call.equals("turn") && races.get() < TABLES.size()) {
            // Under different keys, the two tables give one code of their domain to two people.
            String newcomer = "new" + races.incrementAndGet();
            write(payments(2, newcomer));
            write("INSERT INTO staff VALUES ('hired" + races + "', 3), ('" + newcomer + "', 4)");
            write("INSERT INTO staff VALUES ('idle" + races + "', 5)");
            checkAnswers(other);
          }
        };
    rotating.rotate();
    assertThat(races).hasValueGreaterThan(1);
    checkRotatedTo("key1");
    checkAnswers(other);
    Dictionary pay = people("pay", 1);
    Dictionary staff = people("staff", 0);
    assertThat(pay.continues(staff) || staff.continues(pay)).isTrue();
  }

  @Test
  void aTableThatIsBeingMadeEndsUnderTheNewKey() {
    other.service.onCall =
        call -> {
          if (call.equals("upload") && keys.ids.size() == 1) {
            new Client(keys).rotate();
          }
        };
    other.change("CREATE TABLE late (n BIGINT)" + DEPTH);
    checkRotatedTo("key1");
  }

  @Test
  void aViewThatWasBehindIsBuiltAgain() {
    other.service.onCall =
        call -> {
          if (call.equals("commit totals")) {
            throw new TacitException(ErrorCode.UNAVAILABLE, "The connection is lost.");
          }
        };
    write("DELETE FROM pay WHERE payee = 'bo'");
    new Client(keys).rotate();
    checkRotatedTo("key1");
    checkAnswers(other);
  }

  @Test
  void aStrangersTableIsSkippedAndADamagedOneHoldsUpNoOther() {
    new Client(new InterpretedKeyring(store, "theirs"))
        .change("CREATE TABLE alien (n BIGINT)" + DEPTH);
    String blob = store.manifest("pay").file(FileName.cells(0)).parts().get(0).id();
    List<byte[]> intact = store.blobs.get(blob);
    List<byte[]> damaged = new ArrayList<>(intact);
    damaged.set(0, new byte[intact.get(0).length]);
    store.blobs.put(blob, damaged);
    assertThatThrownBy(() -> new Client(keys).rotate())
        .hasMessageContainingAll("pay keeps its old key", "Page 0 of pay.id", "unfinished");
    store.blobs.put(blob, intact);
    assertThat(new Client(keys).rotate())
        .isEqualTo(new Rotation.Outcome(true, List.of("pay"), List.of("alien")));
    // The view was rotated before its table, and is still current after another rotation.
    checkAnswers(other);
    new Client(keys).rotate();
    checkAnswers(other);
  }
}
