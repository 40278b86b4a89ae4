package dev.tacit.testkit;

import java.io.IOException;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.List;
import java.util.Random;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** The queries of constants.txt, with constants of every type that each blank allows. */
public final class ConstantForms {
  /** Every number of a {@link #marked} query starts so. */
  public static final String MARK = "917431";

  public static final String COLUMNS =
      "id BIGINT, qty BIGINT, pay DECIMAL(4,1), sold DATE, paid BOOLEAN, city VARCHAR, seen"
          + " TIMESTAMP";

  private static final Pattern BLANK = Pattern.compile("\\{(\\w)}");
  private static final List<String> DIVISORS =
      List.of("2", "(-3)", "2.0", "(-0.25)", "1e1", "'4'", "5000000000", "NULL");

  /** All are sums of a few powers of two, so that PostgreSQL's own sums round little. */
  private static final List<String> FLOATS =
      List.of("2::float8", "(-0.25)::float8", "3::float8", "1.5::real");

  private ConstantForms() {}

  static List<String> all() throws IOException {
    return SqlScript.lines("constants");
  }

  /** A table with {@link #COLUMNS}, as CSV. */
  public static String table(int rows, Random random) {
    Function<Object, Object> orNull = value -> random.nextInt(6) == 0 ? "" : value;
    return IntStream.rangeClosed(1, rows)
        .mapToObj(
            id ->
                "%d,%s,%s,%s,%s,%s,%s"
                    .formatted(
                        id,
                        orNull.apply(id == 1 ? 0 : random.nextInt(7) - 2),
                        BigDecimal.valueOf(random.nextInt(25) - 5, 1),
                        orNull.apply(LocalDate.of(2024, 3, 1 + random.nextInt(9))),
                        orNull.apply(random.nextBoolean()),
                        List.of("Oslo", "Lima", "Goa").get(random.nextInt(3)),
                        id % 5 == 0 ? "" : "2024-03-%02d %02d:00".formatted(3 + id % 9, id + 3)))
        .collect(Collectors.joining("\n", "id,qty,pay,sold,paid,city,seen\n", "\n"));
  }

  /** The counts of rows, {k} and {o}, always add up to a number from 5 to 8. */
  public static String drawn(String form, Random random) {
    return drawn(form, random, false);
  }

  /** With {@code floating}, most numbers are doubles or REALs. */
  public static String drawn(String form, Random random, boolean floating) {
    return fill(
        form,
        blank -> {
          List<String> choices =
              switch (floating && "ndz".contains(blank) && random.nextInt(4) > 0
                  ? blank + "f"
                  : blank) {
                case "nf", "df" -> FLOATS;
                case "zf" -> List.of("0::float8", "0::real");
                case "v" ->
                    List.of("'1 day'", "'24:00'::interval", "'-1 mon 3 h'::interval", "NULL");
                case "h" -> List.of("'10:00'", "TIME '23:59:59.5'", "NULL");
                case "s" -> List.of("'Goa'", "'Lima  '", "'Os'::char(3)", "NULL");
                case "n" -> random.nextInt(4) == 0 ? List.of("0", "0.0") : DIVISORS;
                case "d" -> DIVISORS;
                case "z" -> List.of("0", "0.0", "'0'");
                case "i" -> List.of("0", "1", "(-2)");
                case "c" -> List.of("1", "2", "7");
                case "f" -> List.of("0", "0.25", "0.5", "1");
                case "k" -> List.of("5", "6");
                case "o" -> List.of("0", "1", "2");
                case "w" ->
                    List.of(
                        "DATE '2024-03-04'",
                        "TIMESTAMP '2024-03-06 12:00:00'",
                        "TIMESTAMPTZ '2024-03-05 01:00:00+02'");
                case "t" ->
                    List.of(
                        "DATE '2024-03-04'",
                        "TIMESTAMP '2024-03-06 12:00:00'",
                        "'2024-03-02'",
                        "NULL");
                default -> throw new IllegalArgumentException(blank);
              };
          return choices.get(random.nextInt(choices.size()));
        });
  }

  public static String marked(String form) {
    return fill(
        form,
        blank ->
            switch (blank) {
              case "f" -> "0." + MARK;
              case "t", "w" -> "(DATE '2024-01-01' + " + MARK + ")";
              case "v" -> "'" + MARK + " s'::interval";
              case "h" -> "'10:00:00." + MARK + "'";
              case "s" -> "'" + MARK + "'";
              case "z" -> "(" + MARK + " - " + MARK + ")";
              default -> MARK;
            });
  }

  private static String fill(String form, Function<String, String> constant) {
    return BLANK.matcher(form).replaceAll(blank -> constant.apply(blank.group(1)));
  }
}
