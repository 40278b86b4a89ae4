package dev.tacit.testkit.scan;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tacit.planner.scan.PathOptions;
import dev.tacit.protocol.plan.AccessPath;
import dev.tacit.protocol.plan.ReadLimit;
import dev.tacit.protocol.table.LoadMode;
import dev.tacit.sdk.QueryResult;
import dev.tacit.testkit.FormTables;
import dev.tacit.testkit.InterpretedService;
import dev.tacit.testkit.InterpretedStore;
import dev.tacit.testkit.RandomTable;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Every form of query on interpreted encrypted tables, and with one of them public: against DuckDB,
 * and against its twin.
 */
class EncryptedFormsTest {
  @TempDir static Path directory;
  private static final List<Tables> TABLES = new ArrayList<>();

  private static final Set<String> PATHS_TAKEN = new HashSet<>();

  private record Tables(FormTables random, InterpretedStore store) {}

  /** The table that is public, if one is, and the paths that the server may take. */
  private record Setting(int rows, String open, boolean lean, Set<AccessPath> server) {}

  @BeforeAll
  static void load() throws Exception {
    Random random = new Random(Long.getLong("tacit.seed", 1));
    Set<AccessPath> scan = Set.of(AccessPath.SCAN);
    Set<AccessPath> both = PathOptions.DEFAULT.server();
    for (Setting setting :
        List.of(
            new Setting(0, "", false, both),
            new Setting(40, "", false, scan),
            new Setting(9, "d", false, both),
            new Setting(9, "f", true, both),
            new Setting(40, "", true, both),
            new Setting(40, "", true, Set.of(AccessPath.LOOKUP)),
            new Setting(40, "", true, Set.of()))) {
      InterpretedStore store = new InterpretedStore();
      store.publicSide = new InterpretedService(directory);
      store.lean = setting.lean;
      store.paths = new PathOptions(null, false, ReadLimit.DEFAULT, setting.server);
      FormTables tables =
          FormTables.of(
              new RandomTable("f", setting.rows, random),
              new RandomTable("d", 2 + random.nextInt(10), random),
              directory,
              (name, file) -> {
                if (name.equals(setting.open)) {
                  store.publicSide.load(name, file, RandomTable.TYPED);
                } else {
                  store.load(name, file, RandomTable.TYPED, LoadMode.CREATE, Map.of());
                }
              });
      TABLES.add(new Tables(tables, store));
    }
  }

  @AfterAll
  static void close() throws SQLException {
    for (Tables tables : TABLES) {
      tables.store.publicSide.close();
      tables.random.reference().close();
    }
    assertThat(PATHS_TAKEN).containsExactlyInAnyOrder("public", "lookup", "scan", "read");
  }

  @ParameterizedTest
  @MethodSource("dev.tacit.testkit.RandomForm#all")
  void answersAreExactAndConstantsChangeNoRequest(String form) throws SQLException {
    Random seeds = new Random(Long.getLong("tacit.seed", 1) * 37 + form.hashCode());
    for (Tables tables : TABLES) {
      long shape = seeds.nextLong();
      Set<List<String>> twins = new HashSet<>();
      for (int twin = 0; twin < 2; twin++) {
        String sql = tables.random.sql(form, shape, seeds.nextLong());
        List<String> requests = new ArrayList<>();
        tables.store.onRequest = requests::add;

        QueryResult answer;
        try {
          answer = tables.store.query(sql);
        } catch (RuntimeException e) {
          throw new AssertionError(e + "\n" + sql, e);
        }
        tables.random.check(sql, answer);
        PATHS_TAKEN.addAll(answer.stats().paths());
        twins.add(requests);
      }
      assertThat(twins).hasSize(1);
    }
  }
}
