package dev.tacit.planner.restricted;

import dev.tacit.protocol.table.Column;
import dev.tacit.protocol.table.RowProtection;
import dev.tacit.sql.algebra.SqlWriter;
import java.math.BigDecimal;
import java.security.SecureRandom;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/**
 * Estimates the bounds that a provider has not declared, with one epsilon for all of them. As in
 * Wilson and others' Differentially Private SQL, a bound is the largest power of two that a noisy
 * histogram shows some units to reach.
 */
public final class BoundsEstimate {
  private static final int LEAST_EXPONENT = -32;
  private static final int GREATEST_EXPONENT = 96;
  private static final int POOLED_BINS = 8;

  /** How seldom an empty bin may pass for a full one. */
  private static final double FALSE_BOUND = 1e-4;

  /** Where too few entities show how many rows they have. */
  private static final int FEW_ENTITY_ROWS = 8;

  private final Statement database;
  private final DiscreteLaplace draws;
  private final double epsilon;

  private BoundsEstimate(Statement database, SecureRandom random, double epsilon) {
    byte[] seed = new byte[DiscreteLaplace.SEED_BYTES];
    random.nextBytes(seed);
    this.database = database;
    this.draws = new DiscreteLaplace(seed, 0);
    this.epsilon = epsilon;
  }

  /**
   * The protection with what it lacks. A column whose rows are too few gets no bounds, and then has
   * those of its type.
   *
   * @param columns the unpublished ones
   * @param relation the SQL that reads the table
   */
  public static RowProtection.Noisy complete(
      RowProtection.Noisy noise,
      List<Column> columns,
      Statement database,
      String relation,
      SecureRandom random)
      throws SQLException {
    List<Column> unbounded =
        columns.stream()
            .filter(
                column ->
                    column.type().numeric()
                        && noise.boundsOf(column.name()).isEmpty()
                        && !column.name().equalsIgnoreCase(noise.entity()))
            .toList();
    String entity = noise.entity() == null ? null : SqlWriter.name(noise.entity());
    Integer entityRows = noise.entityRows();
    boolean countsRows = entity != null && entityRows == null;
    BoundsEstimate estimate =
        new BoundsEstimate(
            database,
            random,
            noise.epsilon().doubleValue() / (unbounded.size() + (countsRows ? 1 : 0)));
    String entities = relation + " WHERE " + entity + " IS NOT NULL GROUP BY " + entity;
    if (countsRows) {
      entityRows =
          estimate
              .of("SELECT COUNT(*) FROM " + entities, 1)
              .map(
                  bounds ->
                      (int)
                          Math.max(
                              1,
                              Math.min(
                                  RowProtection.Noisy.MAX_ENTITY_ROWS,
                                  bounds.high().doubleValue())))
              .orElse(FEW_ENTITY_ROWS);
    }
    Map<String, RowProtection.Bounds> bounds = new TreeMap<>(noise.bounds());
    for (Column column : unbounded) {
      String name = SqlWriter.name(column.name());
      Optional<RowProtection.Bounds> found =
          entity == null
              ? estimate.of("SELECT " + name + " FROM " + relation, 1)
              : estimate.of(
                  "SELECT unnest([MIN(" + name + "), MAX(" + name + ")]) FROM " + entities, 2);
      found.ifPresent(range -> bounds.put(column.name(), range));
    }
    return new RowProtection.Noisy(
        noise.epsilon(), noise.budget(), noise.entity(), entityRows, bounds);
  }

  /**
   * The bounds of a query's one column, to which a unit adds so many values. Each is doubled, for
   * the tail that no bin shows.
   */
  private Optional<RowProtection.Bounds> of(String query, int valuesOfUnit) throws SQLException {
    int bins = GREATEST_EXPONENT - LEAST_EXPONENT + 1;
    long[][] counts = new long[2][bins];
    try (ResultSet rows =
        database.executeQuery(
            "SELECT CAST(v > 0 AS INTEGER), CAST(least(%d, greatest(%d, ceil(log2(abs(CAST(v AS DOUBLE)))))) AS INTEGER), COUNT(*) FROM (%s) AS units(v) WHERE v <> 0 GROUP BY 1, 2"
                .formatted(GREATEST_EXPONENT, LEAST_EXPONENT, query))) {
      while (rows.next()) {
        counts[rows.getInt(1)][rows.getInt(2) - LEAST_EXPONENT] = rows.getLong(3);
      }
    }
    double scale = valuesOfUnit / epsilon;
    double threshold = scale * Math.log(bins / FALSE_BOUND);
    int[] last = {-1, -1};
    for (int side = 0; side < last.length; side++) {
      for (int bin = 0; bin < bins; bin++) {
        counts[side][bin] += draws.draw(scale);
        last[side] = counts[side][bin] > threshold ? bin : last[side];
      }
    }
    BigDecimal[] ends = new BigDecimal[2];
    for (int side = 0; side < ends.length; side++) {
      int other = last[1 - side];
      // The rarer sign may fill no bin by itself, and still show in several together.
      boolean shows =
          last[side] < 0
              && Arrays.stream(counts[side], Math.max(0, other - POOLED_BINS + 1), other + 1).sum()
                  > threshold;
      int bin = shows ? other : last[side];
      ends[side] =
          bin < 0 ? BigDecimal.ZERO : new BigDecimal(Math.scalb(2.0, bin + LEAST_EXPONENT));
    }
    return ends[0].signum() == 0 && ends[1].signum() == 0
        ? Optional.empty()
        : Optional.of(new RowProtection.Bounds(ends[0].negate(), ends[1]));
  }
}
