package dev.tacit.service;

import dev.tacit.bridge.Engine;
import dev.tacit.bridge.eval.LoadedChunk;
import dev.tacit.bridge.eval.LoadedCircuit;
import dev.tacit.planner.PreparedPlan;
import dev.tacit.planner.cube.CubeQuery;
import dev.tacit.planner.cube.CubeReader;
import dev.tacit.planner.cube.PlannerOptions;
import dev.tacit.planner.cube.Template;
import dev.tacit.protocol.circuit.Program;
import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.plan.PlanRequest;
import dev.tacit.protocol.table.Column;
import dev.tacit.protocol.table.DataType;
import dev.tacit.protocol.table.Snapshot;
import dev.tacit.protocol.table.TableInfo;
import dev.tacit.protocol.wire.Json;
import dev.tacit.service.config.Capacities;
import dev.tacit.service.config.ServiceSettings;
import dev.tacit.service.table.StoredTable;
import dev.tacit.sql.resolve.Parsed;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.stream.Stream;

/**
 * Plans a made-up template while Spring starts. That loads Calcite, DuckDB and the engine, which
 * takes seconds, before the first query and not during it; and it shows that they all work on this
 * machine.
 */
final class WarmUp {
  private static final TableInfo TABLE =
      new TableInfo(
          "t",
          0,
          0,
          List.of(
              new Column("a", DataType.integer(6), false),
              new Column("b", DataType.DATE, false),
              new Column("c", DataType.decimal(4, 2), false)));
  private static final String ROWS =
      "(SELECT i AS a, DATE '2000-01-01' + CAST(i % 300 AS INTEGER) AS b, CAST(i % 47 AS"
          + " DECIMAL(4,2)) AS c FROM range(20000) r(i))";
  private static final String TEMPLATE =
      "SELECT a % 2, COUNT(*), SUM(a * c) FROM t WHERE b < $1 AND c >= $2 AND EXISTS (SELECT 1 FROM"
          + " t u WHERE u.a = t.a) GROUP BY 1";

  private WarmUp() {}

  static void run(ServiceSettings settings) {
    Engine.useThreads(settings.threads());
    Json.prepare(Stream.of(Snapshot.class, PlanRequest.class, StoredTable.class));
    CubeQuery query =
        new CubeQuery(
            Template.of(
                Parsed.template(TEMPLATE).resolve(new Snapshot(List.of(TABLE))).block(), null));
    try (Connection connection = DriverManager.getConnection("jdbc:duckdb:");
        Statement statement = connection.createStatement()) {
      PreparedPlan prepared =
          PreparedPlan.of(
              CubeReader.read(query, statement, table -> ROWS, PlannerOptions.DEFAULT),
              null,
              PlannerOptions.DEFAULT);
      Json.write(prepared.plan());
      for (Program program : prepared.programs().get(0)) {
        try (LoadedCircuit circuit = new LoadedCircuit(program.ring(), program.circuit())) {
          LoadedChunk.plain(circuit, program.chunk(0, 0), Long.MAX_VALUE).close();
        }
      }
      Capacities.of(settings);
    } catch (SQLException e) {
      throw new TacitException(
          ErrorCode.CONFIGURATION,
          "DuckDB does not run on this machine: "
              + e.getMessage()
              + ". Set java.io.tmpdir to a writable directory that allows execution.",
          e);
    }
  }
}
