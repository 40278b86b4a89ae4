package dev.tacit.sql.change;

import static dev.tacit.sql.change.Refusals.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.table.Column;
import dev.tacit.protocol.table.DataType;
import java.math.BigDecimal;
import java.time.LocalDate;
import org.junit.jupiter.api.Test;

class AssignmentTest {
  private static final DataType MONEY = DataType.decimal(4, 2);
  private static final LocalDate DAY = LocalDate.of(2024, 2, 29);

  private static Object convert(Object value, DataType type) {
    return Assignment.convert(value, new Column("c", type, false));
  }

  @Test
  void roundsHalfAwayFromZero() {
    assertThat(convert(new BigDecimal("2.5"), DataType.BIGINT)).hasToString("3");
    assertThat(convert(new BigDecimal("-0.125"), MONEY)).hasToString("-0.13");
    assertThat(convert(" 12345 ", MONEY)).isEqualTo(new BigDecimal("12345.00"));
  }

  @Test
  void holdsNumbersToWhatCanBeStored() {
    assertThat(convert("-9223372036854775808", DataType.BIGINT))
        .isEqualTo(BigDecimal.valueOf(Long.MIN_VALUE));
    assertRefused(
        () -> convert("9223372036854775807.5", DataType.BIGINT), ErrorCode.ARITHMETIC, "64 bits");
    assertThat(convert("9".repeat(36), MONEY)).hasToString("9".repeat(36) + ".00");
    assertRefused(() -> convert("7".repeat(37), MONEY), ErrorCode.ARITHMETIC, "38 digits");
  }

  @Test
  void convertsWithinAFamilyAndFromText() {
    assertThat(convert(DAY.atTime(23, 59), DataType.DATE)).isEqualTo(DAY);
    assertThat(convert(DAY, DataType.TIMESTAMP)).isEqualTo(DAY.atStartOfDay());
    assertThat(convert(DAY.atTime(0, 0, 0, 1500), DataType.TIMESTAMP))
        .isEqualTo(DAY.atTime(0, 0, 0, 2000));
    assertThat(convert("2024-02-29", DataType.DATE)).isEqualTo(DAY);
    assertThat(convert("no", DataType.BOOLEAN)).isEqualTo(false);
    assertThat(convert(" a ", DataType.TEXT)).isEqualTo(" a ");
    assertThat(convert(null, MONEY)).isNull();
  }

  @Test
  void namesTheColumnButNotTheValue() {
    ErrorCode code = ErrorCode.INVALID_PARAMETER;
    assertRefused(() -> convert("hush", MONEY), code, "Column c");
    assertRefused(() -> convert(true, MONEY), code, "Column c");
    assertRefused(() -> convert(DAY, DataType.BOOLEAN), code, "Column c");
    assertRefused(() -> convert(new BigDecimal(777), DataType.TEXT), code, "Column c");
  }
}
