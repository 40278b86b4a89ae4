package dev.tacit.testkit.model;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tacit.files.FileOptions;
import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.table.LoadMode;
import dev.tacit.reference.PlainDatabase;
import dev.tacit.sdk.QueryResult;
import dev.tacit.sdk.model.Pmml;
import dev.tacit.testkit.Answers;
import dev.tacit.testkit.InterpretedService;
import dev.tacit.testkit.InterpretedStore;
import dev.tacit.testkit.RandomTree;
import dev.tacit.testkit.RandomTree.Feature;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** PREDICT on public and encrypted tables, interpreted, against the tree as a CASE in DuckDB. */
class TreeTest {
  private static final long SEED = Long.getLong("tacit.seed", 1);
  private static final List<String> CLASSES = List.of("low", "mid", "high");
  private static final List<Feature> FEATURES =
      List.of(
          new Feature("a", "a", false, r -> r.nextInt(30) - 6),
          new Feature("p", "p", false, r -> BigDecimal.valueOf(r.nextInt(5000), 3)),
          new Feature("s", "s", true, r -> "v " + r.nextInt(5)));

  private static final List<String> ON_CLASSES =
      List.of(
          "SELECT id, @ FROM # ORDER BY id",
          "SELECT id, @ AS label FROM # WHERE id > 4 ORDER BY label DESC NULLS LAST, id LIMIT 7",
          "SELECT id FROM # WHERE @ = 'high' ORDER BY id",
          "SELECT COUNT(*), SUM(id) FROM # WHERE @ <> 'low' AND id < 30",
          "SELECT COUNT(*) FROM # WHERE NOT (@ IN ('low', 'none') OR id = 3)",
          "SELECT COUNT(*) FROM # WHERE @ IS NULL",
          "SELECT COUNT(@), COUNT(*) FILTER (WHERE @ = truth) FROM #",
          "SELECT @, COUNT(*), SUM(id) FROM # GROUP BY 1 ORDER BY 1",
          "SELECT DISTINCT @ FROM # WHERE id < 9 ORDER BY 1",
          "SELECT truth, @ = truth, COUNT(*) FROM # GROUP BY 1, 2 ORDER BY 1, 2");

  private static final List<String> ON_NUMBERS =
      List.of(
          "SELECT SUM(@), AVG(@), MAX(@) FROM #",
          "SELECT COUNT(*) FROM # WHERE @ * 2 > 3",
          "SELECT id, @ + id FROM # WHERE id < 9 ORDER BY id");

  @TempDir Path directory;
  private final InterpretedStore store = new InterpretedStore();
  private final List<String> requests = new ArrayList<>();
  private PlainDatabase reference;

  @BeforeEach
  void open() throws SQLException {
    reference = new PlainDatabase();
    store.publicSide = new InterpretedService(directory);
    store.onRequest = requests::add;
    String rows =
        "SELECT i AS id, NULLIF(i * 7 % 23, 5) - 3 AS a, (i * 13 % 47 * 0.1)::DECIMAL(3,1) AS p,"
            + " NULLIF('v ' || i % 5, 'v 4') AS s, ['low', 'mid', 'high'][1 + i % 3] AS truth FROM"
            + " range(40) r(i)";
    store.publicSide.load(
        "open", Answers.table(reference, directory, "open", rows), FileOptions.DEFAULT);
    store.load(
        "closed",
        Answers.table(reference, directory, "closed", rows),
        FileOptions.DEFAULT,
        LoadMode.CREATE,
        Map.of());
  }

  @AfterEach
  void close() throws SQLException {
    store.publicSide.close();
    reference.close();
  }

  static Stream<Arguments> trees() {
    return Stream.of("open", "closed")
        .flatMap(
            table -> RandomTree.STRATEGIES.stream().map(strategy -> Arguments.of(table, strategy)));
  }

