package dev.tacit.reference;

import io.trino.tpch.Distributions;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;

/**
 * Draws the substitution parameters of TPC-H's queries, as clause 2.4 of its specification says.
 */
final class TpchConstants {
  private static final Distributions WORDS = Distributions.getDefaultDistributions();
  private static final List<String> NATIONS = WORDS.getNations().getValues();
  private static final List<String> REGIONS = WORDS.getRegions().getValues();
  private static final List<String> COLORS = WORDS.getPartColors().getValues();
  private static final LocalDate START = LocalDate.of(1993, 1, 1);

  private final Random random;
  private final double scaleFactor;

  TpchConstants(Random random, double scaleFactor) {
    this.random = random;
    this.scaleFactor = scaleFactor;
  }

  /** The values of a query's placeholders, by the specification's names. */
  Map<String, ?> draw(String query) {
    return switch (query) {
      case "Q1" -> Map.of("DELTA", between(60, 120));
      case "Q2" -> Map.of("SIZE", between(1, 50), "TYPE", syllables(2, 3), "REGION", any(REGIONS));
      case "Q3" ->
          Map.of(
              "SEGMENT",
              any(WORDS.getMarketSegments().getValues()),
              "DATE",
              LocalDate.of(1995, 3, between(1, 31)));
      case "Q4", "Q15" -> Map.of("DATE", START.plusMonths(between(0, 57)));
      case "Q5" -> Map.of("REGION", any(REGIONS), "DATE", year());
      case "Q6" ->
          Map.of(
              "DATE",
              year(),
              "DISCOUNT",
              BigDecimal.valueOf(between(2, 9), 2),
              "QUANTITY",
              between(24, 25));
      case "Q7" -> distinct("NATION", 2, NATIONS, Map.of());
      case "Q8" -> {
        int nation = random.nextInt(NATIONS.size());
        // The generator keeps a nation's region as its weight.
        String region = REGIONS.get(WORDS.getNations().getWeight(nation));
        yield Map.of("NATION", NATIONS.get(nation), "REGION", region, "TYPE", syllables(0, 3));
      }
      case "Q9" -> Map.of("COLOR", any(COLORS));
      case "Q10" -> Map.of("DATE", START.plusMonths(between(1, 24)));
      case "Q11" -> Map.of("NATION", any(NATIONS), "FRACTION", fraction());
      case "Q12" ->
          distinct("SHIPMODE", 2, WORDS.getShipModes().getValues(), Map.of("DATE", year()));
      case "Q13" ->
          Map.of(
              "WORD1",
              any(List.of("special", "pending", "unusual", "express")),
              "WORD2",
              any(List.of("packages", "requests", "accounts", "deposits")));
      case "Q14" -> Map.of("DATE", START.plusMonths(between(0, 59)));
      case "Q16" ->
          distinct("SIZE", 8, range(1, 50), Map.of("BRAND", brand(), "TYPE", syllables(0, 2)));
      case "Q17" ->
          Map.of("BRAND", brand(), "CONTAINER", any(WORDS.getPartContainers().getValues()));
      case "Q18" -> Map.of("QUANTITY", between(312, 315));
      case "Q19" ->
          Map.of(
              "QUANTITY1",
              between(1, 10),
              "QUANTITY2",
              between(10, 20),
              "QUANTITY3",
              between(20, 30),
              "BRAND1",
              brand(),
              "BRAND2",
              brand(),
              "BRAND3",
              brand());
      case "Q20" -> Map.of("COLOR", any(COLORS), "DATE", year(), "NATION", any(NATIONS));
      case "Q21" -> Map.of("NATION", any(NATIONS));
      // A country code is a nation's key plus 10.
      case "Q22" -> distinct("I", 7, range(10, 34), Map.of());
      default -> throw new IllegalArgumentException("TPC-H has no query " + query);
    };
  }

  private int between(int least, int most) {
    return random.nextInt(least, most + 1);
  }

  private String any(List<String> values) {
    return values.get(random.nextInt(values.size()));
  }

  private LocalDate year() {
    return START.plusYears(between(0, 4));
  }

  private String brand() {
    return "Brand#" + between(1, 5) + between(1, 5);
  }

  /** Some of the three words of a part's type. */
  private String syllables(int from, int to) {
    return String.join(
        " ", List.of(any(WORDS.getPartTypes().getValues()).split(" ", -1)).subList(from, to));
  }

  private String fraction() {
    return new BigDecimal("0.0001")
        .divide(BigDecimal.valueOf(scaleFactor), 10, RoundingMode.HALF_UP)
        .stripTrailingZeros()
        .toPlainString();
  }

  /** The other constants, with different values for the placeholders NAME1, NAME2 and so on. */
  private Map<String, ?> distinct(String name, int count, List<?> values, Map<String, ?> others) {
    List<Object> shuffled = new ArrayList<>(values);
    Collections.shuffle(shuffled, random);
    Map<String, Object> constants = new HashMap<>(others);
    IntStream.range(0, count).forEach(i -> constants.put(name + (i + 1), shuffled.get(i)));
    return constants;
  }

  private static List<Integer> range(int least, int most) {
    return IntStream.rangeClosed(least, most).boxed().toList();
  }
}
