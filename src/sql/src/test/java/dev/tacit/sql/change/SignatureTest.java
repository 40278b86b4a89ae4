package dev.tacit.sql.change;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tacit.protocol.plan.Comparison;
import dev.tacit.protocol.table.Column;
import dev.tacit.protocol.table.DataType;
import dev.tacit.protocol.table.Snapshot;
import dev.tacit.protocol.table.TableInfo;
import dev.tacit.sql.secret.DecisionTree;
import java.util.List;
import java.util.function.UnaryOperator;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Only a query that hides nothing may be paged unasked, since the service counts the pages. */
class SignatureTest {
  private static final Snapshot TABLES =
      new Snapshot(
          List.of(
              new TableInfo("t", 1, 5, List.of(new Column("n", DataType.decimal(4, 0), true)))));
  private static final DecisionTree MODEL =
      new DecisionTree(
          DecisionTree.VERSION,
          List.of(new DecisionTree.Input("n", DataType.Kind.DECIMAL)),
          DataType.Kind.BOOLEAN,
          new DecisionTree.Split(
              new DecisionTree.Test(0, Comparison.IN, List.of("3"), false),
              new DecisionTree.Leaf("true"),
              new DecisionTree.Leaf("false"),
              null));

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          SELECT n FROM t WHERE n IS NOT NULL ORDER BY 1 | true
          SELECT n FROM t WHERE n > 2 | false
          SELECT n FROM t WHERE PREDICT(risk) | false
          SELECT n FROM t WHERE n < EXTRACT(YEAR FROM CURRENT_DATE) | false
          """)
  void aSecretCountsEvenIfTheTextHasNoConstant(String sql, boolean hidesNothing) {
    assertThat(
            Signature.of(sql, List.of(), name -> MODEL, () -> TABLES, UnaryOperator.identity())
                .hidesNothing())
        .isEqualTo(hidesNothing);
  }
}
