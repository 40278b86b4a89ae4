package dev.tacit.testkit.rule;

import dev.tacit.files.FileOptions;
import dev.tacit.planner.cube.PlannerOptions;
import dev.tacit.protocol.plan.Comparison;
import dev.tacit.protocol.plan.Strategy;
import dev.tacit.protocol.table.DataType;
import dev.tacit.protocol.table.LoadMode;
import dev.tacit.sdk.query.QueryRunner;
import dev.tacit.sql.optimizer.Optimizer;
import dev.tacit.sql.secret.DecisionTree;
import dev.tacit.testkit.Answers;
import dev.tacit.testkit.Golden;
import dev.tacit.testkit.InterpretedService;
import dev.tacit.testkit.InterpretedStore;
import dev.tacit.testkit.SqlScript;
import java.io.IOException;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * The cases of golden/rules.txt, and the tables that they read. A case starts with {@code -- rule
 * NAME}, and then {@code on encrypted tables} or {@code on sparse cubes} unless it is on public
 * ones. Other paragraphs are tables, or changes to the encrypted ones.
 */
final class RuleCases implements AutoCloseable {
  final Golden golden = new Golden("rules");
  final InterpretedService service;
  private final InterpretedStore store = new InterpretedStore();
  private final Path directory;

  RuleCases(Path directory) throws SQLException {
    this.directory = directory;
    service = new InterpretedService(directory);
    service.seeded = true;
    DecisionTree.Node low = split("2", new DecisionTree.Leaf("a"), new DecisionTree.Leaf("b"));
    DecisionTree.Node high = split("6", new DecisionTree.Leaf("a"), new DecisionTree.Leaf("b"));
    service.models.put(
        "m",
        new DecisionTree(
            DecisionTree.VERSION,
            List.of(
                new DecisionTree.Input("a", DataType.Kind.INTEGER),
                new DecisionTree.Input("b", DataType.Kind.INTEGER)),
            DataType.Kind.TEXT,
            new DecisionTree.Split(
                new DecisionTree.Test(0, Comparison.LESS, List.of("500"), false),
                low,
                high,
                null)));
  }

  private static DecisionTree.Node split(
      String bound, DecisionTree.Node yes, DecisionTree.Node no) {
    return new DecisionTree.Split(
        new DecisionTree.Test(1, Comparison.LESS, List.of(bound), false), yes, no, null);
  }

  /** Null if the paragraph is no case. */
  static String rule(SqlScript script) {
    String[] words = script.lines().get(0).split(" ", -1);
    return words[1].equals("rule") ? words[2] : null;
  }

  static boolean encrypted(SqlScript script) {
    return script.lines().get(0).endsWith("on encrypted tables");
  }

  /** Runs a paragraph that is no case. */
  void prepare(SqlScript script) throws IOException {
    if (script.table() == null) {
      store.change(script.sql());
    } else {
      store.depth = script.table().equals("shallow") ? 5 : InterpretedStore.DEPTH;
      service.load(script.table(), script.write(directory), FileOptions.DEFAULT);
      store.load(
          script.table(), script.write(directory), FileOptions.DEFAULT, LoadMode.CREATE, Map.of());
    }
  }

  /** Gives the client and the service their optimizers, for the tables of a case. */
  QueryRunner runner(SqlScript script, Optimizer client, Optimizer server) {
    PlannerOptions options = InterpretedService.INSECURE.with(server);
    service.options =
        script.lines().get(0).endsWith("on sparse cubes")
            // With no dictionaries of numbers, a few rows make a wide range.
            ? new PlannerOptions(
                options.rings(),
                Set.of(Strategy.SPARSE),
                options.tunings(),
                server,
                0,
                options.hashTableBytes(),
                options.descentRadix(),
                new SecureRandom())
            : options;
    service.optimizer = client;
    store.optimizer = client;
    return encrypted(script) ? store.runner() : service.runner();
  }

  List<List<Object>> rows(SqlScript script, Optimizer optimizer) {
    runner(script, optimizer, optimizer);
    return Answers.rows(
        encrypted(script) ? store.query(script.sql()) : service.query(script.sql()));
  }

  @Override
  public void close() throws SQLException {
    service.close();
  }
}
