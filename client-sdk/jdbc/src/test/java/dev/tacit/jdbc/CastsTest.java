package dev.tacit.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tacit.protocol.table.Moment;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.sql.Date;
import java.sql.SQLDataException;
import java.sql.SQLException;
import java.sql.Time;
import java.sql.Timestamp;
import java.sql.Types;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.Calendar;
import java.util.List;
import java.util.Locale;
import java.util.TimeZone;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class CastsTest {
  private static final LocalDate DAY = LocalDate.of(2024, 3, 1);
  private static final LocalDateTime TIME = DAY.atTime(10, 30, 0, 123_456_000);

  private static Calendar in(String zone) {
    return Calendar.getInstance(TimeZone.getTimeZone(zone), Locale.ROOT);
  }

  static Object[][] exact() {
    return new Object[][] {
      {new BigDecimal("12.00"), 12},
      {12L, new BigDecimal("12")},
      {" 12 ", (short) 12},
      {true, 1L},
      {new BigDecimal("1.0"), true},
      {"no", false},
      {new BigDecimal("0.1"), 0.1},
      {new BigDecimal("0.1"), 0.1f},
      {new BigDecimal("1E+30"), BigInteger.TEN.pow(30)},
      {new BigDecimal("1E-9"), "0.000000001"},
      {12L, "12"},
      {TIME, "2024-03-01 10:30:00.123456"},
      {TIME, Timestamp.valueOf(TIME)},
      {TIME, TIME.toInstant(ZoneOffset.UTC)},
      {TIME, TIME.atOffset(ZoneOffset.UTC)},
      {DAY, Date.valueOf(DAY)},
      {DAY, DAY.atStartOfDay()},
      {DAY.atStartOfDay(), DAY},
      {"2024-03-01", DAY},
      {LocalDate.of(1500, 1, 2), Date.valueOf("1500-01-02")},
    };
  }

  @ParameterizedTest
  @MethodSource("exact")
  void aValueConvertsWhereNothingIsLost(Object value, Object expected) throws SQLException {
    assertThat(Casts.to(expected.getClass(), value, null)).isEqualTo(expected);
  }

  static Object[][] lossy() {
    return new Object[][] {
      {new BigDecimal("77.5"), Long.class},
      {new BigDecimal("77.5"), BigInteger.class},
      {new BigDecimal("77E+20"), Long.class},
      {7_700_000_000L, Integer.class},
      {77_000L, Short.class},
      {770L, Byte.class},
      {77L, Boolean.class},
      {new BigDecimal("77E+40"), Float.class},
      {new BigDecimal("77E-400"), Double.class},
      {"77 apples", Integer.class},
      {"77", LocalDate.class},
      {77L, Timestamp.class},
      {TIME, Date.class},
      {TIME, LocalDate.class},
      {TIME, Time.class},
      {DAY, Long.class},
      {"77", byte[].class},
      {LocalDate.of(1582, 10, 10), Date.class},
    };
  }

  @ParameterizedTest
  @MethodSource("lossy")
  void aLossIsRefusedWithoutShowingTheValue(Object value, Class<?> type) {
    assertThatThrownBy(() -> Casts.to(type, value, null))
        .isInstanceOf(SQLDataException.class)
        .hasNoCause()
        .hasMessageNotContainingAny("77", "2024", "1582");
  }

  @ParameterizedTest
  @ValueSource(strings = {"UTC", "America/Sao_Paulo", "Asia/Kathmandu", "Pacific/Kiritimati"})
  void timesComeBackAsTheyWentInAnyZone(String zone) throws SQLException {
    Timestamp moment = (Timestamp) Casts.to(Timestamp.class, TIME, in(zone));
    assertThat(moment.toInstant()).isEqualTo(TIME.atZone(ZoneId.of(zone)).toInstant());
    assertThat(Arguments.of(moment, Types.OTHER, in(zone)))
        .isEqualTo(new Moment(TIME, moment.toInstant()));
    assertThat(
            Casts.to(
                Timestamp.class, TIME.atZone(ZoneId.of(zone)).toOffsetDateTime(), in("Asia/Tokyo")))
        .isEqualTo(moment);
    // The second has no midnight in Sao Paulo.
    for (LocalDate day :
        List.of(DAY, LocalDate.of(2018, 11, 4), LocalDate.of(1, 1, 1), LocalDate.of(1880, 6, 1))) {
      assertThat(Arguments.of(Casts.to(Date.class, day, in(zone)), Types.OTHER, in(zone)))
          .isEqualTo(day);
    }
  }

  @Test
  void aTimeThatTheZoneSkipsIsNotShifted() throws SQLException {
    LocalDateTime skipped = LocalDateTime.of(2024, 3, 31, 2, 30);
    TimeZone before = TimeZone.getDefault();
    TimeZone.setDefault(TimeZone.getTimeZone("Europe/Oslo"));
    try {
      assertThatThrownBy(() -> Casts.to(Timestamp.class, skipped, null))
          .hasMessageContaining("LocalDateTime");
      assertThat(Casts.to(Object.class, skipped, null)).isEqualTo(skipped);
      assertThat(Casts.to(Object.class, TIME, null)).isEqualTo(Timestamp.valueOf(TIME));
    } finally {
      TimeZone.setDefault(before);
    }
  }

  @Test
  void aNamedTypeConvertsAnArgumentOrRefusesIt() throws SQLException {
    assertThat(Arguments.of("12", Types.INTEGER, null)).isEqualTo(12L);
    assertThat(Arguments.of(12, Types.VARCHAR, null)).isEqualTo("12");
    assertThat(Arguments.of(0.1f, Types.DOUBLE, null)).isEqualTo(new BigDecimal("0.1"));
    assertThat(Arguments.of(new String[] {"2024-03-01", null}, Types.DATE, null))
        .isEqualTo(Arrays.asList(DAY, null));
    assertThatThrownBy(() -> Arguments.of(1.5, Types.BIGINT, null))
        .isInstanceOf(SQLDataException.class);
    assertThatThrownBy(() -> Arguments.of(Double.NaN, Types.OTHER, null))
        .hasMessageContaining("finite");
    assertThatThrownBy(() -> Arguments.of(new char[1], Types.OTHER, null))
        .hasMessageContaining("char[] cannot be bound");
  }
}
