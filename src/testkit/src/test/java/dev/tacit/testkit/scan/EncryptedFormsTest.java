package dev.tacit.testkit.scan;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tacit.protocol.plan.Limits;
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

  private record Tables(FormTables random, InterpretedStore store) {}

  @BeforeAll
  static void load() throws Exception {
    Random random = new Random(Long.getLong("tacit.seed", 1));
    for (Map.Entry<Integer, String> sizeAndPublic :
        List.of(Map.entry(0, ""), Map.entry(40, ""), Map.entry(9, "d"), Map.entry(9, "f"))) {
      InterpretedStore store = new InterpretedStore();
      store.publicSide = new InterpretedService(directory);
      // So that a query which groups by a wide column runs too.
      store.maxRows = Limits.DEFAULT_ROWS;
      FormTables tables =
          FormTables.of(
              new RandomTable("f", sizeAndPublic.getKey(), random),
              new RandomTable("d", 2 + random.nextInt(10), random),
              directory,
              (name, file) -> {
                if (name.equals(sizeAndPublic.getValue())) {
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
        twins.add(requests);
      }
      assertThat(twins).hasSize(1);
    }
  }
}
