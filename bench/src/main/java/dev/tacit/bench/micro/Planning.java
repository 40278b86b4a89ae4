package dev.tacit.bench.micro;

import static dev.tacit.bench.micro.Lineitem.RING;
import static dev.tacit.bench.micro.Lineitem.SHAPE;

import dev.tacit.planner.PreparedPlan;
import dev.tacit.planner.cube.CubeQuery;
import dev.tacit.planner.cube.CubeReader;
import dev.tacit.planner.cube.Cubes;
import dev.tacit.planner.cube.PlannerOptions;
import dev.tacit.planner.cube.Template;
import dev.tacit.planner.scan.PathOptions;
import dev.tacit.planner.scan.PathPlanner;
import dev.tacit.planner.scan.plan.ScanPlan;
import dev.tacit.protocol.plan.ReadLimit;
import dev.tacit.protocol.table.Snapshot;
import dev.tacit.protocol.table.TableInfo;
import dev.tacit.reference.TpchQueries;
import dev.tacit.sql.optimizer.Optimizer;
import dev.tacit.sql.resolve.Parsed;
import dev.tacit.sql.resolve.Resolved;
import dev.tacit.sql.split.Query;
import dev.tacit.sql.split.Splitter;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;

/** The planner's stages on TPC-H Q6. Only the parse is paid again once a template is seen. */
@State(Scope.Benchmark)
@Warmup(iterations = 15)
public class Planning {
  private static final String SQL = TpchQueries.one("Q6", new Random(1), 1);
  private static final Snapshot PUBLIC =
      new Snapshot(List.of(new TableInfo(SHAPE.name(), 1, SHAPE.rows(), SHAPE.info(1).columns())));

  /** A query on the encrypted table. */
  @State(Scope.Benchmark)
  public static class Encrypted {
    private final Resolved query =
        Parsed.query(SQL, List.of()).resolve(new Snapshot(List.of(SHAPE.info(1))));
  }

  /** The cube of rows that have TPC-H's domains: 2,526 days, 11 discounts and 50 quantities. */
  @State(Scope.Benchmark)
  public static class Aggregated {
    private static final String ROWS =
        """
        (SELECT DATE '1992-01-02' + CAST(hash(i, 1) % 2526 AS INTEGER) AS l_shipdate,
          CAST(hash(i, 2) % 11 / 100 AS DECIMAL(15,2)) AS l_discount,
          CAST(1 + hash(i, 3) % 50 AS DECIMAL(15,2)) AS l_quantity,
          CAST(900 + hash(i, 4) % 10000000 / 100 AS DECIMAL(15,2)) AS l_extendedprice
         FROM range(600572) r(i))
        """;

    private final Cubes cubes = read();

    private static Cubes read() {
      String template = split().steps().get(0).template();
      CubeQuery query =
          new CubeQuery(Template.of(Parsed.template(template).resolve(PUBLIC).block(), null));
      try (Connection connection = DriverManager.getConnection("jdbc:duckdb:");
          Statement statement = connection.createStatement()) {
        return CubeReader.read(query, statement, table -> ROWS, PlannerOptions.DEFAULT);
      } catch (SQLException e) {
        throw new IllegalStateException(e);
      }
    }
  }

  @Benchmark
  public String parse() {
    return Parsed.query(SQL, List.of()).shape();
  }

  @Benchmark
  public Query parseResolveAndSplit() {
    return split();
  }

  @Benchmark
  public PreparedPlan planPublicCircuit(Aggregated table) {
    return PreparedPlan.of(table.cubes, null, PlannerOptions.DEFAULT);
  }

  @Benchmark
  public ScanPlan planEncryptedScan(Encrypted table) {
    return new PathPlanner(
            table.query,
            Map.of(SHAPE.name(), SHAPE),
            Map.of(),
            List.of(),
            Map.of(),
            PathOptions.DEFAULT.withMaxRead(ReadLimit.NOTHING),
            name -> RING,
            Optimizer.ALL_RULES)
        .plan();
  }

  private static Query split() {
    return Splitter.split(Parsed.query(SQL, List.of()).resolve(PUBLIC));
  }
}
