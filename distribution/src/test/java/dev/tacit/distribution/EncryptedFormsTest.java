package dev.tacit.distribution;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tacit.protocol.plan.Limits;
import dev.tacit.protocol.table.LoadMode;
import dev.tacit.sdk.QueryResult;
import dev.tacit.sdk.file.FileOptions;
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

  private record Tables(
      RandomTable f, RandomTable d, InterpretedStore store, PlainDatabase reference) {}

  @BeforeAll
  static void load() throws Exception {
    Random random = new Random(Long.getLong("tacit.seed", 1));
    FileOptions typed = new FileOptions(List.of(), RandomTable.types(), List.of(), null, List.of());
    for (Map.Entry<Integer, String> sizeAndPublic :
        List.of(Map.entry(0, ""), Map.entry(40, ""), Map.entry(9, "d"), Map.entry(9, "f"))) {
      Tables tables =
          new Tables(
              new RandomTable("f", sizeAndPublic.getKey(), random),
              new RandomTable("d", 2 + random.nextInt(10), random),
              new InterpretedStore(),
              new PlainDatabase());
      tables.store.publicSide = new InterpretedService(directory);
      // With this optimizer, DuckDB 2.0.0 gets some sums over outer joins wrong.
      tables.reference.execute("SET disabled_optimizers = 'statistics_propagation'");
      for (RandomTable table : List.of(tables.f, tables.d)) {
        table.copyTo(tables.reference);
        if (table.name.equals(sizeAndPublic.getValue())) {
          tables.store.publicSide.load(table.name, table.write(directory), typed);
        } else {
          tables.store.load(table.name, table.write(directory), typed, LoadMode.CREATE, Map.of());
        }
      }
      // So that a query which groups by a wide column runs too.
      tables.store.maxRows = Limits.DEFAULT_ROWS;
      TABLES.add(tables);
    }
  }

  @AfterAll
  static void close() throws SQLException {
    for (Tables tables : TABLES) {
      tables.store.publicSide.close();
      tables.reference.close();
    }
  }

  @ParameterizedTest
  @MethodSource("dev.tacit.distribution.RandomForm#all")
  void answersAreExactAndConstantsChangeNoRequest(String form) throws SQLException {
    Random seeds = new Random(Long.getLong("tacit.seed", 1) * 37 + form.hashCode());
    for (Tables tables : TABLES) {
      long shape = seeds.nextLong();
      Set<List<String>> twins = new HashSet<>();
      for (int twin = 0; twin < 2; twin++) {
        String sql =
            new RandomForm(shape, seeds.nextLong(), tables.f, tables.d).sql(form, tables.reference);
        List<String> requests = new ArrayList<>();
        tables.store.onRequest = requests::add;
        List<List<Object>> expected = tables.reference.query(RandomForm.forReference(sql));
        QueryResult answer;
        try {
          answer = tables.store.query(sql);
        } catch (RuntimeException e) {
          throw new AssertionError(e + "\n" + sql, e);
        }
        assertThat(PlainDatabase.matches(expected, answer))
            .as("%s%nexpected %s%nactual %s", sql, expected, LiveService.rows(answer))
            .isTrue();
        twins.add(requests);
      }
      assertThat(twins).hasSize(1);
    }
  }
}
