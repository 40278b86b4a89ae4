package dev.tacit.testkit.prepared;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tacit.planner.scan.PathOptions;
import dev.tacit.protocol.table.LoadMode;
import dev.tacit.reference.PlainDatabase;
import dev.tacit.sdk.QueryResult;
import dev.tacit.testkit.FormTables;
import dev.tacit.testkit.InterpretedStore;
import dev.tacit.testkit.Logged;
import dev.tacit.testkit.RandomForm;
import dev.tacit.testkit.RandomQuery;
import dev.tacit.testkit.RandomTable;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Random queries on prepared cubes of each layout, interpreted: against DuckDB, and against twins
 * with other constants.
 */
class PreparedFormsTest {
  private static final long SEED = Long.getLong("tacit.seed", 1);
  private static final int ROUNDS = Integer.getInteger("tacit.rounds", 1);

  @TempDir Path directory;

  private final InterpretedStore store = new InterpretedStore();

  private FormTables load(int rows, Random random) throws Exception {
    store.lean = true;
    store.paths = PathOptions.DEFAULT;
    return FormTables.of(
        new RandomTable("f", rows, random),
        new RandomTable("d", 2 + random.nextInt(8), random),
        directory,
        (name, file) -> store.load(name, file, RandomTable.TYPED, LoadMode.REPLACE, Map.of()));
  }

  /**
   * Each twin is prepared by itself, and then the other one runs. Returns whether a cube served
   * that.
   */
  private boolean check(FormTables tables, List<String> twins, boolean logged, Random random)
      throws SQLException {
    Set<List<String>> preparations = new HashSet<>();
    Set<List<String>> runs = new HashSet<>();
    boolean served = false;
    for (int twin = 0; twin < 2; twin++) {
      String prepared = twins.get(twin);
      String sql = twins.get(1 - twin);
      try {
        store.dropCubes();
        preparations.add(requests(() -> store.prepare(prepared)));
        List<QueryResult> answers = new ArrayList<>();
        runs.add(requests(() -> answers.add(store.query(sql))));
        tables.check(sql, answers.get(0));
        served = answers.get(0).stats().paths().contains("cube");
      } catch (RuntimeException e) {
        throw new AssertionError(e + "\n" + sql, e);
      }
    }
    assertThat(preparations).as(twins.get(0)).hasSize(1);
    assertThat(runs).as(twins.get(0)).hasSize(1);
    if (served && logged) {
      Runnable restore = store.backup();
      Logged.scatter(store, "f", random);
      tables.check(twins.get(0), store.query(twins.get(0)));
      restore.run();
      store.vault = store.newClient(InterpretedStore.NO_LOG);
    }
    return served;
  }

  private List<String> requests(Runnable work) {
    List<String> requests = new ArrayList<>();
    store.onRequest = requests::add;
    work.run();
    store.onRequest = request -> {};
    return requests;
  }

  @Test
  void everyFormIsExactAndNoConstantChangesARequest() throws Exception {
    Random random = new Random(SEED);
    FormTables tables = load(30, random);
    try (PlainDatabase closed = tables.reference()) {
      int served = 0;
      List<String> forms = RandomForm.all();
      for (String form : forms) {
        long shape = random.nextLong();
        served +=
            check(
                    tables,
                    List.of(
                        tables.sql(form, shape, random.nextLong()),
                        tables.sql(form, shape, random.nextLong())),
                    false,
                    random)
                ? 1
                : 0;
      }
      assertThat(served).isGreaterThan(forms.size() / 3);
    }
  }

  @ParameterizedTest
  @CsvSource({"dense, 0", "dense, 45", "sparse, 1", "sparse, 70"})
  void randomAggregatesAreExactWithALogAndWithout(String layout, int rows) throws Exception {
    Random random = new Random(SEED * 1000 + rows);
    store.cubeKinds = Set.of(layout);
    FormTables tables = load(rows, random);
    try (PlainDatabase closed = tables.reference()) {
      int served = 0;
      for (int i = 0; i < 16 * ROUNDS; i++) {
        long shape = random.nextLong();
        int depth = random.nextInt(3);
        List<String> twins =
            Stream.generate(
                    () ->
                        new RandomQuery(
                                new Random(shape),
                                new Random(random.nextLong()),
                                tables.f(),
                                2,
                                RandomQuery.PLAIN)
                            .sql(depth))
                .limit(2)
                .toList();
        served += check(tables, twins, rows > 0 && i % 2 == 0, random) ? 1 : 0;
      }
      assertThat(served).isGreaterThanOrEqualTo(4 * ROUNDS);
    }
  }
}
