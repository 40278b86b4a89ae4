package dev.tacit.protocol.table;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.google.common.collect.Maps;
import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import java.math.BigDecimal;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What keeps the aggregates of a table from showing its rows. */
@JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "kind")
@JsonSubTypes({
  @JsonSubTypes.Type(value = RowProtection.Exact.class, name = "exact"),
  @JsonSubTypes.Type(value = RowProtection.Noisy.class, name = "noisy")
})
public sealed interface RowProtection {
  /** Refuses a number out of its range, or a name that is not among the columns. */
  void check(List<Column> columns);

  /** At least as much as both give. Noise counts as more than a minimum size. */
  default RowProtection and(RowProtection other) {
    if (this instanceof Exact first && other instanceof Exact second) {
      return new Exact(Math.max(first.minGroup, second.minGroup));
    } else if (this instanceof Noisy first && other instanceof Noisy second) {
      Noisy unit = first.entity != null ? first : second;
      Map<String, Bounds> bounds = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
      bounds.putAll(first.bounds);
      bounds.putAll(second.bounds);
      return new Noisy(
          first.epsilon.min(second.epsilon),
          first.budget.min(second.budget),
          unit.entity,
          unit.entityRows,
          bounds);
    }
    return this instanceof Noisy ? this : other;
  }

  /** Refuses two that {@link #and} cannot join. */
  static void requireOneUnit(@Nullable RowProtection first, @Nullable RowProtection second) {
    if (first instanceof Noisy one
        && second instanceof Noisy other
        && one.entity != null
        && other.entity != null) {
      require(
          one.entity.equalsIgnoreCase(other.entity),
          "A table has one kind of entity, and its policy and grants would name both "
              + one.entity
              + " and "
              + other.entity
              + ". Change the other first.");
    }
  }

  /** Answers are exact, and those over fewer rows than {@code minGroup} are withheld. */
  record Exact(int minGroup) implements RowProtection {
    public static final Exact DEFAULT = new Exact(10);
    private static final int MAX_GROUP = 256;

    @Override
    public void check(List<Column> columns) {
      require(
          minGroup >= 1 && minGroup <= MAX_GROUP,
          "The minimum group size is from 1 to " + MAX_GROUP + ". Give such a number.");
    }
  }

  /** What a column's values are clamped to before they are added up. */
  record Bounds(BigDecimal low, BigDecimal high) {
    public BigDecimal magnitude() {
      return low.abs().max(high.abs());
    }
  }

  /**
   * Answers are differentially private.
   *
   * @param epsilon what one step of a query spends
   * @param budget what one tenant may spend on the table in all
   * @param entity the column that says whose each row is; null if a row is the unit
   * @param entityRows the most rows of one entity that count; the service estimates it if it is
   *     null
   * @param bounds by column; the service estimates those of the other unpublished numbers
   */
  @JsonInclude(JsonInclude.Include.NON_NULL)
  record Noisy(
      BigDecimal epsilon,
      BigDecimal budget,
      @Nullable String entity,
      @Nullable Integer entityRows,
      Map<String, Bounds> bounds)
      implements RowProtection {
    /** The places after the point to which a budget is kept. */
    public static final int PLACES = 6;

    private static final BigDecimal DEFAULT_EPSILON = new BigDecimal("0.5");
    private static final BigDecimal DEFAULT_BUDGET = new BigDecimal("20");
    public static final Noisy DEFAULT =
        new Noisy(DEFAULT_EPSILON, DEFAULT_BUDGET, null, null, Map.of());

    public static final int MAX_ENTITY_ROWS = 4096;

    /** JSON may leave any member out. */
    public Noisy {
      epsilon = Objects.requireNonNullElse(epsilon, DEFAULT_EPSILON);
      budget = Objects.requireNonNullElse(budget, DEFAULT_BUDGET);
      bounds =
          Collections.unmodifiableMap(new TreeMap<>(Objects.requireNonNullElse(bounds, Map.of())));
    }

    public Optional<Bounds> boundsOf(String column) {
      return bounds.entrySet().stream()
          .filter(entry -> entry.getKey().equalsIgnoreCase(column))
          .map(Map.Entry::getValue)
          .findFirst();
    }

    /** How many rows one unit may add. */
    public int unitRows() {
      return entity == null || entityRows == null ? 1 : entityRows;
    }

    /** Without the bounds of what is no number among those columns. */
    Noisy on(List<Column> columns) {
      return new Noisy(
          epsilon,
          budget,
          entity,
          entityRows,
          Maps.filterKeys(bounds, name -> isNumber(name, columns)));
    }

    @Override
    public void check(List<Column> columns) {
      require(
          isAmount(epsilon, 100),
          "Epsilon is from 0.001 to 100, with up to six places after the point. Give such a"
              + " number.");
      require(
          isAmount(budget, 1_000_000_000),
          "A budget is from 0.001 to 1,000,000,000, with up to six places after the point. Give"
              + " such a number.");
      require(
          epsilon.compareTo(budget) <= 0,
          "The budget is less than the epsilon that one query spends. Raise the one, or lower the"
              + " other.");
      require(
          entityRows == null
              || (entity != null && entityRows >= 1 && entityRows <= MAX_ENTITY_ROWS),
          "The rows of an entity are from 1 to "
              + MAX_ENTITY_ROWS
              + ". Give such a number, and the entity's column.");
      Policy.checkNames(
          Stream.concat(Stream.ofNullable(entity), bounds.keySet().stream()).toList(), columns);
      bounds.forEach(
          (name, range) ->
              require(
                  isNumber(name, columns)
                      && range != null
                      && isBound(range.low)
                      && isBound(range.high)
                      && range.low.compareTo(range.high) < 0,
                  "The bounds of "
                      + name
                      + " must be on a column of numbers, with the lower one first, and have up to"
                      + " 38 digits on either side of the point. Correct them."));
    }

    private static boolean isNumber(String name, List<Column> columns) {
      return columns.stream()
          .anyMatch(column -> column.name().equalsIgnoreCase(name) && column.type().numeric());
    }

    private static boolean isBound(@Nullable BigDecimal number) {
      return number != null
          && number.scale() <= DataType.MAX_PRECISION
          && (long) number.precision() - number.scale() <= DataType.MAX_PRECISION;
    }

    private static boolean isAmount(BigDecimal amount, long most) {
      return amount.compareTo(new BigDecimal("0.001")) >= 0
          && amount.compareTo(BigDecimal.valueOf(most)) <= 0
          && amount.stripTrailingZeros().scale() <= PLACES;
    }
  }

  private static void require(boolean condition, String message) {
    if (!condition) {
      throw new TacitException(ErrorCode.BAD_REQUEST, message);
    }
  }
}
