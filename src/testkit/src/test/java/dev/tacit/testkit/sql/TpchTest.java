package dev.tacit.testkit.sql;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tacit.files.FileOptions;
import dev.tacit.planner.cube.PlannerOptions;
import dev.tacit.protocol.table.DataType.Kind;
import dev.tacit.reference.PlainDatabase;
import dev.tacit.reference.Ties;
import dev.tacit.reference.Tpch;
import dev.tacit.reference.TpchQueries;
import dev.tacit.sdk.LoadOptions;
import dev.tacit.sdk.LoadResult;
import dev.tacit.sdk.TacitClient;
import dev.tacit.testkit.Golden;
import dev.tacit.testkit.InterpretedService;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** TPC-H's data and queries, on DuckDB and through the interpreter. */
class TpchTest {
  private static final double SCALE = 0.01;

  @TempDir static Path directory;
  private static PlainDatabase plain;

  @BeforeAll
  static void load() throws IOException, SQLException {
    plain = new PlainDatabase();
    for (String table : Tpch.ALL_TABLES) {
      Tpch.load(table, Tpch.generate(table, SCALE, directory), plain);
    }
  }

  @AfterAll
  static void close() throws SQLException {
    plain.close();
  }

  @Test
  void tacitReadsTheRowsAndTextColumnsThatDuckDbDoes() throws SQLException {
    for (String table : Tpch.ALL_TABLES) {
      LoadResult read = TacitClient.inspect(directory.resolve(table + ".csv"), LoadOptions.DEFAULT);
      assertThat(plain.query("SELECT COUNT(*) FROM " + table))
          .containsExactly(List.of(read.rows()));
      assertThat(
              plain.query("DESCRIBE " + table).stream()
                  .filter(column -> "VARCHAR".equals(column.get(1)))
                  .map(column -> column.get(0)))
          .isEqualTo(
              read.columns().stream()
                  .filter(column -> column.type().kind() == Kind.TEXT)
                  .map(column -> column.name())
                  .toList());
    }
    assertThat(plain.query("SELECT c_address, c_phone FROM customer WHERE c_custkey = 1"))
        .containsExactly(List.of("IVhzIApeRb ot,c,E", "25-989-741-2988"));
  }

  @Test
  void everyQueryFindsRowsWithConstantsThatVary() throws SQLException {
    Random random = new Random(1);
    for (String name : TpchQueries.NAMES) {
      Set<String> texts = new HashSet<>();
      boolean found = false;
      for (int draw = 0; draw < 6; draw++) {
        String sql = TpchQueries.one(name, random, SCALE);
        texts.add(sql);
        found = found || plain.query(sql).stream().anyMatch(row -> row.get(0) != null);
      }
      assertThat(texts).as(name).hasSizeGreaterThan(1);
      // At this scale no order is as large as Q18 asks.
      assertThat(found).as(name).isEqualTo(!name.equals("Q18"));
    }
  }

  @Test
  void everyQueryIsExactWithItsConstantsHidden() throws SQLException, IOException {
    Golden golden = new Golden("tpch");
    try (InterpretedService service = new InterpretedService(directory)) {
      service.options = PlannerOptions.DEFAULT;
      service.seeded = true;
      Tpch.ALL_TABLES.forEach(
          table -> service.load(table, directory.resolve(table + ".csv"), FileOptions.DEFAULT));
      Random random = new Random(4);
      for (String name : TpchQueries.NAMES) {
        // Smaller orders count as large here, so that Q18 finds some.
        String sql = TpchQueries.one(name, random, SCALE).replaceFirst("\\) > 31(\\d)", ") > 27$1");
        assertThat(Ties.matches(plain, sql, service.query(sql))).as(sql).isTrue();
        assertThat(service.templates).as(name).noneMatch(template -> template.contains("'"));
        golden.add(name, service);
      }
    }
    golden.check();
  }

  @Test
  void constantsFollowTheScaleAndEachOther() throws SQLException {
    Map<String, String> queries = TpchQueries.all(new Random(2), 0.1);
    assertThat(queries.keySet()).containsExactlyElementsOf(TpchQueries.NAMES);
    assertThat(queries.get("Q11")).contains(" * 0.001\n");
    Random random = new Random(3);
    for (int draw = 0; draw < 20; draw++) {
      Matcher q8 =
          Pattern.compile("(?s)nation = ('.*?').*r_name = '(.*?)'")
              .matcher(TpchQueries.one("Q8", random, SCALE));
      assertThat(q8.find()).isTrue();
      assertThat(
              plain.query(
                  "SELECT r_name FROM region, nation WHERE r_regionkey = n_regionkey AND n_name = "
                      + q8.group(1)))
          .containsExactly(List.of(q8.group(2)));
    }
  }
}
