package dev.tacit.reference;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tacit.protocol.table.DataType.Kind;
import dev.tacit.sdk.QueryResult;
import dev.tacit.sdk.Row;
import java.math.BigDecimal;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TiesTest {
  private static final String ROWS =
      "SELECT k, n FROM (VALUES ('a', 3), ('b', 3), ('c', 2), ('d', 1), ('e', 1), ('f', 0)) t (k,"
          + " n)\n";
  private static final List<QueryResult.Column> COLUMNS =
      List.of(new QueryResult.Column("k", Kind.TEXT), new QueryResult.Column("n", Kind.INTEGER));

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          ORDER BY n DESC LIMIT 4    | a3 b3 c2 d1       | true
          ORDER BY n DESC LIMIT 4    | b3 a3 c2 e1       | true
          ORDER BY n DESC            | b3 a3 c2 e1 d1 f0 | true
          ORDER BY n DESC LIMIT 4    | a3 c2 b3 d1       | false
          ORDER BY n DESC LIMIT 4    | a3 a3 c2 d1       | false
          ORDER BY n DESC LIMIT 4    | a3 b3 c2 f0       | false
          ORDER BY n DESC LIMIT 4    | a3 b3 c2 f1       | false
          ORDER BY n DESC LIMIT 4    | a3 b3 c2          | false
          ORDER BY n DESC LIMIT 4    | a3 b3 c2 d1 e1    | false
          ORDER BY n DESC, k LIMIT 2 | a3 b3             | true
          ORDER BY n DESC, k LIMIT 2 | b3 a3             | false
          ORDER BY 2 DESC, 1 LIMIT 2 | b3 a3             | false
          WHERE n = 2                | c2                | true
          WHERE n = 2                | d2                | false
          """)
  void onlyTiedRowsMayChangePlaces(String clauses, String answer, boolean right)
      throws SQLException {
    List<Row> rows =
        Stream.of(answer.split(" ", -1))
            .map(
                row ->
                    new Row(
                        COLUMNS, List.of(row.substring(0, 1), new BigDecimal(row.substring(1)))))
            .toList();
    QueryResult result =
        new QueryResult(
            COLUMNS,
            rows,
            false,
            new QueryResult.Stats(0, 0, 0, 0, List.of(), 0, false, List.of(), null));
    try (PlainDatabase plain = new PlainDatabase()) {
      assertThat(Ties.matches(plain, ROWS + clauses, result)).isEqualTo(right);
    }
  }
}
