package dev.tacit.testkit.prepared;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tacit.planner.scan.PathOptions;
import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.plan.AccessPath;
import dev.tacit.protocol.plan.ReadLimit;
import dev.tacit.protocol.table.TableInfo;
import dev.tacit.sdk.QueryResult;
import dev.tacit.sdk.change.ListedCube;
import dev.tacit.testkit.Answers;
import dev.tacit.testkit.InterpretedStore;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Which queries a cube serves, what each layout holds, and what is refused. */
class CubeServingTest {
  private static final String JOINED =
      "SELECT kind, city, COUNT(*), SUM(amount) FROM sales JOIN shops ON shop = shops.id";

  @TempDir Path directory;

  @AutoClose private CubeFixture cubes;

  @BeforeEach
  void open() {
    cubes = new CubeFixture(new InterpretedStore(), directory);
  }

  @ParameterizedTest
  @ValueSource(strings = {"dense", "sparse"})
  void aCubeServesOtherConstantsFewerConditionsAndCoarserGroups(String layout) throws SQLException {
    cubes.sales(90);
    cubes.store.cubeKinds = Set.of(layout);
    cubes.prepare(JOINED + " WHERE sold >= DATE '2000-01-01' AND shop <> 77 GROUP BY 1, 2");
    assertThat(cubes.store.cubes())
        .singleElement()
        .extracting(ListedCube::layout)
        .isEqualTo(layout);
    for (String sql :
        List.of(
            JOINED + " WHERE sold >= DATE '2024-01-29' AND shop <> 3 GROUP BY 1, 2 ORDER BY 1, 2",
            JOINED
                + " WHERE sold IN (DATE '2024-01-29', NULL, DATE '2024-02-02') AND city LIKE '%a'"
                + " GROUP BY 1, 2 ORDER BY 1, 2",
            JOINED
                + " WHERE EXTRACT(MONTH FROM sold) = 2 AND shop > PUBLIC(1) GROUP BY 1, 2 ORDER BY"
                + " 1, 2",
            JOINED + " GROUP BY 1, 2 HAVING SUM(amount) > 500 ORDER BY 1, 2",
            "SELECT UPPER(city), AVG(amount) FROM shops s, sales WHERE s.id = shop AND (sold < DATE"
                + " '2024-01-27' OR sold > DATE '2024-02-01') GROUP BY 1 ORDER BY 1",
            "SELECT COUNT(DISTINCT city), MAX(kind), SUM(2 * amount + 1) FROM shops JOIN sales ON"
                + " shops.id = shop WHERE shop = 4",
            "SELECT COUNT(*), SUM(amount) FROM shops JOIN sales ON shops.id = shop WHERE shop ="
                + " 2")) {
      cubes.checkOnCubes(sql);
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT city, COUNT(*) FROM sales WHERE shop > 1 AND amount > 5 GROUP BY 1",
        "SELECT city, SUM(id) FROM sales WHERE shop > 1 GROUP BY 1",
        "SELECT sold, COUNT(*) FROM sales WHERE shop > 1 AND amount > PUBLIC(0) GROUP BY 1",
        "SELECT city, COUNT(*) FROM sales WHERE shop > 1 GROUP BY 1",
        "SELECT city, COUNT(*) FROM sales WHERE shop > 1 AND amount > PUBLIC(1) GROUP BY 1",
        "SELECT city, COUNT(*) FROM sales, shops WHERE shop > 1 AND amount > PUBLIC(0) GROUP BY 1"
      })
  void aQueryThatNeedsMoreIsRefusedUntilItIsPrepared(String query) throws SQLException {
    cubes.sales(40);
    cubes.prepare(
        "SELECT city, COUNT(*) FROM sales WHERE shop > 1 AND amount > PUBLIC(0) GROUP BY 1");
    String sql = query + " ORDER BY 1";
    cubes.store.paths = new PathOptions(null, false, ReadLimit.NOTHING, Set.of(AccessPath.CUBE));
    assertThatThrownBy(() -> cubes.store.query(sql)).hasMessageContaining("`tacit prepare");
    cubes.prepare(sql);
    cubes.checkOnCubes(sql);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "a = # AND b = # AND c < #",
        "(a = # AND b = # AND c > #) OR (a = # AND b = # AND c <> #) OR (b = # AND a = #)",
        "a = # AND b IN (#, #, #) AND c * # + a > #"
      })
  void aSlicedCubeGivesEachMatchingCellOnce(String form) throws SQLException {
    cubes.table(
        "t",
        "a BIGINT; b BIGINT; c BIGINT; x DECIMAL(30,2)",
        "SELECT NULLIF(i % 13, 3), i // 13 % 14, NULLIF(i * i % 5, 1), NULLIF(i % 9 - 4, 0) *"
            + " 10000000000000000000000.25 FROM range(700) r(i)");
    Random random = new Random(Long.getLong("tacit.seed", 1));
    Supplier<String> draw =
        () ->
            "SELECT c, COUNT(*), SUM(x), MIN(b) FROM t WHERE "
                + Pattern.compile("#")
                    .matcher(form)
                    .replaceAll(
                        any ->
                            random.nextInt(14) == 0
                                ? "NULL"
                                : "" + (random.nextInt(4) - (random.nextInt(9) == 0 ? 9 : 0)))
                + " GROUP BY c ORDER BY c";
    cubes.store.cubeKinds = Set.of("sliced");
    cubes.prepare(draw.get());
    Set<List<String>> requests = new HashSet<>();
    int found = 0;
    for (int i = 0; i < 12; i++) {
      String sql = draw.get();
      cubes.checkOnCubes(sql);
      requests.add(cubes.requests(() -> cubes.store.query(sql)));
      found += cubes.reference.query(sql).size();
    }
    assertThat(requests).hasSize(1);
    assertThat(found).isPositive();
  }

  /** Every cell is at one end of its width, so each limb's slots are as full as they can be. */
  @ParameterizedTest
  @CsvSource({
    "dense, 9223372036854775807",
    "dense, -9223372036854775807",
    "sparse, 9223372036854775807",
    "sparse, -1"
  })
  void theLargestSumsDoNotWrap(String layout, long value) throws SQLException {
    cubes.table("t", "a BIGINT; x BIGINT", "SELECT i, " + value + " FROM range(3000) r(i)");
    cubes.store.cubeKinds = Set.of(layout);
    cubes.prepare("SELECT SUM(x) FROM t WHERE a >= 5");
    cubes.checkOnCubes("SELECT SUM(x) FROM t WHERE a >= 0");
  }

  @Test
  void anAggregateFailsJustOnRowsThatMatch() throws SQLException {
    cubes.table("t", "a BIGINT; d BIGINT", "SELECT i, i % 5 FROM range(20) r(i)");
    cubes.prepare("SELECT SUM(a / d), SUM(a) FROM t WHERE d > 9");
    cubes.checkOnCubes("SELECT SUM(a / d), SUM(a) FROM t WHERE d > 0");
    cubes.checkOnCubes("SELECT SUM(a) FROM t WHERE d >= 0");
    assertThatThrownBy(() -> cubes.store.query("SELECT SUM(a / d) FROM t WHERE d >= 0"))
        .hasFieldOrPropertyWithValue("code", ErrorCode.ARITHMETIC);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {
        "NUMERIC | 1.5, 20, -0.125 | SUM(v), AVG(v)",
        "DOUBLE PRECISION | 0.1, 1e20, -2.5e-7 | SUM(v), MEDIAN(v)",
        "REAL | 0.1, 3, -2.5 | MAX(v)",
        "TIMESTAMPTZ | '2024-03-31 00:30:00.5+00', '1969-01-01 12:00+05', '2024-03-31 23:00+00' |"
            + " MAX(CAST(v AS DATE))",
        "UUID | '00000000-0000-0000-0000-000000000002', 'ffffffff-0000-0000-0000-000000000002',"
            + " '00000000-0000-0000-0000-000000000001' | COUNT(v)",
        "INTERVAL | '1 day', '25 hours', '-1 month' | SUM(v)",
        "CHAR(3) | 'a', 'b ', 'abc' | MAX(v)",
        "TIME | '10:00', '00:00:01', '23:59' | MAX(v)"
      })
  void eachTypeGivesWhatAReadGives(String type, String values, String aggregates) {
    InterpretedStore store = cubes.store;
    List<String> items = List.of(values.split(", "));
    store.change("CREATE TABLE t (k INT ROLES (), v " + type + " ROLES ())");
    store.change(
        IntStream.range(0, 12)
            .mapToObj(i -> "(" + i % 4 + ", " + (i == 5 ? "NULL" : items.get(i % 3)) + ")")
            .collect(Collectors.joining(", ", "INSERT INTO t VALUES ", "")));
    for (String sql :
        List.of(
            "SELECT k, " + aggregates + " FROM t WHERE k <> 2 GROUP BY k ORDER BY k",
            "SELECT v, COUNT(*) FROM t WHERE k > 0 GROUP BY v ORDER BY v",
            "SELECT COUNT(*) FROM t WHERE v > " + items.get(0))) {
      store.paths = PathOptions.READ_ONLY;
      List<List<Object>> read = Answers.rows(store.query(sql));
      store.paths = PathOptions.DEFAULT.withMaxRead(ReadLimit.NOTHING);
      cubes.prepare(sql);
      QueryResult answer = store.query(sql);
      assertThat(answer.stats().paths()).as(sql).containsOnly("cube");
      assertThat(Answers.rows(answer))
          .as(sql)
          .usingRecursiveComparison()
          .withComparatorForType(BigDecimal::compareTo, BigDecimal.class)
          .isEqualTo(read);
    }
  }

  @Test
  void severalQueriesShareOneReadAndTheirCubes() throws SQLException {
    cubes.sales(40);
    String[] queries = {
      "SELECT city, SUM(amount) FROM sales WHERE shop > 1 GROUP BY 1",
      "SELECT SUM(amount) FROM sales",
      "SELECT shop, MAX(amount) FROM sales GROUP BY 1",
      "SELECT * FROM sales WHERE id = 1"
    };
    assertThat(cubes.requests(() -> cubes.prepare(queries)))
        .filteredOn(request -> request.contains(" pages of ") || request.startsWith("commit"))
        .hasSize(5)
        .doesNotHaveDuplicates();
    assertThat(cubes.store.cubes()).hasSize(2);
    assertThat(cubes.requests(() -> cubes.prepare(queries)))
        .allMatch(request -> request.startsWith("read"));
    assertThat(cubes.store.session(cubes.store.vault).tables())
        .extracting(TableInfo::name)
        .containsExactly("sales", "shops");
  }

  @Test
  void aStepWithoutACubeTakesItsOtherPathsBesideThoseWithOne() throws SQLException {
    cubes.sales(40);
    cubes.store.paths = PathOptions.DEFAULT;
    String sql =
        "SELECT id, kind FROM shops WHERE id < (SELECT COUNT(*) FROM sales WHERE shop > 4) ORDER BY"
            + " 1";
    cubes.prepare(sql);
    assertThat(cubes.check(sql)).hasSize(2).containsOnlyOnce("cube");
  }

  @Test
  void tablesOfOneSizeClassGiveCubesOfOneSize() throws SQLException {
    Set<List<String>> uploads = new HashSet<>();
    for (String rows : List.of("i % 9, i % 2, 1", "i * i % 19 * 1000, i // 30, -2")) {
      cubes.table("t", "a BIGINT; k BIGINT; x BIGINT", "SELECT " + rows + " FROM range(40) r(i)");
      cubes.store.cubeKinds = Set.of("dense");
      uploads.add(
          cubes
              .requests(() -> cubes.prepare("SELECT k, SUM(x) FROM t WHERE a > 1 GROUP BY k"))
              .stream()
              .filter(request -> request.startsWith("put"))
              .toList());
      cubes.store.change("DROP TABLE t");
      cubes.reference.execute("DROP TABLE t");
    }
    assertThat(uploads).hasSize(1).doesNotContain(List.of());
  }
}
