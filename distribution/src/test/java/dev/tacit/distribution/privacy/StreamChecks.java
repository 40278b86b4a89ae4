package dev.tacit.distribution.privacy;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Lists;
import dev.tacit.distribution.harness.LiveService;
import dev.tacit.distribution.harness.WireRecorder;
import dev.tacit.sdk.Row;
import dev.tacit.sdk.RowStream;
import dev.tacit.sdk.TacitClient;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/**
 * What a stream must do on the wire, on either kind of table. Its column n has 1, 2, 3 and so on.
 *
 * @param always a further condition that every row meets, with its AND; or empty
 */
record StreamChecks(LiveService live, WireRecorder wire, String table, String always) {
  static String numbers(int count) {
    return IntStream.rangeClosed(1, count)
        .mapToObj(Integer::toString)
        .collect(Collectors.joining("\n", "n\n", "\n"));
  }

  private String sql() {
    return "SELECT n FROM " + table + " WHERE n > ? AND n <= ?" + always + " ORDER BY n";
  }

  String path() {
    return live.client.withMaxRows(16).explainStream(sql(), 0, 0).steps().get(0).path();
  }

  /** Other constants, and other numbers of rows, that fill the same three pages. */
  void pagesLookAlike() {
    Set<List<String>> shapes = new HashSet<>();
    for (long[] range : new long[][] {{0, 33}, {40, 88}}) {
      wire.drain();
      try (TacitClient client = live.connect(wire.uri());
          RowStream rows = client.withMaxRows(16).stream(sql(), range[0], range[1])) {
        assertThat(rows)
            .extracting(row -> row.get(0, Long.class))
            .isEqualTo(LongStream.rangeClosed(range[0] + 1, range[1]).boxed().toList());
      }
      shapes.add(
          wire.drain().stream()
              .filter(exchange -> exchange.line().startsWith("POST /v1/queries"))
              .map(exchange -> exchange.request().length() + " -> " + exchange.response().length())
              .toList());
    }
    assertThat(shapes)
        .singleElement()
        .satisfies(
            rounds ->
                assertThat(Set.copyOf(Lists.partition(rounds, rounds.size() / 3))).hasSize(1));
  }

  /** Reads a page of six, has the table changed, and reads on. */
  List<Row> readAcross(Runnable change) {
    try (RowStream rows = live.client.withMaxRows(16).stream(sql(), 0, 90)) {
      List<Row> all = new ArrayList<>(rows.nextPage());
      change.run();
      rows.forEach(all::add);
      return all;
    }
  }
}
