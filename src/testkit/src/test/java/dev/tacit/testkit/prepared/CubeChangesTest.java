package dev.tacit.testkit.prepared;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.google.common.collect.Iterables;
import dev.tacit.planner.prepared.CubeLayout;
import dev.tacit.planner.prepared.DenseLayout;
import dev.tacit.planner.prepared.SlicedLayout;
import dev.tacit.planner.scan.PathOptions;
import dev.tacit.protocol.encrypted.Manifest;
import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.plan.ReadLimit;
import dev.tacit.protocol.table.TableInfo;
import dev.tacit.sdk.QueryResult;
import dev.tacit.sdk.call.Activity;
import dev.tacit.sdk.change.Autocommit;
import dev.tacit.sdk.change.ChangeProgress;
import dev.tacit.sdk.change.Fold;
import dev.tacit.sdk.change.ListedCube;
import dev.tacit.sdk.change.Rotation;
import dev.tacit.sdk.log.LogBound;
import dev.tacit.sdk.trust.TrustRecords;
import dev.tacit.sdk.vault.Vault;
import dev.tacit.testkit.Answers;
import dev.tacit.testkit.InterpretedKeyring;
import dev.tacit.testkit.InterpretedSession;
import dev.tacit.testkit.InterpretedStore;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Cubes under changes, folds, rotation, restores and failures. */
class CubeChangesTest {
  private static final String BY_CITY =
      "SELECT city, COUNT(*), SUM(amount), AVG(amount) FROM sales WHERE sold > DATE '2024-01-27'"
          + " GROUP BY 1 ORDER BY 1";
  private static final String BY_KIND =
      "SELECT kind, SUM(amount) FROM sales JOIN shops ON shop = shops.id WHERE city <> 'Lima' GROUP"
          + " BY 1 ORDER BY 1";
  private static final List<String> ONE_TABLE =
      List.of(
          BY_CITY,
          "SELECT MIN(amount), PERCENTILE_DISC(0.3) WITHIN GROUP (ORDER BY amount), COUNT(DISTINCT"
              + " shop) FROM sales WHERE city = 'Oslo'",
          "SELECT shop, COUNT(amount) FROM sales WHERE amount BETWEEN 0 AND 100 OR city LIKE 'P%'"
              + " GROUP BY 1 ORDER BY 1");
  private static final String NESTED =
      "SELECT COUNT(*) FROM shops WHERE kind <> 'k1' AND EXISTS (SELECT * FROM sales WHERE shop ="
          + " shops.id AND amount < PUBLIC(-45))";

  @TempDir Path directory;

  private final InterpretedStore store = new InterpretedStore();

  @AutoClose private CubeFixture cubes;

  @BeforeEach
  void load() throws SQLException {
    cubes = new CubeFixture(store, directory);
    cubes.sales(120);
    store.vault = store.newClient(new LogBound(60, 40, 1 << 20));
  }

  @Test
  void afterAThousandRandomChangesWithFoldsEveryQueryIsExact() throws SQLException {
    Random random = new Random(Long.getLong("tacit.seed", 1));
    cubes.prepare(
        Stream.concat(ONE_TABLE.stream(), Stream.of(BY_KIND, NESTED)).toArray(String[]::new));
    store.paths = PathOptions.DEFAULT;
    InterpretedSession session = store.session(store.vault);
    Set<Long> versions = new HashSet<>();
    for (int i = 1; i <= 1000; i++) {
      String sql = change(random, 120 + i);
      assertThat(session.change(sql)).as(sql).isEqualTo(cubes.reference.update(sql));
      versions.add(store.snapshot(new Activity()).require("sales").version());
      if (i % 100 == 0) {
        store.paths = PathOptions.DEFAULT.withMaxRead(ReadLimit.NOTHING);
        for (String query :
            Iterables.concat(ONE_TABLE, i % 500 == 0 ? List.of(BY_KIND, NESTED) : List.of())) {
          cubes.checkOnCubes(query);
        }
        store.paths = PathOptions.DEFAULT;
        cubes.check(BY_KIND);
      }
    }
    assertThat(versions).hasSizeGreaterThan(10);
  }

  private static String change(Random random, int newId) {
    String amount = random.nextInt(9) == 0 ? "NULL" : random.nextInt(40) * 10 - 60 + ".25";
    String city = List.of("'Oslo'", "'Lima'", "'Pune'", "'Perth'", "NULL").get(random.nextInt(5));
    int id = random.nextInt(newId);
    return switch (random.nextInt(200) == 0 ? -1 : random.nextInt(10)) {
      case -1 -> "UPDATE sales SET sold = sold + 1 WHERE shop = " + random.nextInt(11);
      case 0 ->
          "UPDATE shops SET kind = 'k%d' WHERE id = %d"
              .formatted(random.nextInt(4), random.nextInt(12));
      case 1, 2, 3 ->
          "UPDATE sales SET amount = %s, city = %s WHERE id = %d".formatted(amount, city, id);
      case 4, 5 -> "DELETE FROM sales WHERE id = " + id;
      default ->
          "INSERT INTO sales VALUES (%d, %d, %s, DATE '2024-01-20' + %d, %s)"
              .formatted(newId, random.nextInt(12), city, random.nextInt(20), amount);
    };
  }

