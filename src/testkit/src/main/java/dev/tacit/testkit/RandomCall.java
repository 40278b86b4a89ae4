package dev.tacit.testkit;

import java.io.IOException;
import java.io.InputStream;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** The calls of functions.txt, with random arguments. */
public final class RandomCall {
  /** A column for each kind of blank that stands for a value, named after it. */
  public static final String COLUMNS =
      "id BIGINT, i BIGINT, n DECIMAL(12,3), f DOUBLE PRECISION, s VARCHAR, d DATE, t TIMESTAMP, z"
          + " TIMESTAMPTZ";

  private static final Pattern BLANK = Pattern.compile("\\{(\\w)}");
  private static final Pattern WEIGHT = Pattern.compile("(?:(\\d+) )?(.*)");

  private static final List<String> TIMES =
      List.of(
          "2024-03-10 06:59:59.5",
          "2024-03-10 02:30:00",
          "2024-11-03 05:30:00",
          "2024-11-03 06:10:00",
          "2024-02-29 12:00:00",
          "2021-01-03 00:00:00",
          "2000-12-31 23:59:59.999999",
          "2001-01-31 13:01:02.03",
          "1880-06-01 12:00:00",
          "0987-09-11 21:22:23");

  private static final String[] UNITS =
      ("millennium century decade year quarter month week day hour minute second milliseconds"
              + " microseconds dow isodow doy isoyear julian epoch")
          .split(" ");

  private static final int TRUNCATING_UNITS = 13;

  private final Random random;

  /** How a call's values are written. */
  public enum Values {
    CONSTANTS,
    /** The first is a column. */
    COLUMN,
    /** The first is a column, and the others are in PUBLIC(). */
    COLUMN_AND_PUBLIC
  }

  public RandomCall(Random random) {
    this.random = random;
  }

  /** Each line, and how many tries it deserves. */
  public static Map<String, Integer> forms() throws IOException {
    Map<String, Integer> forms = new LinkedHashMap<>();
    try (InputStream text = RandomCall.class.getResourceAsStream("/sql/functions.txt")) {
      for (String line : new String(text.readAllBytes(), StandardCharsets.UTF_8).lines().toList()) {
        Matcher parts = WEIGHT.matcher(line);
        if (parts.matches() && !line.startsWith("#")) {
          forms.put(parts.group(2), parts.group(1) == null ? 1 : Integer.parseInt(parts.group(1)));
        }
      }
    }
    return forms;
  }

  /** The values of a row with {@link #COLUMNS}, as text. */
  public List<String> row(int id) {
    String time = TIMES.get(id % TIMES.size());
    return List.of(
        "" + id,
        "" + (1 + random.nextInt(9)),
        BigDecimal.valueOf(1 + random.nextInt(99_999), 3).toString(),
        "" + (1 + random.nextInt(999)) / 100.0,
        "a" + text(),
        time.substring(0, 10),
        time,
        time + "Z");
  }

  public String fill(String form, Values values) {
    boolean[] first = {values != Values.CONSTANTS};
    return BLANK
        .matcher(form)
        .replaceAll(
            match -> {
              String blank = match.group(1);
              if (first[0] && "infsdtz".contains(blank)) {
                first[0] = false;
                // PostgreSQL's counts and positions are INTEGERs.
                return blank.equals("i") ? "i::int" : blank;
              }
              String constant = constant(blank);
              return Matcher.quoteReplacement(
                  values == Values.COLUMN_AND_PUBLIC && !"uvR".contains(blank)
                      ? "PUBLIC(" + constant + ")"
                      : constant);
            });
  }

  private String constant(String blank) {
    boolean absent = random.nextInt(40) == 0;
    return switch (blank) {
      case "i" -> absent ? "NULL::int" : "(" + (random.nextInt(12) - 2) + ")";
      case "n" -> absent ? "NULL::numeric" : "(" + number() + ")::numeric";
      case "f" -> absent ? "NULL::float8" : "(" + number() + ")::float8";
      case "s" -> absent ? "NULL::text" : "'" + text() + "'";
      case "d" -> "DATE '" + pick(TIMES).substring(0, 10) + "'";
      case "t" -> "TIMESTAMP '" + pick(TIMES) + "'";
      case "z" -> "TIMESTAMPTZ '" + pick(TIMES) + "Z'";
      case "w" ->
          pick("", "INTERVAL ")
              + pick("'15 minutes'", "'7 days'", "'1.5 seconds'", "'0'", "'1 month'");
      case "u" -> pick(UNITS);
      case "v" -> UNITS[random.nextInt(TRUNCATING_UNITS)];
      case "g" -> pick("''", "'i'", "'g'", "'gi'", "'ic'");
      case "r" -> "'" + regex(2) + "'";
      case "p" ->
          "'"
              + several(
                  5, "a b % % _ (a|b) [ab] [^a] [%_] []a] * + ? {1,2} . \\% \\d $ | é [[:alpha:]%]")
              + "'";
      case "N" -> "'" + numberFormat() + "'";
      case "T" -> "'" + timeFormat() + "'";
      case "S" -> "'" + several(6, "YYYY MM DD HH24 HH12 AM MI SS MS US FM : : -") + "'";
      case "R" -> reading();
      default -> throw new IllegalArgumentException(blank);
    };
  }

