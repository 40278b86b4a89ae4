package dev.tacit.testkit.prepared;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.Iterables;
import dev.tacit.planner.scan.PathOptions;
import dev.tacit.protocol.circuit.Ring;
import dev.tacit.protocol.encrypted.ScanRequest;
import dev.tacit.protocol.encrypted.TableRings;
import dev.tacit.sdk.change.ListedCube;
import dev.tacit.sdk.log.LogBound;
import dev.tacit.sdk.model.Pmml;
import dev.tacit.testkit.Answers;
import dev.tacit.testkit.InterpretedStore;
import dev.tacit.testkit.RandomTree;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** HAVING and trees over a cube's aggregates, decided on the server. */
class CubeGateTest {
  private static final long SEED = Long.getLong("tacit.seed", 1);

  @TempDir Path directory;

  private final InterpretedStore store =
      new InterpretedStore(Ring.of("insecure-word-n10", 10, 47, TableRings.WORD_DEPTH + 1, 48, 1));

  @AutoClose private CubeFixture cubes;

  @BeforeEach
  void load() throws SQLException {
    cubes = new CubeFixture(store, directory);
    cubes.table(
        "t",
        "id BIGINT PRIMARY KEY; k BIGINT; w BIGINT; x BIGINT; p DECIMAL(2,1)",
        "SELECT i, NULLIF(i * i % 23, 4), i % 7, CASE WHEN i * i % 23 > 2 THEN i % 9 - 4 END, i % 5"
            + " * 0.1 FROM range(200) r(i)");
    store.paths = store.paths.withGate(true);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT k FROM t GROUP BY k HAVING COUNT(*) > @ ORDER BY k",
        "SELECT k, COUNT(*), SUM(x), AVG(p) FROM t WHERE w <> @ AND k < @ GROUP BY k HAVING"
            + " COUNT(*) >= @ ORDER BY k",
        "SELECT k FROM t WHERE id > @ GROUP BY k HAVING SUM(x) < @ OR SUM(x) IS NULL ORDER BY k",
        "SELECT k, CASE WHEN SUM(p) > @ THEN 'big' ELSE 'small' END FROM t GROUP BY k HAVING"
            + " COUNT(x) <> @ ORDER BY k",
        "SELECT COUNT(*), SUM(w) FROM t WHERE id < @ HAVING COUNT(*) < @"
      })
  void theServerDecidesInOneRoundWhateverTheThresholds(String form) throws SQLException {
    Random random = new Random(SEED);
    Supplier<String> draw =
        () -> Pattern.compile("@").matcher(form).replaceAll(any -> "" + (random.nextInt(24) - 3));
    cubes.prepare(draw.get());
    assertThat(store.cubes()).singleElement().extracting(ListedCube::layout).isEqualTo("gated");
    Set<ScanRequest> scans = new HashSet<>();
    Set<List<?>> answers = new HashSet<>();
    for (int i = 0; i < 6; i++) {
      String sql = draw.get();
      answers.add(Answers.check(cubes.reference, sql, store.query(sql)));
      scans.add(Iterables.getOnlyElement(store.scans));
    }
    assertThat(scans).hasSize(1);
    assertThat(answers).hasSizeGreaterThan(1);
  }

  @Test
  void aTreeOfDepthFiveTakesOneRoundAndReturnsOnlyLabels() throws Exception {
    RandomTree tree =
        new RandomTree(
            List.of(new RandomTree.Feature("n", "COUNT(*)", false, r -> 4 + r.nextInt(14))),
            List.of("a", "b", "c"),
            5,
            "none",
            new Random(SEED),
            new Random(SEED));
    store.models.put("m", Pmml.read(tree.write(directory)));
    String form = "SELECT k, @ FROM t WHERE w > 1 GROUP BY k ORDER BY k";
    String sql = form.replace("@", "PREDICT(m, COUNT(*))");
    cubes.prepare(sql);
    List<long[]> replies = new ArrayList<>();
    store.onDecrypt = slots -> replies.add(slots.clone());
    Answers.check(cubes.reference, form.replace("@", tree.sql), store.query(sql));
    assertThat(store.scans).hasSize(1);
    // A group without a match has 0, and the others the number of one of three labels.
    assertThat(replies)
        .isNotEmpty()
        .allSatisfy(
            slots -> assertThat(LongStream.of(slots).max().orElseThrow()).isLessThanOrEqualTo(3));
  }

  @Test
  void byCostTheClientDecidesAndTheSettingNeedsAGate() throws SQLException {
    String sql = "SELECT k FROM t WHERE w > 1 GROUP BY k HAVING COUNT(*) > 12 ORDER BY k";
    PathOptions forced = store.paths;
    store.paths = forced.withGate(false);
    cubes.prepare(sql);
    assertThat(store.cubes()).extracting(ListedCube::layout).containsExactly("dense");
    store.paths = forced;
    assertThatThrownBy(() -> store.query(sql)).hasMessageContaining("tacit prepare --gate");
    cubes.prepare(sql);
    for (boolean gate : List.of(true, false)) {
      store.paths = forced.withGate(gate);
      cubes.checkOnCubes(sql);
      assertThat(store.explain(sql).steps().get(0).rounds().get(0).strategy())
          .startsWith(gate ? "gated" : "dense");
    }
  }

  @Test
  void aGateIsBuiltAgainBeforeItMeetsALog() throws SQLException {
    String sql = "SELECT k FROM t GROUP BY k HAVING COUNT(*) < 2 ORDER BY k";
    store.vault = store.newClient(LogBound.DEFAULT);
    cubes.prepare(sql);
    cubes.change("INSERT INTO t VALUES (900, 99, 1, 1, 0.1)");
    cubes.checkOnCubes(sql);
    assertThat(store.cubes()).extracting(ListedCube::layout).containsExactly("gated");
  }

  @Test
  void anAggregatePastThePolynomialsRangeGetsNoGate() {
    assertThat(store.prepare("SELECT k FROM t GROUP BY k HAVING SUM(id * id) > 5"))
        .singleElement()
        .asString()
        .contains("No gate fits", "32,768");
  }
}
