package dev.tacit.testkit.model;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tacit.files.FileOptions;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.table.LoadMode;
import dev.tacit.reference.PlainDatabase;
import dev.tacit.sdk.model.Pmml;
import dev.tacit.testkit.Answers;
import dev.tacit.testkit.InterpretedService;
import dev.tacit.testkit.InterpretedStore;
import dev.tacit.testkit.RandomTree;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.FieldSource;

/** Models that differ only in their values look the same to the service, even where those meet. */
class TreeShapeTest {
  private static final long SEED = Long.getLong("tacit.seed", 1);

  /** So few that neighbours often have the same. The last two are one float. */
  private static final List<String> VALUES = List.of("1", "2", "2.00000001");

  /** Each is beside its opposite. */
  private static final List<String> OPERATORS =
      List.of("<", ">=", "<=", ">", "=", "<>", "IN", "NOT IN");

  private static final List<String> NAMES =
      List.of(
          "lessThan",
          "greaterOrEqual",
          "lessOrEqual",
          "greaterThan",
          "equal",
          "notEqual",
          "isIn",
          "isNotIn");

  /** A condition and a key on each kind of table, and a gate. */
  private static final List<Form> FORMS =
      List.of(
          new Form("SELECT SUM(bit) FROM open WHERE @ = 'a'", "x"),
          new Form("SELECT SUM(bit) FROM closed WHERE @ = 'a'", "x"),
          new Form("SELECT @, SUM(bit) FROM open GROUP BY 1 ORDER BY 1", "x"),
          new Form("SELECT @, SUM(bit) FROM closed GROUP BY 1 ORDER BY 1", "x"),
          new Form("SELECT bit, @ FROM open GROUP BY bit ORDER BY bit", "SUM(x)"));

  @TempDir Path directory;
  @AutoClose private final PlainDatabase reference = Answers.reference();
  @AutoClose private InterpretedService service;
  private final InterpretedStore store = new InterpretedStore();

  private record Form(String sql, String input) {}

  private record Part(String xml, String sql) {}

  @BeforeEach
  void load() throws SQLException {
    service = new InterpretedService(directory);
    store.publicSide = service;
    String rows = "SELECT 1 << i AS bit, NULLIF(i, 4) AS x FROM range(5) r(i)";
    service.load("open", Answers.table(reference, directory, "open", rows), FileOptions.DEFAULT);
    Path closed = Answers.table(reference, directory, "closed", rows);
    store.load("closed", closed, FileOptions.DEFAULT, LoadMode.CREATE, Map.of());
  }

  @ParameterizedTest
  @FieldSource("dev.tacit.testkit.RandomTree#STRATEGIES")
  void requestsFollowFromNodesAndOperatorsAlone(String strategy) throws Exception {
    Random random = new Random(SEED * 31 + strategy.hashCode());
    List<String> requests = new ArrayList<>();
    store.onRequest = requests::add;
    int compared = 0;
    for (int i = 0; i < 3 * FORMS.size(); i++) {
      Form form = FORMS.get(i % FORMS.size());
      long shape = random.nextLong();
      List<List<String>> seen = new ArrayList<>();
      for (int twin = 0; twin < 5; twin++) {
        Part model = new Draw(strategy, new Random(shape), random).model();
        if (imports(model)) {
          requests.clear();
          Answers.check(
              reference,
              form.sql.replace("@", model.sql.replace("#", form.input)),
              store.query(form.sql.replace("@", "PREDICT(m, " + form.input + ")")));
          seen.add(List.copyOf(requests));
          assertThat(requests).as(model.xml).isNotEmpty().isEqualTo(seen.get(0));
        }
      }
      compared += Math.max(0, seen.size() - 1);
    }
    assertThat(compared).isGreaterThan(FORMS.size());
  }

  /** Values may fail the import, which the service never hears of. */
  private boolean imports(Part model) throws IOException {
    try {
      store.models.put("m", Pmml.read(Files.writeString(directory.resolve("m.pmml"), model.xml)));
      return true;
    } catch (TacitException e) {
      assertThat(e).hasMessageContaining("whose values differ");
      return false;
    }
  }

  /** A tree on x whose nodes have two or three tests, as PMML and as SQL with # for x. */
  private static final class Draw {
    private final String strategy;
    private final Random shape;
    private final Random secrets;
    private final boolean floats;
    private final boolean keepsLast;

    Draw(String strategy, Random shape, Random secrets) {
      this.strategy = strategy;
      this.shape = shape;
      this.secrets = secrets;
      this.floats = shape.nextBoolean();
      this.keepsLast = shape.nextBoolean();
    }

    Part model() {
      Part root = node("<True/>", 0, 2);
      String xml =
          RandomTree.document(
              List.of(new RandomTree.Feature("x", "x", false, null)),
              "classification",
              "missingValueStrategy='%s' noTrueChildStrategy='return%sPrediction' splitCharacteristic='%sSplit'"
                  .formatted(
                      strategy,
                      keepsLast ? "Last" : "Null",
                      shape.nextInt(4) == 0 ? "binary" : "multi"),
              root.xml);
      return new Part(floats ? xml.replace("'double'", "'float'") : xml, root.sql);
    }

    private Part node(String predicate, int id, int depth) {
      String label = secrets.nextBoolean() ? "'a'" : "'b'";
      StringBuilder xml =
          new StringBuilder(
              "<Node id='" + id + "' defaultChild='0' score=" + label + ">" + predicate);
      if (depth == 0) {
        return new Part(xml + "</Node>", label);
      }
      StringBuilder sql = new StringBuilder("CASE");
      int tests = 2 + shape.nextInt(2);
      int operator = shape.nextInt(OPERATORS.size());
      for (int child = 0; child < tests; child++) {
        operator = shape.nextInt(4) == 0 ? shape.nextInt(OPERATORS.size()) : operator ^ 1;
        Part test = test(operator);
        Part below = node(test.xml, child, shape.nextInt(3) == 0 ? depth - 1 : 0);
        if (child == 0 && !strategy.equals("none")) {
          sql.append(" WHEN # IS NULL THEN ")
              .append(
                  switch (strategy) {
                    case "lastPrediction" -> label;
                    case "defaultChild" -> below.sql;
                    default -> "NULL";
                  });
        }
        xml.append(below.xml);
        sql.append(" WHEN ").append(test.sql).append(" THEN ").append(below.sql);
      }
      Part otherwise =
          shape.nextInt(3) == 0
              ? node("<True/>", tests, 0)
              : new Part("", keepsLast ? label : "NULL");
      return new Part(xml + otherwise.xml + "</Node>", sql + " ELSE " + otherwise.sql + " END");
    }

    private Part test(int operator) {
      String name = NAMES.get(operator);
      String value = VALUES.get(secrets.nextInt(VALUES.size()));
      String start = "# " + OPERATORS.get(operator) + " ";
      if (name.startsWith("is")) {
        String other = VALUES.get(secrets.nextInt(VALUES.size()));
        return new Part(
            "<SimpleSetPredicate field='x' booleanOperator='%s'><Array type='real'>%s %s</Array></SimpleSetPredicate>"
                .formatted(name, value, other),
            start + "(" + value + ", " + other + ")");
      }
      boolean rounded = floats && operator < OPERATORS.indexOf("=");
      return new Part(
          "<SimplePredicate field='x' operator='%s' value='%s'/>".formatted(name, value),
          start + (rounded ? Float.toString(Float.parseFloat(value)) : value));
    }
  }
}
