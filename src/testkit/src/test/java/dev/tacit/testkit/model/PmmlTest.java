package dev.tacit.testkit.model;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tacit.files.FileOptions;
import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.table.LoadMode;
import dev.tacit.sdk.Models;
import dev.tacit.sdk.model.ModelDirectory;
import dev.tacit.sdk.model.Pmml;
import dev.tacit.testkit.Answers;
import dev.tacit.testkit.InterpretedService;
import dev.tacit.testkit.InterpretedStore;
import dev.tacit.testkit.RandomTree;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What the importer carries over from PMML, what it refuses, and the models' commands. */
class PmmlTest {
  private static final String SECRET = "4711.25";
  private static final String SPLIT =
      "<Node score='no'><True/><Node score='yes'><SimplePredicate field='x' operator='lessOrEqual'"
          + " value='"
          + SECRET
          + "'/></Node></Node>";
  private static final String PLAIN = document(SPLIT);

  @TempDir Path directory;

  private static String document(String root) {
    return RandomTree.document(
        List.of(new RandomTree.Feature("x", "x", false, null)),
        "classification",
        "noTrueChildStrategy='returnLastPrediction'",
        root);
  }

  private static String child(String operator, String value) {
    return "<Node score='a'><SimplePredicate field='x' operator='%s' value='%s'/></Node>"
        .formatted(operator, value);
  }

  private static String full(int depth, boolean both) {
    String test = "<SimplePredicate field='x' operator='lessThan' value='" + depth + "'/>";
    return depth == 0
        ? ""
        : "<Node score='a'>"
            + test
            + full(depth - 1, both)
            + "</Node><Node score='b'><True/>"
            + (both ? full(depth - 1, true) : "")
            + "</Node>";
  }

  static Stream<Arguments> refused() {
    return Stream.of(
        Arguments.of("", "not well-formed"),
        Arguments.of(PLAIN.substring(0, PLAIN.indexOf(SECRET) + 9), "at line 1"),
        Arguments.of("<html/>", "not well-formed"),
        Arguments.of("<!DOCTYPE PMML [<!ENTITY e 'text'>]>" + PLAIN, "not well-formed"),
        Arguments.of(PLAIN.replace("classification", "clustering"), "neither a classification"),
        Arguments.of(PLAIN.replace("TreeModel", "MiningModel"), "not one TreeModel"),
        Arguments.of(PLAIN.replace("<TreeModel", "<TreeModel isScorable='false'"), "not scorable"),
        Arguments.of(
            PLAIN.replace("<TreeModel", "<TreeModel missingValueStrategy='weightedConfidence'"),
            "blends"),
        Arguments.of(
            PLAIN.replace("<TreeModel", "<TreeModel missingValueStrategy='defaultChild'"), "lacks"),
        Arguments.of(
            PLAIN.replace("<TreeModel", "<TreeModel missingValueStrategy='guess'"),
            "not well-formed"),
        Arguments.of(PLAIN.replace("field='x'", "field='z'"), "tests z"),
        Arguments.of(PLAIN.replace("lessOrEqual", "near"), "PMML"),
        Arguments.of(PLAIN.replace(SECRET, SECRET + "kg"), "not of its field's type"),
        Arguments.of(PLAIN.replace("<True/>", ""), "lacks"),
        Arguments.of(PLAIN.replaceAll(" score='\\w+'", ""), "no leaf has a score"),
        Arguments.of(
            PLAIN.replace(
                "<MiningField name='x'", "<MiningField name='x' missingValueReplacement='0'"),
            "replaces some values of x"),
        Arguments.of(
            PLAIN.replace("<MiningField name='x'", "<MiningField name='q'"), "lacks the field q"),
        Arguments.of(
            PLAIN.replace(
                "</MiningSchema>", "</MiningSchema><Targets><Target rescaleFactor='2'/></Targets>"),
            "Targets"),
        Arguments.of(
            PLAIN.replaceFirst(
                "<SimplePredicate[^>]*>",
                "<CompoundPredicate booleanOperator='or'>$0$0</CompoundPredicate>"),
            "compound"),
        Arguments.of(
            document(
                    "<Node><True/>"
                        + child("lessOrEqual", SECRET)
                        + child("greaterThan", "5000")
                        + "</Node>")
                .replace("returnLastPrediction", "returnNullPrediction"),
            "opposite tests of x whose values differ"),
        Arguments.of(ordinal("string", "", "lessThan", SECRET), "the field gives none"),
        Arguments.of(ordinal("string", "a b", "lessThan", SECRET), "not among the values"),
        Arguments.of(
            ordinal("string", "a b", "lessThan", "b").replace("ordinal", "categorical"),
            "the field gives none"),
        Arguments.of(derived("<NormDiscrete field='x' value='1'/>"), "computes the field d"),
        Arguments.of(derived("<FieldRef field='d'/>"), "tests d"),
        Arguments.of(document("<Node><True/>" + full(16, false) + "</Node>"), "over 15 tests"),
        Arguments.of(
            document("<Node><True/>".repeat(50_000) + "</Node>".repeat(50_000)),
            "model cannot be imported"),
        Arguments.of(document("<Node><True/>" + full(9, true) + "</Node>"), "over 256 leaves"));
  }