  private String number() {
    BigDecimal digits = new BigDecimal(new BigInteger(1 + random.nextInt(40), random));
    BigDecimal size = digits.movePointLeft(random.nextInt(digits.precision() + 3));
    return pick("", "", "", "", "-")
        + pick(
            "" + size,
            "" + size,
            "" + size,
            size.movePointLeft(digits.precision()).add(BigDecimal.ONE).toString(),
            pick("0", "1", "10", "0.5", "2.50", "99.995", "1e3", "12"));
  }

  private String text() {
    return several(8, "a a a b b b ab A B 1 22 _ - . é É ß 大 😀 ~").replace('~', ' ');
  }

  private String regex(int depth) {
    StringBuilder regex = new StringBuilder(random.nextInt(8) == 0 ? "^" : "");
    for (int parts = 1 + random.nextInt(3); parts > 0; parts--) {
      regex.append(
          depth > 0 && random.nextInt(3) == 0
              ? pick("(", "(", "(", "(?:")
                  + regex(depth - 1)
                  + pick("", "", "|" + regex(0), "|")
                  + ")"
              : random.nextInt(3) > 0
                  ? pick("a", "b", ".", "ab")
                  : one(
                      "[ab] [^a] \\w \\W \\d \\S \\s é A [A-Z] [[:upper:]] [[:alpha:]_] [[:punct:]]"
                          + " [\\d-] []a] \\. \\x61 { [b-a] ) \\b 😀"));
      regex.append(random.nextBoolean() ? "" : one("* * * + + ? ? ? {2} {0,2} {1,} *? {0}"));
    }
    return regex + (random.nextInt(8) == 0 ? "$" : "");
  }

  private String numberFormat() {
    return random.nextInt(5) == 0
        ? several(9, "9 9 9 0 . , D G FM S MI PL SG PR TH th ~ x \"9\"").replace('~', ' ')
        : pick("", "FM")
            + pick("", "", "", "S", "MI", "SG", "$")
            + several(8, "9 9 9 9 999 0 ,")
            + pick("", "." + several(5, "9 9 0"), "D99", ".00")
            + pick("", "", "", "S", "MI", "PL", "PR", "th", "%");
  }

  private String timeFormat() {
    return several(
            7,
            "YYYY YYY YY Y Y,YYY IYYY IYY IY I MM Mon MON mon Month MONTH month DD DDD D ID IDDD"
                + " Day DAY dy Dy HH HH12 HH24 hh24 MI SS MS US FF1 FF4 SSSS AM pm A.M. BC a.d. W"
                + " WW IW Q CC J RM rm OF TZH TZM FM FM TM TH th FX - - : ~ \"Week\" T \\\" é")
        .replace('~', ' ');
  }

  /** A text and its format, which often do not quite fit. */
  private String reading() {
    StringBuilder text = new StringBuilder();
    StringBuilder format = new StringBuilder();
    for (int fields = 1 + random.nextInt(5); fields > 0; fields--) {
      String[] choices =
          one("YYYY=2024=1999=24=-44 YY=24=99=2024 YYY=024=7 MM=02=2=12=13 FMMM=3 DD=29=01=7=31"
                  + " DDth=21st DDD=060=366 Mon=Feb=SEP=Sept Month=march=May Dy=Tue Day=monday"
                  + " HH24=23=00=24 HH12=12=01=0 HH=7 AM=pm=AM p.m.=A.M. MI=59=5=60 SS=07=59"
                  + " MS=3=045 US=12=000001 TZH=+05=-08=3 TZM=30 Q=2 \"T\"=T")
              .split("=", -1);
      String separator = pick("-", " ", "/", ":", "", "", ", ");
      format.append(choices[0]).append(separator);
      text.append(choices[1 + random.nextInt(choices.length - 1)])
          .append(random.nextInt(6) == 0 ? pick("", " ", "  ", ".", " - ") : separator);
    }
    return "'" + text + "', '" + format + "'";
  }

  private String several(int most, String choices) {
    return IntStream.range(0, random.nextInt(most + 1))
        .mapToObj(i -> one(choices))
        .collect(Collectors.joining());
  }

  private String one(String choices) {
    return pick(choices.split(" "));
  }

  private String pick(List<String> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  private String pick(String... choices) {
    return pick(List.of(choices));
  }
}
