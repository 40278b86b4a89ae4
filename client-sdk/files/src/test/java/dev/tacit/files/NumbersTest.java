package dev.tacit.files;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tacit.protocol.table.DataType;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class NumbersTest extends FileFixture {
  @ParameterizedTest
  @CsvSource({
    "version, 1.4 1.40 1.1 1.10",
    "v, 1.4 1.40 1.1 1.10",
    "appVersion, 1.9 1.10 1.11",
    "os_release, 22.04 22.10",
    "version, 1 1.0",
  })
  void versionsStayApart(String name, String values) {
    TableFile file = csv(name + "\n" + values.replace(' ', '\n') + "\n");
    assertFirstColumn(file, DataType.TEXT, (Object[]) values.split(" "));
    assertNote(file, "may hold versions. For numbers, use --type " + name + "=DECIMAL");
  }

  @ParameterizedTest
  @CsvSource({"unit_price, 1.5 1.50 2", "x, 1.5 1.50 2.05", "x, 1.5 1.50 -3", "x, 2 2.0 3.5"})
  void quantitiesThatAreSpelledTwoWaysAreNumbersWithANote(String name, String values) {
    TableFile file = csv(name + "\n" + values.replace(' ', '\n') + "\n");
    assertThat(file.columns().get(0).type().numeric()).isTrue();
    assertNote(file, "at line 3 are the same");
  }

  @Test
  void aMergeIsNotedAmongManyValuesAndInAnAppend() {
    String many = IntStream.range(0, 1000).mapToObj(i -> i + ".1 ").collect(Collectors.joining());
    assertNote(column(many + "999.10"), "'999.10' at line 1002 is the same without its last zero");
    assertThat(column("1.50 2.25 3.10").notes()).isEmpty();
    assertThat(column("1.5 1.50", "--type", "v=DECIMAL").notes()).isEmpty();
    existing = column("1.2").columns();
    assertNote(column("1.1 1.10"), "are the same");
  }

  @Test
  void theLastRowCanChangeTheType() {
    String many = "1 ".repeat(50_000);
    assertThat(types(column(many + "2.25"))).containsExactly("DECIMAL(3,2)");
    assertThat(types(column(many + "x"))).containsExactly("VARCHAR");
  }

  @Test
  void wholeNumbersAreIntegersWhileTheyFitALong() {
    assertFirstColumn(column("0 -123 +45"), DataType.integer(3), 0L, -123L, 45L);
    assertFirstColumn(
        column(Long.MIN_VALUE + " " + Long.MAX_VALUE),
        DataType.BIGINT,
        Long.MIN_VALUE,
        Long.MAX_VALUE);
    assertFirstColumn(
        column("9223372036854775808"), DataType.decimal(19, 0), decimal("9223372036854775808"));
    assertFirstColumn(
        column("12345678901234567891"), DataType.decimal(20, 0), decimal("12345678901234567891"));
  }

  @Test
  void decimalsGetTheSmallestExactType() {
    assertFirstColumn(
        column("10.500 -.25"), DataType.decimal(4, 2), decimal("10.50"), decimal("-0.25"));
    assertFirstColumn(column("0.05"), DataType.decimal(2, 2), decimal("0.05"));
    assertFirstColumn(column("10.00 0.0"), DataType.decimal(2, 0), decimal("10"), decimal("0"));
    assertFirstColumn(
        column("1E3 2.5e-1"), DataType.decimal(6, 2), decimal("1000.00"), decimal("0.25"));
    assertFirstColumn(column("1e3 7"), DataType.decimal(4, 0), decimal("1000"), decimal("7"));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "42 042",
        "1.5 00.5",
        "0E0 0E8",
        "0e8",
        "1E5 123",
        "+14155550123",
        "1e",
        "1e+",
        "-",
        ".",
        "1.2.3",
        "NaN 1",
        "１２"
      })
  void codesStayText(String values) {
    assertFirstColumn(column(values), DataType.TEXT, (Object[]) values.split(" "));
  }

  @Test
  void moreThan38DigitsNeedAType() {
    String values = "1" + "0".repeat(30) + " 0.123456789";
    assertBadFile(
        () -> column(values), "line 3, column 1", "--type v=VARCHAR", "--type \"v=DECIMAL(38,7)\"");
    assertFirstColumn(
        column(values, "--type", "v=VARCHAR"), DataType.TEXT, (Object[]) values.split(" "));
    assertBadFile(() -> column("1e99999999999"), "--type");
  }

  @Test
  void aGivenScaleRoundsHalfAwayFromZero() {
    TableFile file = column("1.005 -1.005 02.5 0.005 1e-99999999999", "--type", "v=numeric(3, 2)");
    assertFirstColumn(
        file,
        DataType.decimal(3, 2),
        Stream.of("1.01", "-1.01", "2.50", "0.01", "0.00").map(BigDecimal::new).toArray());
    assertNote(file, "Rounded 4 value");
    assertBadFile(() -> column("9.995", "--type", "v=DECIMAL(3,2)"), "line 2", "DECIMAL(3,2)");
    assertBadFile(() -> column("1 1.5", "--type", "v=BIGINT"), "line 3", "BIGINT");
    assertFirstColumn(column("007 1.0", "--type", "v=BIGINT"), DataType.integer(1), 7L, 1L);
  }

  @Test
  void agreesWithBigDecimal() {
    Random random = new Random(11);
    NumberScanner number = new NumberScanner();
    for (int i = 0; i < 20_000; i++) {
      BigInteger digits =
          new BigInteger(random.nextInt(100), random)
              .multiply(BigInteger.TEN.pow(random.nextInt(4)));
      BigDecimal value =
          new BigDecimal(random.nextBoolean() ? digits : digits.negate(), random.nextInt(30) - 5);
      String text = random.nextBoolean() ? value.toString() : value.toPlainString();
      int scale = random.nextInt(20);
      BigInteger whole = value.toBigInteger();
      assertThat(number.scan(text)).as(text).isTrue();
      assertThat(number.scale())
          .as(text)
          .isEqualTo(Math.max(0, value.stripTrailingZeros().scale()));
      assertThat(number.integerDigits())
          .as(text)
          .isEqualTo(whole.signum() == 0 ? 0 : whole.abs().toString().length());
      assertThat(number.toDecimal(scale))
          .as(text)
          .isEqualTo(value.setScale(scale, RoundingMode.HALF_UP));
      assertThat(number.fitsLong())
          .as(text)
          .isEqualTo(number.scale() == 0 && whole.bitLength() < 64);
    }
  }
}
