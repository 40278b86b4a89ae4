package dev.tacit.distribution.query;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tacit.distribution.harness.LiveGateway;
import dev.tacit.distribution.harness.LiveService;
import dev.tacit.distribution.harness.WireRecorder;
import dev.tacit.protocol.table.DataType;
import dev.tacit.sdk.Description;
import dev.tacit.sdk.LoadOptions;
import dev.tacit.sdk.QueryResult;
import dev.tacit.sdk.TacitClient;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What the SDK says of a statement before it runs, and what it does ahead of time. */
class DescribeTest {
  @TempDir static Path directory;
  private static LiveService live;

  @BeforeAll
  static void start() throws IOException {
    live = new LiveService(directory);
    live.load("sales", LiveGateway.SALES);
  }

  @AfterAll
  static void stop() {
    live.close();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          SELECT city, COUNT(*) FROM sales WHERE sold BETWEEN ? AND ? GROUP BY 1 LIMIT ? | QUERY [DATE, DATE, INTEGER] [TEXT, INTEGER]
          SELECT SUM(amount) /* ? */ FROM sales WHERE city IN (?, '?') AND ? < amount | QUERY [TEXT, DECIMAL] [DECIMAL]
          insert into sales (sold, city) VALUES (?, ?), (?, UPPER(?)) | INSERT [DATE, TEXT, DATE, null] []
          UPDATE sales SET amount = ? WHERE city LIKE ? | UPDATE [DECIMAL, TEXT] []
          DELETE FROM sales WHERE sold = ? | DELETE [DATE] []
          DROP TABLE sales | DEFINITION [] []
          """)
  void parametersTakeTheirColumnsTypes(String sql, String expected) {
    Description described = live.client.describe(sql);
    List<DataType.Kind> columns =
        described.columns().stream().map(QueryResult.Column::type).toList();
    assertThat(described.kind() + " " + described.parameters() + " " + columns).isEqualTo(expected);
  }

  @Test
  void aPreparedQueryUploadsNoKeyOnEitherKindOfTable() throws IOException {
    live.client.loadEncrypted("sealed", live.file(LiveGateway.SALES), LoadOptions.DEFAULT.depth(3));
    try (WireRecorder wire = new WireRecorder(live.service.uri())) {
      for (String table : List.of("sales", "sealed")) {
        String sql = "SELECT SUM(amount) FROM " + table + " WHERE city = ?";
        try (TacitClient first = live.connect(wire.uri());
            TacitClient second = live.connect(wire.uri())) {
          first.prepare(sql, "any");
          assertThat(wire.drain())
              .extracting(WireRecorder.Exchange::line)
              .anyMatch(line -> line.startsWith("PUT /v1/keys"))
              .noneMatch(line -> line.contains("/queries"));
          assertThat(second.query(sql, "Oslo").rows().get(0).get(0))
              .isEqualTo(new BigDecimal("15.50"));
          assertThat(wire.drain()).noneMatch(sent -> sent.line().startsWith("PUT"));
        }
      }
    }
  }
}