  private List<String> fold() {
    return cubes.requests(
        () ->
            Autocommit.run(
                store.vault,
                ChangeProgress.IGNORED,
                new Activity(),
                work -> Fold.run(work, "sales")));
  }

  private static List<String> afterFirstCommit(List<String> requests) {
    return requests.stream().dropWhile(request -> !request.startsWith("commit")).toList();
  }

  @Test
  void aFoldAddsItsDifferencesWithoutReadingTheTableAndShowsNoneOfThem() throws SQLException {
    cubes.prepare(BY_CITY);
    Set<List<String>> uploads = new HashSet<>();
    for (String change :
        List.of(
            "SET amount = 7, city = 'Oslo' WHERE id = 1",
            "SET amount = 9, city = 'Lima' WHERE id = 9999")) {
      cubes.change("UPDATE sales " + change);
      List<String> upkeep = afterFirstCommit(fold());
      assertThat(upkeep)
          .noneMatch(request -> request.contains(" pages of "))
          .anyMatch(request -> request.startsWith("cells of"));
      uploads.add(upkeep.stream().filter(request -> request.startsWith("put")).toList());
      cubes.checkOnCubes(BY_CITY);
    }
    assertThat(uploads).hasSize(1);
  }

  @Test
  void aCubeNeverShrinks() throws SQLException {
    cubes.prepare(BY_KIND);
    long bytes = store.cubes().get(0).bytes();
    store.paths = PathOptions.DEFAULT;
    cubes.change("DELETE FROM sales WHERE city <> 'Oslo' OR shop <> 1");
    assertThat(store.cubes())
        .singleElement()
        .extracting(ListedCube::bytes, ListedCube::behind)
        .containsExactly(bytes, null);
    cubes.checkOnCubes(BY_KIND);
  }

  @Test
  void aJoinsCubeIsPassedOverWhileALogIsUnderItAndBuiltAgainIfNothingElseServes()
      throws SQLException {
    cubes.prepare(BY_KIND);
    cubes.change("UPDATE shops SET kind = 'new' WHERE id = 1");
    store.paths = PathOptions.DEFAULT;
    assertThat(cubes.check(BY_KIND)).containsOnly("read");
    assertThat(store.explain(BY_KIND).notes())
        .singleElement()
        .asString()
        .contains(store.cubes().get(0).id(), "changes to shops are still in its log");
    store.paths = PathOptions.DEFAULT.withMaxRead(ReadLimit.NOTHING);
    InterpretedSession session = store.session(store.vault);
    session.change("BEGIN");
    assertThatThrownBy(() -> session.query(BY_KIND)).hasMessageContaining("`tacit prepare`");
    session.change("ROLLBACK");
    assertThat(store.explain(BY_KIND).steps()).allMatch(step -> step.path().equals("cube"));
    assertThat(store.cubes().get(0).behind()).as("explaining builds nothing").isNotNull();
    assertThat(store.query(BY_KIND).stats().notes())
        .singleElement()
        .asString()
        .contains(store.cubes().get(0).id(), "read whole columns");
    cubes.checkOnCubes(BY_KIND);
    assertThat(store.explain(BY_KIND).notes()).isEmpty();
  }

  @Test
  void aMistakeInOneQueryIsNumberedAndStoresNoCube() {
    for (String wrong :
        List.of("SELECT nope FROM sales", "SELECT SUM(amount) FROM sales WHERE sold > 'soon'")) {
      assertThatThrownBy(() -> store.prepare(BY_CITY, wrong)).hasMessageStartingWith("Query 2: ");
      assertThat(store.cubes()).isEmpty();
    }
  }

  @Test
  void aCubeThatIsBuiltAgainNeedsNoFurtherEquality() {
    CubeLayout byOne = new SlicedLayout(List.of(1), 4, 1);
    CubeLayout byTwo = new SlicedLayout(List.of(2, 1), 4, 1);
    CubeLayout dense = new DenseLayout(List.of(1, 2), List.of(), 1);
    assertThat(List.of(byOne, byTwo, dense))
        .filteredOn(next -> next.needsNoMoreThan(byOne))
        .containsExactly(byOne, dense);
    assertThat(List.of(byOne, byTwo, dense))
        .filteredOn(next -> next.needsNoMoreThan(dense))
        .containsExactly(dense);
  }

  @Test
  void aTransactionSeesItsOwnChangesOnACube() throws SQLException {
    cubes.prepare(BY_CITY);
    InterpretedSession session = store.session(store.vault);
    session.change("BEGIN");
    for (String sql :
        List.of(
            "DELETE FROM sales WHERE id = 5",
            "INSERT INTO sales VALUES (500, 1, 'Kyiv', '2030-01-01', NULL)")) {
      session.change(sql);
      cubes.reference.execute(sql);
    }
    QueryResult answer = session.query(BY_CITY);
    Answers.check(cubes.reference, BY_CITY, answer);
    assertThat(answer.stats().paths()).containsExactly("cube");
  }

