package dev.tacit.distribution.privacy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tacit.distribution.harness.LiveService;
import dev.tacit.distribution.harness.WireRecorder;
import dev.tacit.distribution.harness.WireRecorder.Exchange;
import dev.tacit.protocol.table.LoadMode;
import dev.tacit.reference.PlainDatabase;
import dev.tacit.sdk.LoadOptions;
import dev.tacit.sdk.TacitClient;
import dev.tacit.testkit.RandomForm;
import dev.tacit.testkit.RandomTable;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Every form of query under real encryption: it is exact, and its constants change nothing on the
 * wire.
 */
class FormsWireTest {
  @TempDir static Path directory;
  private static RandomTable facts;
  private static RandomTable dimension;
  private static LiveService live;
  private static WireRecorder wire;
  private static PlainDatabase reference;

  @BeforeAll
  static void start() throws IOException, SQLException {
    Random random = new Random(Long.getLong("tacit.seed", 3));
    facts = new RandomTable("f", 40, random);
    dimension = new RandomTable("d", 8, random);
    live = new LiveService(directory);
    wire = new WireRecorder(live.service.uri());
    reference = new PlainDatabase();
    // With this optimizer, DuckDB 2.0.0 gets some sums over outer joins wrong.
    reference.execute("SET disabled_optimizers = 'statistics_propagation'");
    for (RandomTable table : List.of(facts, dimension)) {
      table.copyTo(reference);
      LoadOptions options = LoadOptions.DEFAULT;
      for (RandomTable.Field field : RandomTable.FIELDS) {
        options = options.type(field.name(), field.type());
      }
      live.client.loadPublic(table.name, table.write(directory), options);
    }
  }

  @AfterAll
  static void stop() throws SQLException {
    wire.close();
    live.close();
    reference.close();
  }

  @Test
  void pagesLookAlikeAndEndWithTheirTablesVersion() throws IOException {
    // So many rows are sketched.
    live.load("many", StreamChecks.numbers(9000));
    StreamChecks streams = new StreamChecks(live, wire, "many", "");
    streams.pagesLookAlike();
    Path more = live.file(StreamChecks.numbers(1));
    assertThatThrownBy(
            () ->
                streams.readAcross(
                    () ->
                        live.client.loadPublic(
                            "many", more, LoadOptions.DEFAULT.mode(LoadMode.APPEND))))
        .hasMessageContaining("only part of the answer");
    live.client.drop("many");
  }

  @ParameterizedTest
  @MethodSource("dev.tacit.testkit.RandomForm#all")
  void twinsLookAlike(String form) throws SQLException {
    Random seeds = new Random(Long.getLong("tacit.seed", 3) * 31 + form.hashCode());
    long shape = seeds.nextLong();
    Set<List<String>> shapes = new HashSet<>();
    for (int twin = 0; twin < 2; twin++) {
      String sql = new RandomForm(shape, seeds.nextLong(), facts, dimension).sql(form, reference);
      // A new client each time, so that its templates are sent and compared too.
      try (TacitClient client = live.connect(wire.uri())) {
        assertThat(
                PlainDatabase.matches(
                    reference.query(RandomForm.forReference(sql)), client.query(sql)))
            .as(sql)
            .isTrue();
      }
      // Only the first query that needs a key uploads it.
      shapes.add(
          wire.drain().stream()
              .filter(exchange -> !exchange.line().contains("/v1/keys"))
              .map(Exchange::shape)
              .toList());
    }
    assertThat(shapes).hasSize(1);
  }
}
