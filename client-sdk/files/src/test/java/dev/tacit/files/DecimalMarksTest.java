package dev.tacit.files;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tacit.protocol.table.Column;
import dev.tacit.protocol.table.DataType;
import java.math.BigDecimal;
import java.text.DecimalFormat;
import java.text.DecimalFormatSymbols;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class DecimalMarksTest extends FileFixture {
  /** A file whose columns a and b hold these values, which are parted by slashes. */
  private TableFile table(String delimiter, String a, String b, String... flags) {
    String[] first = a.split("/", 0);
    String[] second = b.split("/", 0);
    StringBuilder text = new StringBuilder("a" + delimiter + "b\n");
    for (int i = 0; i < first.length; i++) {
      text.append('"' + first[i] + '"' + delimiter + '"' + second[i % second.length] + "\"\n");
    }
    return csv(text.toString().replace("→", "\t"), flags);
  }

  private static String first(TableFile file) {
    return rows(file).stream()
        .map(row -> row.get(0) instanceof String text ? "text " + text : row.get(0).toString())
        .collect(Collectors.joining("/"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '#',
      quoteCharacter = '`',
      textBlock =
          """
          ; # 1,5/-2          # x       # 1.5/-2.0       # '1,5' at line 2 is read as 1.5
          ; # 1.234,5/1.000   # x       # 1234.5/1000.0  # '1.234,5' at line 2 is read as 1234.5
          ; # 1.234.567       # x       # 1234567        # thousands separators
          ; # 0,125           # x       # 0.125          # decimal comma
          ; # 1234,567        # x       # 1234.567       # decimal comma
          ; # 1,5E+3/−2,5     # x       # 1500.0/-2.5    # decimal comma
          ; # 1'234.50        # x       # 1234.5         # thousands separators
          ; # 1.234           # 2,5     # 1234           # comma because of '2,5' at line 2
          ; # 1,234           # 2,5     # 1.234          # comma because of '2,5' at line 2
          ; # 1.234           # 2.5     # 1.234          # point because of '2.5' at line 2
          ; # 1,234           # 2.5     # 1234           # point because of '2.5' at line 2
          , # 1,234/5         # x       # 1234/5         # pass --decimal comma
          , # 1,234.5         # x       # 1234.5         # thousands separators
          , # 12,34,567       # x       # 1234567        # thousands separators
          , # 1 234 567       # x       # 1234567        # thousands separators
          , # 1.234           # 1.234,5 # 1234           # comma because of
          → # 1,5             # x       # 1.5            # decimal comma
          → # 1.234           # x       # 1.234          # pass --decimal comma
          → # 1,2             # 2.5     # text 1,2       # pass --decimal comma
          , # 1,2             # x       # text 1,2       # pass --decimal comma
          , # 192.168.100.200 # x       # text 192.168.100.200 # pass --decimal comma
          ; # 1,5/2.5         # x       # text 1,5/text 2.5    # another decimal mark
          ; # 1,23,4          # x       # text 1,23,4    # If it is a number
          ; # 01,5            # x       # text 01,5      # looks like a code
          ; # 1,5/NA          # x       # text 1,5/text NA     # --null
          , # (1.50)          # x       # text (1.50)    # If it is a number
          , # 1.50-           # x       # text 1.50-     # If it is a number
          , # 12 kg           # x       # text 12 kg     # If it is a number
          """)
  void whatWasAssumedIsSaid(String delimiter, String a, String b, String values, String note) {
    for (TableFile file :
        List.of(table(delimiter, a, b), table(delimiter, a, b, "--columns", "a"))) {
      assertThat(first(file)).isEqualTo(values);
      assertNote(file, note);
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '#',
      textBlock =
          """
          ; # 1.234 # x     # 1.234 # 1234
          ; # 1,234 # 7     # 1234  # 1.234
          ; # 1.234 # 01.02 # 1.234 # 1234
          → # 1,234 # x     # 1234  # 1.234
          , # 1,234 # 2,5   # 1234  # 1.234
          """)
  void anUnsettledMarkIsRefused(String delimiter, String a, String b, String point, String comma) {
    assertBadFile(() -> table(delimiter, a, b), "line 2, column 1 (a)", a, "--decimal comma");
    assertThat(first(table(delimiter, a, b, "--decimal", "point"))).isEqualTo(point);
    assertThat(first(table(delimiter, a, b, "--decimal", "comma"))).isEqualTo(comma);
  }

  @Test
  void columnsThatDisagreeSettleNothing() {
    assertBadFile(() -> csv("a;b;c\n1.234;1,5;2.5\n"), "column 1 (a)", "--decimal");
    assertThat(rows(csv("b;c\n1,5;2.5\n"))).containsExactly(row(decimal("1.5"), decimal("2.5")));
  }

  @Test
  void theLastRowCanSettleTheMark() {
    String many = "a;b\n" + "1.234;x\n".repeat(5_000);
    assertThat(rows(csv(many + "0,5;x\n"))).startsWith(row(decimal("1234.0"), "x"));
    assertThat(rows(csv(many + "0.5;x\n"))).startsWith(row(decimal("1.234"), "x"));
  }

  @Test
  void aTypeOrATableDoesNotChangeTheMark() {
    assertThat(first(table(";", "1.234", "2,5", "--type", "a=BIGINT"))).isEqualTo("1234");
    assertThat(first(table(";", "1,234", "2,5", "--type", "a=DECIMAL(3,2)"))).isEqualTo("1.23");
    assertBadFile(() -> table(";", "1,234", "2,5", "--type", "a=BIGINT"), "does not fit BIGINT");
    existing =
        List.of(new Column("a", DataType.integer(4), false), new Column("b", DataType.TEXT, false));
    assertBadFile(() -> table(";", "1.234", "x"), "--decimal");
    assertBadFile(() -> table(";", "1,5/2.5", "x"), "another decimal mark");
    assertBadFile(() -> table(";", "2.5", "x", "--decimal", "comma"), "with a decimal comma");
    assertThat(first(table(",", "1,5", "x"))).isEqualTo("1.5");
  }

  @ParameterizedTest
  @ValueSource(strings = {"en-US", "de-DE", "de-CH", "fr-FR", "sv-SE", "pt-BR", "ru-RU"})
  void agreesWithTheJdksLocales(String locale) {
    Random random = new Random(3);
    DecimalFormat format =
        new DecimalFormat(
            "#,##0.###", DecimalFormatSymbols.getInstance(Locale.forLanguageTag(locale)));
    List<BigDecimal> values =
        Stream.generate(() -> BigDecimal.valueOf(random.nextLong() >> random.nextInt(64), 3))
            .limit(2_000)
            .toList();
    TableFile file =
        table(";", values.stream().map(format::format).collect(Collectors.joining("/")), "x");
    assertThat(rows(file).stream().map(row -> row.get(0))).isEqualTo(values);
  }
}