  /** Each tree has a twin of its shape, for which the service must see the same. */
  @ParameterizedTest
  @MethodSource("trees")
  void treesAgreeWithAPlainDatabaseAndKeepTheirSecrets(String table, String strategy)
      throws Exception {
    for (List<String> labels : List.of(CLASSES, List.of("0.5", "2", "-1.25", "7"))) {
      List<List<String>> seen = new ArrayList<>();
      for (int twin = 0; twin < 2; twin++) {
        RandomTree tree =
            use(
                new RandomTree(
                    FEATURES,
                    labels,
                    table.equals("closed") && labels.equals(CLASSES) ? 4 : 2,
                    strategy,
                    new Random(SEED + strategy.length()),
                    new Random(SEED + twin)));
        requests.clear();
        for (String form : labels.equals(CLASSES) ? ON_CLASSES : ON_NUMBERS) {
          check(form.replace("#", table), tree);
        }
        seen.add(List.copyOf(requests));
      }
      assertThat(seen.get(0)).isNotEmpty().isEqualTo(seen.get(1));
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"open", "closed"})
  void aTreeOfDepthFiveLabelsEveryRow(String table) throws Exception {
    RandomTree tree =
        use(
            new RandomTree(
                FEATURES, CLASSES, 5, "nullPrediction", new Random(SEED), new Random(SEED)));
    check("SELECT id FROM " + table + " WHERE @ = 'mid' ORDER BY id", tree);
    check("SELECT @, COUNT(*), SUM(id) FROM " + table + " GROUP BY 1 ORDER BY 1", tree);
  }

  @Test
  void theColumnsThatATreeReadsStayOnTheService() throws Exception {
    RandomTree tree =
        use(new RandomTree(FEATURES, CLASSES, 3, "none", new Random(SEED), new Random(SEED)));
    check("SELECT id, @ FROM open ORDER BY id", tree);
    assertThat(store.publicSide.templates)
        .isNotEmpty()
        .allMatch(sql -> sql.startsWith("SELECT t1.\"id\" FROM"));
    store.publicSide.templates.clear();
    check("SELECT @, COUNT(*) FROM open GROUP BY 1 ORDER BY 1", tree);
    assertThat(store.publicSide.templates)
        .isNotEmpty()
        .allMatch(sql -> sql.startsWith("SELECT COUNT(*) FROM") && !sql.contains("GROUP"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"open", "closed"})
  void inputsMayBeAnyExpression(String table) throws Exception {
    List<Feature> computed =
        List.of(
            new Feature("x", "COALESCE(a, 0)", false, FEATURES.get(0).draw()),
            new Feature("z", "(p * 2)", false, FEATURES.get(1).draw()));
    RandomTree tree =
        use(new RandomTree(computed, CLASSES, 3, "none", new Random(SEED), new Random(SEED)));
    String form = "SELECT @, COUNT(*) FROM " + table + " GROUP BY 1 ORDER BY 1";
    Answers.check(
        reference,
        form.replace("@", tree.sql),
        store.query(form.replace("@", "PREDICT(m, COALESCE(a, 0), p * 2)")));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      value = {
        "SELECT PREDICT(m) FROM (SELECT a, p FROM open) t | UNKNOWN_COLUMN | s",
        "SELECT PREDICT(m, a) FROM closed | INVALID_QUERY | takes a, p, s",
        "SELECT PREDICT('m', a, p, s) FROM open | INVALID_QUERY | name first",
        "SELECT PREDICT(m, s, s, s) FROM open | INVALID_QUERY | input a is of type DECIMAL",
      })
  void aCallThatDoesNotSuitItsModelIsRefusedBeforeAnyRequest(
      String sql, ErrorCode code, String cause) throws Exception {
    use(new RandomTree(FEATURES, CLASSES, 3, "none", new Random(1), new Random(1)));
    requests.clear();
    assertThatThrownBy(() -> store.query(sql))
        .hasMessageContaining(cause)
        .extracting("code")
        .isEqualTo(code);
    assertThat(requests).isEmpty();
  }

  private RandomTree use(RandomTree tree) throws IOException {
    store.models.put("m", Pmml.read(tree.write(directory)));
    return tree;
  }

  private void check(String form, RandomTree tree) throws SQLException {
    QueryResult answer;
    try {
      answer = store.query(form.replace("@", "PREDICT(m)"));
    } catch (RuntimeException e) {
      throw new AssertionError(form, e);
    }
    Answers.check(reference, form.replace("@", tree.sql), answer);
  }
}
