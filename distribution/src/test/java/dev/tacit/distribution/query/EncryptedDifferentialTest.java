package dev.tacit.distribution.query;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tacit.distribution.harness.LiveService;
import dev.tacit.planner.cube.PlannerOptions;
import dev.tacit.protocol.plan.Strategy;
import dev.tacit.reference.PlainDatabase;
import dev.tacit.reference.Tpch;
import dev.tacit.sdk.LoadOptions;
import dev.tacit.sdk.QueryResult;
import dev.tacit.testkit.Answers;
import dev.tacit.testkit.RandomQuery;
import dev.tacit.testkit.RandomTable;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Random tables and queries over HTTP and JNI at 128-bit security, against DuckDB. */
class EncryptedDifferentialTest {
  /** A sparse scan is ten times as slow, and the interpreted tests have the breadth. */
  private static final Map<Strategy, Integer> QUERIES =
      Map.of(Strategy.DENSE, 24, Strategy.SPARSE, 8);

  @TempDir Path directory;

  private static void load(
      RandomTable table, LiveService live, PlainDatabase reference, Path directory)
      throws Exception {
    LoadOptions options = LoadOptions.DEFAULT;
    for (RandomTable.Field field : RandomTable.FIELDS) {
      options = options.type(field.name(), field.type());
    }
    table.copyTo(reference);
    live.client.loadPublic(table.name, table.write(directory), options);
  }

  private static void check(
      String sql, Strategy strategy, LiveService live, PlainDatabase reference)
      throws SQLException {
    Answers.check(reference, sql, live.client.query(sql));
    assertThat(live.client.explain(sql).steps().stream().flatMap(step -> step.rounds().stream()))
        .allMatch(round -> round.strategy().matches("(?i)gate|" + strategy));
  }

  @ParameterizedTest
  @EnumSource(Strategy.class)
  void agreesWithAPlainDatabase(Strategy strategy) throws Exception {
    Random random = new Random(7 + strategy.name().length());
    try (LiveService live =
            new LiveService(
                directory,
                settings -> settings.withPlanner(PlannerOptions.DEFAULT.only(strategy)));
        PlainDatabase reference = new PlainDatabase()) {
      RandomTable facts = new RandomTable("f", 300, random);
      load(facts, live, reference, directory);
      load(new RandomTable("d", 6, random), live, reference, directory);
      for (int i = 0; i < QUERIES.get(strategy) * Integer.getInteger("tacit.rounds", 1); i++) {
        check(new RandomQuery(random, facts, 2).sql(random.nextInt(3)), strategy, live, reference);
      }
    }
  }

  @Test
  void sparseScanCrossesChunksAndBlocksOnWideValues() throws Exception {
    try (LiveService live =
            new LiveService(
                directory,
                settings -> settings.withPlanner(PlannerOptions.DEFAULT.only(Strategy.SPARSE)));
        PlainDatabase reference = new PlainDatabase()) {
      Path file =
          Answers.table(
              reference,
              directory,
              "big",
              "SELECT i // 4 AS quad, i AS id, (i * 2654435761) % 1000000007 AS wide, i % 3 AS"
                  + " kind, 'name' || (i * 7919 % 20011) AS name FROM range(40000) t(i)");
      live.client.loadPublic("big", file);
      for (String sql :
          List.of(
              "SELECT kind, COUNT(*), SUM(id) FROM big WHERE wide BETWEEN 123456789 AND 876543210"
                  + " GROUP BY kind ORDER BY kind",
              "SELECT COUNT(*), SUM(id) FROM big WHERE name LIKE '%77_' AND kind <> 1",
              // No seat is near both a cell's group and its name, so the lookup is routed.
              "SELECT quad, SUM(id) FROM big WHERE name LIKE '%77_' GROUP BY 1 ORDER BY 1",
              "SELECT id, COUNT(*) FROM big WHERE kind = 2 GROUP BY id ORDER BY id")) {
        check(sql, Strategy.SPARSE, live, reference);
      }
    }
  }

  @Test
  void tpchQueriesEqualDuckDbForRandomConstants() throws Exception {
    try (LiveService live = new LiveService(directory);
        PlainDatabase reference = new PlainDatabase()) {
      for (String table : Tpch.TABLES) {
        Path file = Tpch.generate(table, 0.01, directory);
        live.client.loadPublic(table, file);
        Tpch.load(table, file, reference);
      }
      Random random = new Random(3);
      for (int i = 0; i < 3; i++) {
        for (String sql : Tpch.queries(random).values()) {
          QueryResult answer = live.client.query(sql);
          Answers.check(reference, sql, answer);
          assertThat(answer.stats().rounds()).isEqualTo(1);
        }
      }
    }
  }
}
