package dev.tacit.files;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.table.DataType;
import dev.tacit.sql.type.SessionZone;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DatesTest extends FileFixture {
  @Test
  void anyDateColumnSettlesTheOrder() {
    String monthFirst = "a,b\n07/01/2021,06/30/2024\n";
    assertFirstColumn(csv(monthFirst), DataType.DATE, date("2021-07-01"));
    assertFirstColumn(csv(monthFirst, "--columns", "a"), DataType.DATE, date("2021-07-01"));
    TableFile dayFirst = csv("a,b\n07.01.2021,30.06.2024 10:00\n");
    assertFirstColumn(dayFirst, DataType.DATE, date("2021-01-07"));
    assertNote(dayFirst, "day first");
  }

  @Test
  void anUnsettledOrderIsRefused() {
    assertBadFile(() -> csv("a,b\n07/01/2021,2024-06-30\n"), "line 2, column 1", "--date-format");
    assertBadFile(() -> csv("a,b\n13/01/2021,06/30/2024\n"), "disagree", "--date-format");
    assertBadFile(() -> column("13/01/2021 01/13/2021 14/01/2021"), "line 3", "--date-format");
    assertFirstColumn(column("01/01/2021"), DataType.DATE, date("2021-01-01"));
  }

  @Test
  void aFormatSettlesTheOrderOfEveryColumn() {
    TableFile file =
        csv("a,b,c\n07/01/2021,02-03-2021 1:05 PM,2021-02-03\n", "--date-format", "%d/%m/%Y");
    assertThat(rows(file))
        .containsExactly(
            row(date("2021-01-07"), timestamp("2021-03-02T13:05"), date("2021-02-03")));
    assertBadFile(
        () -> column("06/30/2024", "--date-format", "%d/%m/%Y"), "line 2", "--date-format");
    assertBadFile(() -> column("2021-01-02 2021-01-13", "--date-format", "%Y-%d-%m"), "line 3");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "2021/09/01",
        "2021.09.01",
        "1 Sep 2021",
        "01-SEP-2021",
        "1. September 2021",
        "1st Sept 2021",
        "2021-Sep-01",
        "Sep 1, 2021",
        "Sept. 1 2021",
        "Wednesday, September 1st, 2021"
      })
  void aYearFirstOrANamedMonthNeedsNoOption(String day) {
    assertFirstColumn(csv("v\n\"" + day + "\""), DataType.DATE, date("2021-09-01"));
    for (String time : List.of(" 13:05", ", 1:05:00\u202FPM")) {
      assertFirstColumn(
          csv("v\n\"" + day + time + "\""), DataType.TIMESTAMP, timestamp("2021-09-01T13:05"));
    }
    assertFirstColumn(
        csv("v\n\"" + day + " 13:05:00 GMT\""),
        DataType.TIMESTAMPTZ,
        Instant.parse("2021-09-01T13:05:00Z"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"01/09/21", "21-Sep-01", "1 Okt 2021"})
  void aShortYearOrAnotherLanguageIsNotGuessed(String day) {
    TableFile file = csv("v\n" + day);
    assertFirstColumn(file, DataType.TEXT, day);
    assertNote(file, "--date-format");
  }

  @Test
  void serialDatesAreNumbers() {
    TableFile file = csv("order_date,update\n45322,45322\n");
    assertThat(rows(file)).containsExactly(row(45322L, 45322L));
    assertThat(file.notes()).singleElement().asString().contains("order_date", "serial");
  }

  @Test
  void readsOtherFormsByFormat() {
    assertFirstColumn(
        column("20210701", "--date-format", "%Y%m%d"), DataType.DATE, date("2021-07-01"));
    assertFirstColumn(column("2021111", "--date-format", "%Y%m%d"), DataType.integer(7), 2021111L);
    assertFirstColumn(
        column("1-Jul-68 2-MARCH-69", "--date-format", "%-d-%b-%y"),
        DataType.DATE,
        date("2068-07-01"),
        date("1969-03-02"));
    assertFirstColumn(
        csv("v\nThu 2021-07-01 12.30 AM +0100\n", "--date-format", "%a %F %I.%M %p %z"),
        DataType.TIMESTAMPTZ,
        Instant.parse("2021-06-30T23:30:00Z"));
    assertNote(column("07/01/21"), "--date-format");
  }

  @ParameterizedTest
  @ValueSource(strings = {"dd/MM/yyyy", "%m/%Y", "%Y-%m-%d %Q", "%F %I:%M", "%F %", "%Y-%M-%d"})
  void refusesBadFormats(String format) {
    assertRefused(
        ErrorCode.BAD_REQUEST, () -> column("1", "--date-format", format), "--date-format");
  }

  @Test
  void timesWithAnOffsetAreInstantsAndTheOthersBesideThemAreInTheSessionsZone() {
    TableFile file =
        SessionZone.within(
            ZoneId.of("America/New_York"),
            () -> column("2021-07-01T01:00:00+02:00 2021-07-01 2021-12-01T06:00:00Z"));
    assertFirstColumn(
        file,
        DataType.TIMESTAMPTZ,
        Instant.parse("2021-06-30T23:00:00Z"),
        Instant.parse("2021-07-01T04:00:00Z"),
        Instant.parse("2021-12-01T06:00:00Z"));
    assertNote(file, "1 value(s) without an offset, read in the time zone America/New_York");
  }

  @Test
  void timestampsAreUtcToTheMicrosecond() {
    assertFirstColumn(
        column(
            "2021-07-01T01:00:00.25+02:00 2021-07-01 2021-07-01T06:00:00.123456000Z",
            "--type",
            "v=TIMESTAMP"),
        DataType.TIMESTAMP,
        timestamp("2021-06-30T23:00:00.25"),
        timestamp("2021-07-01T00:00"),
        timestamp("2021-07-01T06:00:00.123456"));
    String fine = "2021-07-01T23:59:59.9999995";
    assertBadFile(() -> column(fine), "microsecond", "--type v=TIMESTAMP");
    TableFile rounded = column(fine, "--type", "v=TIMESTAMP");
    assertFirstColumn(rounded, DataType.TIMESTAMP, timestamp("2021-07-02T00:00"));
    assertNote(rounded, "Rounded 1 value");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "2023-02-29",
        "0000-01-01",
        "2021-07-01T24:00",
        "9999-12-31T23:00-02",
        "0001-01-01T00:00+01"
      })
  void anImpossibleDateAmongDatesIsABadRow(String value) {
    assertBadFile(() -> column("2024-02-29 " + value), "line 3, column 1", value);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "1234-56-78",
        "2024.1.2",
        "555-12-1234",
        "10.1.2021.5",
        "1-Mayor-2021",
        "May-2021-1"
      })
  void codesStayText(String value) {
    assertFirstColumn(column(value), DataType.TEXT, value);
  }

  @Test
  void agreesWithJavaTime() {
    Random random = new Random(5);
    DateTimeFormatter format = DateTimeFormatter.ofPattern("d/M/uuuu h:mm:ss a", Locale.US);
    List<LocalDateTime> times =
        random
            .longs(5_000, -62_135_596_800L, 253_402_300_800L)
            .mapToObj(second -> LocalDateTime.ofEpochSecond(second, 0, ZoneOffset.UTC))
            .toList();
    String text = times.stream().map(format::format).collect(Collectors.joining("\n", "v\n", ""));
    // Newer JDKs put a narrow space before AM and PM.
    assertFirstColumn(csv(text.replaceAll("\\h", " ")), DataType.TIMESTAMP, times.toArray());
  }
}
