package dev.tacit.bench;

import static java.util.Objects.requireNonNull;

import dev.tacit.protocol.plan.AccessPath;
import dev.tacit.reference.TpchQueries;
import dev.tacit.sdk.ChangeEstimate;
import dev.tacit.sdk.ChangeListener;
import dev.tacit.sdk.PreparedQuery;
import java.math.BigDecimal;
import java.sql.SQLException;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Random changes to TPC-H's tables under their cubes, with every query checked along the way. */
final class CubeChanges {
  private static final int CHANGES = 1000;
  private static final int CHECKS = 2;

  /** With so many in most inserts, the log of lineitem fills between two checks. */
  private static final int MOST_ITEMS = 170;

  private final PreparedTpch tables;
  private final Random random;
  private final List<Long> orders;
  private final List<List<@Nullable Object>> supplies;
  private final AtomicInteger folds = new AtomicInteger();
  private long nextOrder;

  CubeChanges(PreparedTpch tables, Random random) throws SQLException {
    this.tables = tables;
    this.random = random;
    this.orders =
        new ArrayList<>(
            tables.plain.query("SELECT o_orderkey FROM orders ORDER BY 1").stream()
                .map(row -> (Long) row.get(0))
                .toList());
    this.supplies = tables.plain.query("SELECT ps_partkey, ps_suppkey FROM partsupp ORDER BY 1, 2");
    this.nextOrder = Collections.max(orders) + 1;
  }

  void run(Report report) throws SQLException, InterruptedException {
    tables.owner.execute("ALTER TABLE orders ADD PRIMARY KEY (o_orderkey)");
    Map<String, PreparedQuery> prepared = tables.prepare(TpchQueries.NAMES, PreparedTpch.MAX_READ);
    List<Attempt> attempts = new ArrayList<>();
    long start = System.nanoTime();
    for (int change = 1; change <= CHANGES; change++) {
      apply(change());
      if (change % (CHANGES / CHECKS) == 0) {
        System.err.println("After " + change + " changes");
        // The first check meets the logs as they are. In the last, a cube that is behind must be
        // built again.
        for (String query : TpchQueries.NAMES) {
          attempts.add(
              tables.attempt(
                  query,
                  change == CHANGES && isOnCubes(requireNonNull(prepared.get(query)))
                      ? tables.owner.withMaxRead(0)
                      : tables.owner));
        }
      }
    }
    List<Attempt> last =
        attempts.subList(attempts.size() - TpchQueries.NAMES.size(), attempts.size());
    report.add(
        String.format(
            Locale.ROOT,
            "%,d changes at scale factor %s under %d cubes took %.0f s with their checks, and %d of"
                + " them filled a log. Of the %d checked queries %d read a cube, and so did %d of"
                + " the last 22.",
            CHANGES,
            tables.scale,
            tables.owner.cubes().list().size(),
            (System.nanoTime() - start) / 1e9,
            folds.get(),
            attempts.size(),
            onCubes(attempts),
            onCubes(last)));
    report
        .targets()
        .atMost(
            "Inexact answers under changes",
            (double) attempts.stream().filter(attempt -> !attempt.exact()).count(),
            0,
            "");
    report.targets().atLeast("Folds among the changes", folds.get(), 2, "");
  }

  private static boolean isOnCubes(PreparedQuery query) {
    return query.explanation() != null
        && query.explanation().steps().stream()
            .allMatch(step -> step.path().equals(AccessPath.CUBE.toString()));
  }

  private static long onCubes(List<Attempt> attempts) {
    return attempts.stream().filter(attempt -> attempt.steps(AccessPath.CUBE) > 0).count();
  }

  private void apply(String sql) throws SQLException {
    ChangeListener counter =
        new ChangeListener() {
          @Override
          public void planned(ChangeEstimate estimate) {
            // None of these changes writes columns, unless it fills a log.
            folds.incrementAndGet();
          }
        };
    long changed =
        ((Number)
                requireNonNull(
                    tables.owner.executeAsync(counter, sql).join().rows().get(0).values().get(0)))
            .longValue();
    if (changed != tables.plain.update(sql)) {
      throw new IllegalStateException(
          "Another number of rows than DuckDB's was changed by\n" + sql);
    }
  }

  private String change() {
    long order = orders.get(random.nextInt(orders.size()));
    return switch (random.nextInt(8)) {
      case 0 -> {
        orders.add(nextOrder);
        yield "INSERT INTO orders VALUES (%d, %d, 'O', %s, %s, '2-HIGH', 'Clerk#000000001', 0, 'new')"
            .formatted(nextOrder++, 1 + random.nextInt(1000), price(), date());
      }
      case 1, 2 ->
          "UPDATE orders SET o_orderdate = %s, o_orderpriority = '1-URGENT' WHERE o_orderkey = %d"
              .formatted(date(), order);
      case 3 -> "DELETE FROM orders WHERE o_orderkey = " + order;
      default ->
          Stream.generate(() -> item(orders.get(random.nextInt(orders.size()))))
              .limit(1 + random.nextInt(MOST_ITEMS))
              .collect(Collectors.joining(", ", "INSERT INTO lineitem VALUES ", ""));
    };
  }

  private String item(long order) {
    List<@Nullable Object> supply = supplies.get(random.nextInt(supplies.size()));
    return "(%d, %s, %s, 7, %d, %s, 0.0%d, 0.0%d, '%s', 'F', %s, %s, %s, 'DELIVER IN PERSON', '%s', 'new')"
        .formatted(
            order,
            supply.get(0),
            supply.get(1),
            1 + random.nextInt(50),
            price(),
            random.nextInt(10),
            random.nextInt(9),
            "ANR".charAt(random.nextInt(3)),
            date(),
            date(),
            date(),
            List.of("AIR", "MAIL", "SHIP").get(random.nextInt(3)));
  }

  private BigDecimal price() {
    return BigDecimal.valueOf(100_000 + random.nextInt(8_000_000), 2);
  }

  private String date() {
    return "DATE '" + LocalDate.of(1992, 3, 1).plusDays(random.nextInt(2300)) + "'";
  }
}
