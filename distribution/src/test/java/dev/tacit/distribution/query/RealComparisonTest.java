package dev.tacit.distribution.query;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.tacit.distribution.Datasets;
import dev.tacit.distribution.harness.LiveService;
import dev.tacit.distribution.harness.Loads;
import dev.tacit.distribution.harness.WireRecorder;
import dev.tacit.protocol.table.LoadMode;
import dev.tacit.protocol.table.TableLayout;
import dev.tacit.reference.PlainDatabase;
import dev.tacit.sdk.Explanation;
import dev.tacit.sdk.LoadOptions;
import dev.tacit.sdk.Models;
import dev.tacit.sdk.TacitClient;
import dev.tacit.testkit.Answers;
import dev.tacit.testkit.RandomTree;
import dev.tacit.testkit.RandomTree.Feature;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;

/** Gates, trees and the word layout over HTTP at 128-bit security, against DuckDB. */
class RealComparisonTest {
  private static final Path REAL =
      Path.of(System.getProperty("tacit.root")).resolveSibling("shared/real");
  private static final List<String> CLASSES = List.of("low", "mid", "high");

  @TempDir static Path directory;
  @AutoClose private static LiveService live;
  @AutoClose private static PlainDatabase reference;

  @BeforeAll
  static void start() throws IOException {
    live = LiveService.withoutReads(directory);
    reference = Answers.reference();
  }

  @Test
  void aGateSendsTheSameForAnyThresholds() throws Exception {
    live.client.loadPublic(
        "g",
        Answers.table(
            reference, directory, "g", "SELECT i * i % 19 AS k, i % 4 AS w FROM range(60) r(i)"));
    try (WireRecorder wire = new WireRecorder(live.service.uri());
        TacitClient client = live.connect(wire.uri()).withGate(true)) {
      String form =
          "SELECT k, SUM(w) FROM g WHERE w <> %d GROUP BY k HAVING COUNT(*) > %d ORDER BY k";
      assertThat(live.client.explain(form.formatted(0, 0)).steps().get(0).rounds())
          .as("by cost")
          .extracting(Explanation.Round::strategy)
          .containsExactly("dense");
      assertThat(client.prepare(form.formatted(0, 0)).steps().get(0).rounds())
          .extracting(Explanation.Round::strategy)
          .containsExactly("gate");
      wire.drain();
      assertThat(check(client, form.formatted(1, 4))).hasSizeBetween(1, 9);
      List<String> first = wire.drain().stream().map(WireRecorder.Exchange::shape).toList();
      assertThat(check(client, form.formatted(-5, 99_999))).isEmpty();
      assertThat(wire.drain()).extracting(WireRecorder.Exchange::shape).isEqualTo(first);
      assertThat(check(client, "SELECT k, SUM(w) FROM g GROUP BY k HAVING COUNT(*) > 5 ORDER BY k"))
          .isNotEmpty();
    }
  }

  @Test
  void aTreeRunsOnBothKindsOfTable() throws Exception {
    Path file =
        Answers.table(
            reference,
            directory,
            "few",
            "SELECT i % 7 AS a, NULLIF(i % 5, 2) AS b FROM range(50) r(i)");
    RandomTree tree =
        use(
            List.of(
                new Feature("a", "a", false, r -> r.nextInt(7)),
                new Feature("b", "b", false, r -> r.nextInt(5))),
            2);
    live.client.loadPublic("few", file);
    check("SELECT @, COUNT(*) FROM few GROUP BY 1 ORDER BY 1", "PREDICT(m)", tree);
    live.client.loadEncrypted("few", file, Loads.roles("a,b", "").mode(LoadMode.REPLACE).depth(1));
    String refusal =
        catchThrowable(() -> live.client.query("SELECT PREDICT(m), COUNT(*) FROM few GROUP BY 1"))
            .getMessage();
    assertThat(refusal).contains("Run: ALTER TABLE", "SET (depth = ");
    live.client.execute(refusal.substring(refusal.indexOf("ALTER")));
    check("SELECT @, COUNT(*) FROM few GROUP BY 1 ORDER BY 1", "PREDICT(m)", tree);
  }

  @Test
  void narrowWordsCompareAndChangeTheirLayout() throws Exception {
    Path file =
        Answers.table(
            reference, directory, "narrow", "SELECT i % 5 AS a, i * 3 AS x FROM range(70) r(i)");
    live.client.loadEncrypted("narrow", file, LoadOptions.DEFAULT.layout(TableLayout.WORD));
    check(live.client, "SELECT COUNT(*), SUM(x) FROM narrow WHERE a > 2");
    live.client.execute("ALTER TABLE narrow SET (layout = digits)");
    check(live.client, "SELECT MAX(x) FROM narrow WHERE a > 2");
  }