  private static String ordinal(String type, String values, String operator, String threshold) {
    return PLAIN
        .replace(SECRET, threshold)
        .replace("lessOrEqual", operator)
        .replace(
            "optype='continuous' dataType='double'/>",
            "optype='ordinal' dataType='%s'>%s</DataField>"
                .formatted(type, values.replaceAll("\\w+", "<Value value='$0'/>")));
  }

  @ParameterizedTest
  @CsvSource({"string, low medium high top", "integer, 30 10 20 5"})
  void anOrdinalFieldComparesInItsOwnOrderAndHidesItsThreshold(String type, String values)
      throws Exception {
    List<String> order = List.of(values.split(" "));
    Map<String, IntPredicate> operators =
        Map.of(
            "lessThan", sign -> sign < 0,
            "lessOrEqual", sign -> sign <= 0,
            "greaterThan", sign -> sign > 0,
            "greaterOrEqual", sign -> sign >= 0);
    InterpretedStore store = new InterpretedStore();
    List<String> requests = new ArrayList<>();
    store.onRequest = requests::add;
    try (InterpretedService service = new InterpretedService(directory)) {
      store.publicSide = service;
      String rows = "bit,x\n1,%s\n2,%s\n4,%s\n8,%s\n16,\n".formatted(order.toArray());
      service.load("open", rows);
      store.load("closed", file(rows), FileOptions.DEFAULT, LoadMode.CREATE, Map.of());
      for (String table : List.of("open", "closed")) {
        for (String operator : operators.keySet()) {
          Set<List<String>> seen = new HashSet<>();
          for (String threshold : order) {
            store.models.put("m", Pmml.read(file(ordinal(type, values, operator, threshold))));
            int expected =
                IntStream.range(0, order.size())
                    .filter(rank -> !operators.get(operator).test(rank - order.indexOf(threshold)))
                    .map(rank -> 1 << rank)
                    .sum();
            String sql = "SELECT SUM(bit) FROM " + table + " WHERE PREDICT(m) = 'no'";
            requests.clear();
            assertThat(Answers.rows(store.query(sql)))
                .as("%s %s %s", table, operator, threshold)
                .hasToString("[[" + (16 + expected) + "]]");
            seen.add(List.copyOf(requests));
          }
          assertThat(seen).singleElement().isNotEqualTo(List.of());
        }
      }
    }
  }

  private static String derived(String expression) {
    return PLAIN
        .replace("field='x'", "field='d'")
        .replace(
            "</MiningSchema>",
            "</MiningSchema><LocalTransformations><DerivedField name='d' optype='continuous'"
                + " dataType='double'>"
                + expression
                + "</DerivedField></LocalTransformations>");
  }

  @ParameterizedTest(name = "{index}: {1}")
  @MethodSource("refused")
  void aBadModelIsRefusedWithItsCauseAndTheOldOneStays(String pmml, String cause)
      throws IOException {
    Models models = Models.open(directory);
    Models.Info old = models.importPmml("m", file(PLAIN));
    Path bad = file(pmml);
    assertThatThrownBy(() -> models.importPmml("m", bad))
        .hasMessageContaining(cause)
        .hasMessageNotContaining(SECRET)
        .hasNoCause()
        .extracting("code")
        .isEqualTo(ErrorCode.BAD_FILE);
    assertThat(models.list()).containsExactly(old);
  }

  /**
   * As scikit-learn's exporter writes it: a float that is widened, and a threshold between floats.
   */
  @ParameterizedTest
  @ValueSource(
      strings = {"0.699999988079071", "0.7", "-0.1", "0.5", "16777216", "0", "1e39", "INF", "-INF"})
  void aFloatInputComparesAsItsRoundedValue(String threshold) throws Exception {
    try (InterpretedService service = new InterpretedService(directory)) {
      for (String operator : List.of("lessOrEqual", "lessThan")) {
        String pmml =
            derived("<FieldRef field='x'/>")
                .replaceFirst("dataType='double'", "dataType='float'")
                .replace(SECRET, threshold)
                .replace("lessOrEqual", operator);
        service.models.put("m", Pmml.read(file(pmml)));
        for (String value :
            List.of(
                "0.7",
                "0.70000001",
                "0.70000002",
                "0.6999999",
                "-0.1",
                "-0.09999999",
                "0.50000001",
                "0.49999999",
                "16777217",
                "16777215.5",
                "0")) {
          double rounded = Float.parseFloat(value);
          double bound = Double.parseDouble(threshold.replace("INF", "Infinity"));
          assertThat(Answers.rows(service.query("SELECT PREDICT(m, " + value + ")")))
              .as("%s %s %s", value, operator, threshold)
              .containsExactly(
                  List.of(
                      rounded < bound || (rounded == bound && operator.equals("lessOrEqual"))
                          ? "yes"
                          : "no"));
        }
      }
    }
  }

