package dev.tacit.files;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.table.Column;
import dev.tacit.protocol.table.DataType;
import java.util.List;
import org.junit.jupiter.api.Test;

class AppendTest extends FileFixture {
  private void table(DataType type) {
    existing = List.of(new Column("v", type, false));
  }

  @Test
  void followsTheTablesOrderNamesAndFamilies() {
    existing =
        List.of(
            new Column("Zip", DataType.TEXT, false),
            new Column("at", DataType.TIMESTAMP, false),
            new Column("n", DataType.integer(3), false));
    TableFile file = csv("N,zip,AT\n,10001,2021-07-01\n");
    assertThat(names(file)).containsExactly("Zip", "at", "n");
    assertThat(file.columns().get(2)).isEqualTo(new Column("n", DataType.integer(3), true));
    assertThat(rows(file)).containsExactly(row("10001", timestamp("2021-07-01T00:00"), null));
  }

  @Test
  void needsTheSameColumns() {
    table(DataType.TEXT);
    assertBadFile(() -> csv("w\n1\n"), "\"v\"");
    assertBadFile(() -> csv("v,w\n1,2\n"), "\"w\"", "--columns");
    assertFirstColumn(csv("v,w\n1,2\n", "--columns", "v"), DataType.TEXT, "1");
  }

  @Test
  void numbersWidenButNeverNarrow() {
    table(DataType.integer(3));
    assertFirstColumn(column("12345 1.0"), DataType.integer(5), 12345L, 1L);
    assertFirstColumn(column("1.25"), DataType.decimal(5, 2), decimal("1.25"));
    table(DataType.decimal(4, 2));
    assertFirstColumn(column("1"), DataType.decimal(4, 2), decimal("1.00"));
    assertFirstColumn(
        column("1.25", "--type", "v=DECIMAL(2,1)"), DataType.decimal(4, 2), decimal("1.30"));
    table(DataType.decimal(38, 0));
    assertBadFile(() -> column("0.5"), "38 digits", "DECIMAL(38,0)");
  }

  @Test
  void aValueOfAnotherFamilyIsABadRow() {
    table(DataType.integer(3));
    assertBadFile(() -> column("1 NA"), "line 3, column 1 (v)", "--null");
    assertRefused(ErrorCode.BAD_REQUEST, () -> column("1", "--type", "v=VARCHAR"), "--replace");
    table(DataType.DATE);
    assertFirstColumn(column("2021-07-01T00:00"), DataType.DATE, date("2021-07-01"));
    assertBadFile(() -> column("2021-07-01T10:00"), "line 2", "time of day");
    assertBadFile(() -> column("2021-07-01 soon"), "line 3", "'soon'");
  }
}
