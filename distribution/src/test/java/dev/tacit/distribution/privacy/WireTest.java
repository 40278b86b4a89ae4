package dev.tacit.distribution.privacy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tacit.distribution.harness.LiveService;
import dev.tacit.distribution.harness.WireRecorder;
import dev.tacit.distribution.harness.WireRecorder.Exchange;
import dev.tacit.planner.cube.PlannerOptions;
import dev.tacit.protocol.plan.Strategy;
import dev.tacit.sdk.QueryResult;
import dev.tacit.sdk.TacitClient;
import dev.tacit.testkit.Answers;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Promise 2, on the wire: constants never show. */
class WireTest {
  private static final String SQL =
      """
      SELECT CASE WHEN qty > id THEN 'hush-label' ELSE 'hush-other' END AS hush_alias, SUM(qty * SECRET(%s)), MAX(id) -- hush-comment
      FROM sales AS hush_table /* hush-remark */
      WHERE qty BETWEEN %s AND %s AND city IN (%s) AND city NOT LIKE %s
      GROUP BY 1 HAVING COUNT(*) > %s ORDER BY hush_alias LIMIT 987654321\
      """;

  /** In range; out of range; unknown text; an empty range; one point; NULLs; other spellings. */
  private static final List<List<String>> CONSTANTS =
      List.of(
          List.of("2", "10", "30", "'Oslo', 'Lima'", "'hush%'", "0"),
          List.of("3", "-987654321", "987654321", "'Oslo', 'Lima', 'Pune'", "'%hush'", "1"),
          List.of("1", "10", "30", "'hush-unknown'", "'%'", "0"),
          List.of("0", "30", "10", "'Oslo', 'Oslo', 'Oslo', 'Oslo'", "'O%'", "987654321"),
          List.of("5", "20", "20", "'Pune', 'a', 'b', 'c', 'd', 'e', 'f', 'g'", "''", "0"),
          List.of("NULL", "NULL", "987654321", "NULL", "NULL", "NULL"),
          List.of("0.987654321", "1e1 - 0.5", "'20'", "'Li' || 'ma'", "'hush!%' ESCAPE '!'", "-1"));

  @TempDir Path directory;

  private static String sales() {
    return IntStream.range(0, 700)
        .mapToObj(i -> i + "," + i % 41 + "," + List.of("Oslo", "Lima", "Pune").get(i % 3))
        .collect(Collectors.joining("\n", "id,qty,city\n", "\n"));
  }

  @ParameterizedTest
  @EnumSource(Strategy.class)
  void queriesOfOneTemplateLookAlike(Strategy strategy) throws IOException {
    try (LiveService live =
            new LiveService(
                directory,
                settings -> settings.withPlanner(PlannerOptions.DEFAULT.only(strategy)));
        WireRecorder wire = new WireRecorder(live.service.uri())) {
      live.load("sales", sales());
      List<Exchange> everything = new ArrayList<>();
      Set<List<String>> shapes = new HashSet<>();
      Set<List<List<Object>>> answers = new HashSet<>();
      for (int i = -1; i < CONSTANTS.size(); i++) {
        // A new client each time, so that its templates are sent and compared too.
        try (TacitClient client = live.connect(wire.uri())) {
          QueryResult answer = client.query(SQL.formatted(CONSTANTS.get(Math.max(0, i)).toArray()));
          List<Exchange> exchanges = wire.drain();
          everything.addAll(exchanges);
          // The first run alone uploads keys.
          if (i >= 0) {
            shapes.add(exchanges.stream().map(Exchange::shape).toList());
            answers.add(Answers.rows(answer));
            assertThat(answer.stats().rounds()).isEqualTo(3);
          }
        }
      }
      assertThat(shapes).hasSize(1);
      assertThat(answers).hasSizeGreaterThan(3).contains(List.of());
      assertThat(
              everything.stream()
                  .map(
                      e ->
                          e.line()
                              + e.headers()
                              + (e.request().length() < 10_000 ? e.request() : "")))
          .noneMatch(sent -> sent.matches("(?si).*(hush|987654321|Oslo|Lima).*"));
      assertThat(everything.stream().map(Exchange::request))
          .noneMatch(sent -> sent.contains("hush-") || sent.contains("987654321"));
      assertThat(
              everything.stream()
                  .filter(e -> e.line().startsWith("POST /v1/queries"))
                  .map(Exchange::request))
          .doesNotHaveDuplicates();
      assertThat(
              everything.stream()
                  .map(Exchange::line)
                  .filter(line -> line.startsWith("PUT /v1/keys")))
          .isNotEmpty()
          .doesNotHaveDuplicates();
    }
  }

  @Test
  void errorsThatDependOnSecretsComeBeforeTheFirstRequestOrAfterTheLast() throws IOException {
    try (LiveService live = new LiveService(directory);
        WireRecorder wire = new WireRecorder(live.service.uri());
        TacitClient client = live.connect(wire.uri())) {
      live.load("sales", sales());
      String sql = "SELECT SUM(id / qty), COUNT(*) / SUM(qty), MIN(id) FROM sales WHERE qty >= ?";
      client.query(sql, 1);
      wire.drain();
      client.query(sql, 2);
      List<String> succeeding = wire.drain().stream().map(Exchange::shape).toList();

      assertThatThrownBy(() -> client.query(sql, 0)).hasMessageContaining("Division by zero");
      assertThat(wire.drain().stream().map(Exchange::shape)).containsExactlyElementsOf(succeeding);
      assertThatThrownBy(() -> client.query(sql, "hush"))
          .hasMessageContaining("not a valid")
          .hasMessageNotContaining("hush");
      assertThat(wire.drain()).isEmpty();
    }
  }

  @Test
  void onlyTheKeysOfThePlanAreUploaded() throws IOException {
    try (LiveService live = new LiveService(directory);
        WireRecorder wire = new WireRecorder(live.service.uri());
        TacitClient client = live.connect(wire.uri())) {
      live.load("sales", sales());
      String sql = "SELECT COUNT(*) FROM sales WHERE qty > 3";
      client.query(sql);
      List<Exchange> uploads =
          wire.drain().stream().filter(e -> e.line().startsWith("PUT")).toList();
      assertThat(uploads).singleElement().matches(e -> e.line().endsWith("/public"));
      assertThat(client.explain(sql).keyBytes()).isEqualTo(uploads.get(0).request().length());
    }
  }
}
