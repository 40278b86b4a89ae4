package dev.tacit.files;

import java.math.BigDecimal;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Finds texts of a column that are one number. As prices, 1.1 and 1.10 are the same, and as
 * versions they are not.
 */
final class Spellings {
  private static final int MAX_KEPT = 256;
  private static final int MAX_LENGTH = 50;
  private static final Pattern LABEL_NAME =
      words("ver|version|release|rev|revision|build|firmware|section|chapter|clause|code|icd\\d*");
  private static final Pattern QUANTITY_NAME =
      words(
          "price|cost|amount|amt|total|sum|fee|fare|tip|tax|rate|discount|salary|wage|pay|revenue"
              + "|balance|value|usd|eur|gbp|quantity|qty|weight|height|length|score|percent|ratio");

  /** Two texts of one number. */
  private record Twins(Cell first, Cell second, boolean fractional) {}

  private final Field field;
  private final Map<String, Cell> kept = new LinkedHashMap<>();
  private boolean keptAll = true;
  private boolean likeVersions = true;
  private int fewestPlaces = Integer.MAX_VALUE;

  /** The value with the most places among those that end in a zero after the mark. */
  private @Nullable Cell padded;

  private int paddedPlaces;

  /** The first value like 1.10, which as a number is shown as 1.1. */
  private @Nullable Cell shortened;

  Spellings(Field field) {
    this.field = field;
  }

  private static Pattern words(String choices) {
    return Pattern.compile("(^|[^a-zA-Z]|(?<=[a-z])(?=[A-Z]))(?i:(" + choices + ")s?)(?![a-z])");
  }

  void add(long position, String text, NumberScanner number) {
    String plain = number.plain();
    int places = number.writtenPlaces();
    likeVersions = likeVersions && number.likeVersion() && text.contains(plain);
    fewestPlaces = Math.min(fewestPlaces, places);
    if (!number.hasExponent() && places > number.scale()) {
      if (places > paddedPlaces) {
        padded = new Cell(position, text);
        paddedPlaces = places;
      }
      if (shortened == null && number.scale() > 0) {
        shortened = new Cell(position, text);
      }
    }
    if (keptAll && !kept.containsKey(plain)) {
      keptAll = kept.size() < MAX_KEPT && text.length() <= MAX_LENGTH && number.modestExponent();
      if (keptAll) {
        kept.put(plain, new Cell(position, text));
      }
    }
  }

  /** Why the column is better left as text, if its name or its values speak of versions. */
  Optional<String> againstNumbers() {
    if (QUANTITY_NAME.matcher(field.name()).find()) {
      return Optional.empty();
    }
    boolean named = LABEL_NAME.matcher(field.name()).find();
    return twins()
        .filter(twins -> named || (likeVersions && twins.fractional))
        .map(twins -> both(twins) + " would be one number")
        .or(
            () ->
                Optional.ofNullable(named ? shortened : null)
                    .map(cell -> field.describe(cell) + " would lose its last zero"));
  }

  /** What reading the column as numbers merges, or may merge. */
  Optional<String> merged() {
    return twins()
        .map(twins -> both(twins) + " are the same")
        .or(
            () ->
                Optional.ofNullable(!keptAll && paddedPlaces > fewestPlaces ? padded : null)
                    .map(cell -> field.describe(cell) + " is the same without its last zero"));
  }

  private String both(Twins twins) {
    return field.describe(twins.first) + " and " + field.describe(twins.second);
  }

  /** A pair like 1.1 and 1.10 comes before one like 1 and 1.0. */
  private Optional<Twins> twins() {
    Map<BigDecimal, Cell> values = new TreeMap<>();
    Twins found = null;
    for (Map.Entry<String, Cell> spelling : kept.entrySet()) {
      BigDecimal value = new BigDecimal(spelling.getKey());
      Cell first = values.putIfAbsent(value, spelling.getValue());
      if (first != null && (found == null || !found.fractional)) {
        found = new Twins(first, spelling.getValue(), value.stripTrailingZeros().scale() > 0);
      }
    }
    return Optional.ofNullable(found);
  }
}
