package dev.tacit.sql.change;

import static dev.tacit.sql.change.Refusals.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.table.Column;
import dev.tacit.protocol.table.DataType;
import dev.tacit.protocol.table.Snapshot;
import dev.tacit.protocol.table.TableInfo;
import dev.tacit.sql.algebra.Evaluator;
import dev.tacit.sql.algebra.Expr;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ModifyTest {
  private static final List<Column> COLUMNS =
      List.of(
          new Column("Qty", DataType.BIGINT, true),
          new Column("value", DataType.TEXT, true),
          new Column("day", DataType.DATE, true),
          new Column("paid", DataType.BOOLEAN, true));
  private static final Snapshot CATALOG = catalog(COLUMNS);
  private static final List<Object> ROW =
      List.of(BigDecimal.TEN, "old", LocalDate.of(2024, 2, 29), true);

  private static Snapshot catalog(List<Column> columns) {
    return new Snapshot(List.of(new TableInfo("t", 1, 1, columns)));
  }

  private static Modify parse(String sql, Object... arguments) {
    return (Modify) Change.parse(sql, Arrays.asList(arguments)).orElseThrow();
  }

  private static RowChange resolve(Modify modify, Snapshot tables) {
    return modify.resolve(
        modify.values(Modify.NO_DEFAULTS),
        tables,
        refusal -> {
          throw refusal;
        });
  }

  private static Expr onRow(Expr expression) {
    return expression instanceof Expr.ColumnRef column
        ? new Expr.Field(
            COLUMNS.stream().map(Column::name).toList().indexOf(column.name()), column.type())
        : expression.map(ModifyTest::onRow);
  }

  /** What the change assigns to the one row, or "kept" if the row does not match. */
  private static String effect(Modify modify) {
    RowChange change = resolve(modify, CATALOG);
    Evaluator evaluator = new Evaluator(change.secrets());
    Map<String, Object> values = new LinkedHashMap<>();
    change
        .assignments()
        .forEach((name, value) -> values.put(name, evaluator.evaluate(onRow(value), ROW)));
    return change.where().stream().allMatch(part -> evaluator.holds(onRow(part), ROW))
        ? values.toString()
        : "kept";
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          DELETE FROM t                                               | {}
          DELETE FROM t WHERE FALSE                                   | kept
          DELETE FROM t WHERE NULL                                    | kept
          delete from T x where x.paid and day = '2024-02-29';        | {}
          DELETE FROM t WHERE paid AND day > '2024-02-29'             | kept
          DELETE FROM t WHERE qty + 1 IN (11, 12) AND value LIKE 'o%' | {}
          UPDATE t SET qty = qty * 2 + 1, value = 'new'               | {Qty=21, value=new}
          UPDATE t AS x SET paid = x.qty < '5' WHERE x.qty = 10       | {paid=false}
          UPDATE t SET value = NULL, day = day + 1                    | {value=null, day=2024-03-01}
          UPDATE t SET qty = EXTRACT(DAY FROM day)                    | {Qty=29}
          UPDATE t SET value = value, qty = value                     | {value=old, Qty=old}
          UPDATE t SET qty=qty, value=value, day=day, paid=paid       | {Qty=10, value=old, day=2024-02-29, paid=true}
          UPDATE t SET qty = 1 WHERE qty BETWEEN 11 AND 12            | kept
          """)
  void changesTheRow(String sql, String expected) {
    assertThat(effect(parse(sql))).isEqualTo(expected);
  }

  @Test
  void bindsInTextOrder() {
    String sql = "UPDATE t SET qty = qty - ?, value = ? WHERE qty > ? AND day IN (?)";
    List<String> days = List.of("2024-02-28", "2024-02-29");
    assertThat(effect(parse(sql, 3, null, 9, days))).isEqualTo("{Qty=7, value=null}");
    assertThat(effect(parse(sql, 3, null, 10, days))).isEqualTo("kept");
    assertRefused(() -> parse(sql, 3), ErrorCode.INVALID_PARAMETER, "1 values");
    assertRefused(() -> parse("DELETE FROM t", 777), ErrorCode.INVALID_PARAMETER, "0 parameters");
  }

  @Test
  void resolvesAgainstEachSnapshotAfresh() {
    Modify modify = parse("UPDATE t SET qty = 777 WHERE value = '777'");
    RowChange first = resolve(modify, CATALOG);
    RowChange second =
        resolve(
            modify, catalog(List.of(new Column("value", DataType.BIGINT, true), COLUMNS.get(0))));
    assertThat(first.secrets().get(0).value()).isEqualTo("777");
    assertThat(second.secrets().get(0).value()).isEqualTo(new BigDecimal(777));
    assertThat(modify + " " + first).doesNotContain("777");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          UPDATE t SET qty = 777 FROM t u RETURNING *        | UNSUPPORTED       | changed table alone
          UPDATE t SET qty = CASE WHEN paid THEN MAX(1) END  | UNSUPPORTED       | aggregate
          UPDATE t SET qty = t.*                             | UNSUPPORTED       | whole row
          UPDATE t SET qty = 1, "QTY" = 777                  | INVALID_QUERY     | assigned twice
          DELETE FROM t WHERE qty                            | INVALID_QUERY     | condition
          UPDATE t SET missing = 777                         | UNKNOWN_COLUMN    | column 14
          DELETE FROM t WHERE missing = 777                  | UNKNOWN_COLUMN    | column 21
          DELETE FROM u                                      | UNKNOWN_TABLE     | column 13
          UPDATE t SET qty = 'hush' WHERE FALSE              | INVALID_PARAMETER | Column Qty
          UPDATE t SET day = qty + 777                       | INVALID_PARAMETER | Column day
          DELETE FROM t WHERE day = 'hush'                   | INVALID_PARAMETER | not a valid
          UPDATE t SET t.qty = 777                           | SYNTAX_ERROR      | Line 1
          DELETE FROM t WHERE                                | SYNTAX_ERROR      | Line 1
          DELETE FROM t LIMIT 777                            | SYNTAX_ERROR      | Line 1
          DELETE FROM t; WHERE qty = 777                     | SYNTAX_ERROR      | Line 1
          """)
  void refuses(String sql, ErrorCode code, String text) {
    assertRefused(() -> resolve(parse(sql), CATALOG), code, text);
  }
}