  @Test
  @EnabledIfSystemProperty(named = "tacit.slow", matches = "true")
  void wordsCompareAtTheirBordersAndAsComputedValues() throws Exception {
    String columns = " (x BIGINT%s, a BIGINT%s, b BIGINT%s, k BOOLEAN)";
    live.client.execute(
        "CREATE TABLE w"
            + columns.formatted(" RANGE 0 TO 32767", " RANGE 0 TO 127", " RANGE 0 TO 255")
            + " WITH (layout = word)");
    reference.execute("CREATE TABLE w" + columns.formatted("", "", ""));
    String rows =
        "INSERT INTO w VALUES (0, 0, 0, true), (1, 127, 255, false), (32766, 127, 254, true),"
            + " (32767, 1, 255, true), (NULL, 5, NULL, NULL)";
    live.client.execute(rows);
    reference.execute(rows);
    for (String condition :
        List.of(
            "x >= 32767",
            "x BETWEEN 0 AND 32766",
            "x = 32767",
            "x IN (0, 32766, 65537)",
            "a + b > 381",
            "a * b <= 32384")) {
      check(
          live.client,
          "SELECT k, COUNT(*), SUM(b) FROM w WHERE " + condition + " GROUP BY k ORDER BY k");
    }
    check(live.client, "SELECT x FROM w WHERE a < b ORDER BY x");
  }

  @Test
  @EnabledIfSystemProperty(named = "tacit.slow", matches = "true")
  void aTreeOfDepthFiveLabelsEveryRealRow() throws Exception {
    assumeTrue(Files.isDirectory(REAL));
    new Datasets(REAL).load("readmissions", reference);
    Path file =
        Answers.table(
            reference,
            directory,
            "stays",
            "SELECT rowid AS id, State AS state, \"Number of Discharges\" AS discharges, \"Excess"
                + " Readmission Ratio\" AS ratio, \"Expected Readmission Rate\" AS rate FROM"
                + " readmissions");
    RandomTree tree =
        use(
            List.of(
                new Feature("discharges", "discharges", false, r -> r.nextInt(600)),
                new Feature(
                    "ratio",
                    "ratio",
                    false,
                    r -> BigDecimal.valueOf(90_000 + r.nextInt(20_000), 5)),
                new Feature(
                    "rate", "rate", false, r -> BigDecimal.valueOf(400 + r.nextInt(1700), 2))),
            5);
    live.client.setMaxRows(20_000);
    live.client.loadPublic("stays", file);
    assertThat(check("SELECT id, @ FROM stays ORDER BY id", "PREDICT(m)", tree)).hasSize(18_330);

    RandomTree onCounts =
        use(
            List.of(
                new Feature("n", "COUNT(*)", false, r -> r.nextInt(900)),
                new Feature("known", "COUNT(ratio)", false, r -> r.nextInt(500))),
            5);
    String form = "SELECT state, @ FROM stays WHERE id >= 100 GROUP BY state ORDER BY state";
    String call = "PREDICT(m, COUNT(*), COUNT(ratio))";
    assertThat(live.client.withGate(true).explain(form.replace("@", call)).steps())
        .flatMap(Explanation.Step::rounds)
        .extracting(Explanation.Round::strategy)
        .containsExactly("gate");
    check(form, call, onCounts);

    Models.open(live.home()).importPmml("m", tree.write(directory));
    live.client.loadEncrypted(
        "stays", file, Loads.everyRole(file, LoadOptions.DEFAULT).mode(LoadMode.REPLACE).depth(13));
    check("SELECT id, @ FROM stays ORDER BY id", "PREDICT(m)", tree);
    check("SELECT @, COUNT(*), SUM(id) FROM stays GROUP BY 1 ORDER BY 1", "PREDICT(m)", tree);
    for (String label : CLASSES) {
      assertThat(
              check(
                  "SELECT id FROM stays WHERE @ = '" + label + "' ORDER BY id", "PREDICT(m)", tree))
          .isNotEmpty();
    }
  }

  private static RandomTree use(List<Feature> features, int depth) throws IOException {
    RandomTree tree =
        new RandomTree(features, CLASSES, depth, "nullPrediction", new Random(1), new Random(2));
    Models.open(live.home()).importPmml("m", tree.write(directory));
    return tree;
  }

  private static List<List<Object>> check(String form, String call, RandomTree tree)
      throws SQLException {
    return Answers.check(
        reference,
        form.replace("@", tree.sql),
        live.client.withGate(true).query(form.replace("@", call)));
  }

  private static List<List<Object>> check(TacitClient client, String sql) throws SQLException {
    return Answers.check(reference, sql, client.query(sql));
  }
}