  /** As scikit-learn's exporter writes them: whole, and merged into chains that end either way. */
  @ParameterizedTest
  @CsvSource({
    "binarySplit, returnNullPrediction, 5, false, 1",
    "binarySplit, returnLastPrediction, 5, false, 1",
    "multiSplit, returnNullPrediction, 5, false, 1",
    "multiSplit, returnNullPrediction, 2, true, 2",
    "multiSplit, returnLastPrediction, 2, false, 2",
  })
  void aSplitTakesOneTest(String splits, String otherwise, String second, boolean closed, int tests)
      throws IOException {
    String root =
        "<Node score='b'><True/>"
            + child("greaterThan", "5")
            + child("lessOrEqual", second)
            + (closed ? "<Node score='b'><True/></Node>" : "")
            + "</Node>";
    String pmml =
        document(root)
            .replace("returnLastPrediction", otherwise)
            .replace("<TreeModel", "<TreeModel splitCharacteristic='" + splits + "'");
    assertThat(Pmml.read(file(pmml)).root().depth()).isEqualTo(tests);
  }

  @Test
  void childrenAreTriedInOrder() throws Exception {
    String root =
        """
        <Node score='last'><True/>
          <Node score='never'><False/></Node>
          <Node score='missing'><SimplePredicate field='x' operator='isMissing'/></Node>
          <Node score='small'><SimplePredicate field='x' operator='lessThan' value='1'/></Node>
          <Node><SimplePredicate field='x' operator='lessThan' value='5'/>
            <ScoreDistribution value='rare' recordCount='1'/><ScoreDistribution value='usual' recordCount='8'/></Node>
          <Node score='listed'><SimpleSetPredicate field='x' booleanOperator='isIn'><Array type='real'>2 7.0</Array></SimpleSetPredicate></Node>
        </Node>
        """;
    try (InterpretedService service = new InterpretedService(directory)) {
      service.models.put("m", Pmml.read(file(document(root))));
      assertThat(
              Answers.rows(service.query("SELECT PREDICT(m, NULL), PREDICT(m, ?)", (Object) null)))
          .hasToString("[[missing, missing]]");
      service.load("t", "id,x\n1,\n2,0\n3,2\n4,7\n5,8\n");
      assertThat(Answers.rows(service.query("SELECT PREDICT(m) FROM t ORDER BY id")))
          .hasToString("[[missing], [small], [usual], [listed], [last]]");
    }
  }

  @Test
  void modelsArePrivateFilesWithPlainNames() throws IOException {
    Models models = Models.open(directory);
    Path pmml = file(PLAIN);
    assertThat(models.importPmml("Risk", pmml))
        .isEqualTo(new Models.Info("risk", List.of("x"), 1, 2));
    assertThat(Files.getPosixFilePermissions(directory.resolve("models/risk.json")))
        .isEqualTo(PosixFilePermissions.fromString("rw-------"));
    assertThat(new ModelDirectory(directory).read("RISK").toString())
        .doesNotContain(SECRET, "label=");
    assertThatThrownBy(() -> models.importPmml("../risk", pmml))
        .hasMessageContaining("letters, digits and underscores");
    models.drop("risk");
    assertThat(models.list()).isEmpty();
    assertThatThrownBy(() -> models.drop("risk")).hasMessageContaining("tacit model import risk");
  }

  @Test
  void aStoredModelOfVersionOneOpens() throws IOException {
    Path stored = Files.createDirectories(directory.resolve("models")).resolve("m.json");
    String json =
        """
        {"version":1,"inputs":[{"name":"x","kind":"DECIMAL"}],"labels":"TEXT","root":{"node":"Split",
        "test":{"input":0,"comparison":"AT_MOST","values":["4711.25"],"set":false},
        "yes":{"node":"Leaf","label":"yes"},"no":{"node":"Leaf","label":"no"},"missing":null}}
        """;
    Files.writeString(stored, json);
    assertThat(new ModelDirectory(directory).read("m")).isEqualTo(Pmml.read(file(PLAIN)));
    Files.writeString(stored, json.replace("\"version\":1", "\"version\":3"));
    assertThatThrownBy(() -> new ModelDirectory(directory).read("m"))
        .hasMessageContaining("later release");

    Files.writeString(stored, json.replace("DECIMAL", "TEXT"));
    assertThatThrownBy(() -> new ModelDirectory(directory).read("m"))
        .hasMessageContaining("tacit model import m FILE");
    assertThat(Models.open(directory).list()).hasSize(1);
  }

  private Path file(String content) throws IOException {
    return Files.writeString(Files.createTempFile(directory, "model", ".pmml"), content);
  }
}