  @Test
  void anOldCubeThatTheServiceBringsBackIsNeverRead() throws SQLException {
    cubes.prepare(BY_CITY);
    String name = TableInfo.CUBE_PREFIX + store.cubes().get(0).id();
    Manifest old = store.manifest(name);
    Map<String, List<byte[]>> blobs = new HashMap<>(store.blobs);
    cubes.change("DELETE FROM sales WHERE id = 5");
    fold();
    store.replace(name, old);
    blobs.forEach(store.blobs::putIfAbsent);
    store.paths = PathOptions.DEFAULT;
    assertThat(cubes.check(BY_CITY)).containsOnly("read");
    assertThat(store.cubes())
        .singleElement()
        .extracting(ListedCube::behind)
        .isEqualTo("sales has changed since it was built");
  }

  @Test
  void cubesComeBackWithABackup() throws SQLException {
    cubes.prepare(BY_KIND);
    Runnable restore = store.backup();
    store.change("DROP TABLE shops");
    assertThat(store.cubes()).isEmpty();
    restore.run();
    store.change("TRUST TABLE shops");
    assertThat(cubes.requests(() -> store.query(BY_KIND)))
        .noneMatch(request -> request.startsWith("put"));
    cubes.checkOnCubes(BY_KIND);
  }

  @ParameterizedTest
  @CsvSource({
    "DROP TABLE sales, 0",
    "ALTER TABLE sales RENAME TO old, 0",
    "ALTER TABLE sales DROP COLUMN sold, 1",
    "'ALTER TABLE sales ALTER amount TYPE DECIMAL(20,4)', 2",
    "ALTER TABLE sales ADD COLUMN note TEXT, 2",
    "TRUNCATE sales, 2"
  })
  void aCubeGoesWithItsTableOrItsColumnAndOtherwiseFollows(String statement, int left)
      throws SQLException {
    cubes.prepare(BY_CITY, BY_KIND);
    store.change(statement);
    cubes.reference.execute(statement);
    assertThat(store.cubes()).hasSize(left).allMatch(cube -> cube.behind() == null);
    if (left > 0) {
      cubes.checkOnCubes(BY_KIND);
    }
    assertThat(store.blobs.keySet())
        .hasSameElementsAs(
            store.snapshot(new Activity()).tables().stream()
                .flatMap(table -> store.manifest(table.name()).blobs().stream())
                .toList());
  }

  @Test
  void aRotationMovesCubesToTheNewKey() throws SQLException {
    InterpretedKeyring keys = new InterpretedKeyring(store, "key0");
    store.vault = new Vault(store, keys, new TrustRecords.Volatile(), LogBound.DEFAULT);
    cubes.table(
        "pay",
        "id BIGINT PRIMARY KEY; team BIGINT; salary BIGINT",
        "SELECT i, i % 3, i * 7 FROM range(50) r(i)");
    cubes.table("teams", "id BIGINT; site BIGINT", "SELECT i, i % 2 FROM range(3) r(i)");
    List<String> queries =
        List.of(
            "SELECT SUM(salary) FROM pay WHERE team > 0",
            "SELECT COUNT(*) FROM teams a, teams b WHERE a.site = b.site AND a.id > 0");
    cubes.prepare(queries.toArray(String[]::new));
    cubes.change("DELETE FROM pay WHERE id = 4");
    new Rotation(store.vault, keys, ChangeProgress.IGNORED, new Activity()).run();
    assertThat(store.snapshot(new Activity()).tables())
        .filteredOn(TableInfo::cube)
        .hasSize(2)
        .allSatisfy(
            cube ->
                assertThat(store.manifest(cube.name()).planeBlobs())
                    .flatMap(chunk -> chunk)
                    .flatMap(store.blobs::get)
                    .extracting(keys.planes::get)
                    .containsOnly("key1"));
    keys.ids.remove("key0");
    for (String sql : queries) {
      cubes.checkOnCubes(sql);
    }
  }

  @Test
  void aPreparationThatFailsAtAnyRequestLeavesNothing() {
    Set<String> blobs = Set.copyOf(store.blobs.keySet());
    int failing = 0;
    for (boolean failed = true; failed; failing++) {
      assertThat(store.blobs.keySet()).isEqualTo(blobs);
      assertThat(store.snapshot(new Activity()).tables()).noneMatch(TableInfo::cube);
      AtomicInteger left = new AtomicInteger(failing);
      store.onRequest =
          request -> {
            if (left.getAndDecrement() <= 0) {
              throw new TacitException(ErrorCode.UNAVAILABLE, "The connection is lost.");
            }
          };
      failed =
          catchThrowable(
                  () -> store.prepare(BY_CITY, "SELECT COUNT(*) FROM shops WHERE kind = 'k1'"))
              != null;
    }
    assertThat(failing).isGreaterThan(10);
  }
}
