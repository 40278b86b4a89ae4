package dev.tacit.distribution;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tacit.planner.PlannerOptions;
import dev.tacit.planner.PreparedPlan;
import dev.tacit.planner.cube.CubeQuery;
import dev.tacit.planner.cube.CubeReader;
import dev.tacit.planner.cube.Cubes;
import dev.tacit.planner.sql.DecisionTree;
import dev.tacit.planner.sql.Parsed;
import dev.tacit.protocol.circuit.Program;
import dev.tacit.protocol.circuit.Ring;
import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.plan.Limits;
import dev.tacit.protocol.plan.Plan;
import dev.tacit.protocol.plan.PlanRequest;
import dev.tacit.protocol.plan.Strategy;
import dev.tacit.protocol.table.Policy;
import dev.tacit.protocol.table.Snapshot;
import dev.tacit.protocol.table.TableInfo;
import dev.tacit.protocol.wire.Json;
import dev.tacit.sdk.Explanation;
import dev.tacit.sdk.QueryResult;
import dev.tacit.sdk.file.FileOptions;
import dev.tacit.sdk.file.ParquetWriter;
import dev.tacit.sdk.file.TableFile;
import dev.tacit.sdk.query.Activity;
import dev.tacit.sdk.query.Backend;
import dev.tacit.sdk.query.QueryRunner;
import dev.tacit.sdk.trust.Halts;
import dev.tacit.sdk.trust.Memory;
import dev.tacit.sdk.trust.Pins;
import dev.tacit.service.table.Database;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;

/** The service without HTTP or encryption: the real planner and DuckDB, and the interpreter. */
final class InterpretedService implements Backend, AutoCloseable {
  /** So few slots that every table crosses chunk, page and block borders. It has no security. */
  static final Ring INSECURE_RING = Ring.of("insecure-n5", 5, 47, 20, 48, 1);

  static final PlannerOptions INSECURE =
      new PlannerOptions(
          List.of(INSECURE_RING),
          Set.of(Strategy.values()),
          Set.of(PlannerOptions.Rule.values()),
          4096,
          Limits.DICTIONARY_BYTES,
          4);

  private final Path directory;
  private final Database database;
  private final Map<TableInfo, Path> tables = new HashMap<>();
  private final Map<String, PreparedPlan> plans = new HashMap<>();

  PlannerOptions options = INSECURE;
  int maxRows = Limits.DEFAULT_ROWS;
  UnaryOperator<String> tamper = UnaryOperator.identity();

  /** May change a round's outputs, which are by modulus. */
  Consumer<List<List<long[]>>> forge = outputs -> {};

  final SteppedClock clock = new SteppedClock();
  final Map<String, DecisionTree> models = new HashMap<>();
  final List<Plan> planned = new ArrayList<>();
  final List<String> templates = new ArrayList<>();
  final List<List<int[]>> inputs = new ArrayList<>();

  InterpretedService(Path directory) throws SQLException {
    this.directory = directory;
    this.database =
        new Database(
            directory, directory.resolve("spill"), 1, 1_000_000_000, Duration.ofMinutes(10));
  }

  void load(String name, Path file, FileOptions fileOptions) {
    TableFile source = TableFile.open(file, fileOptions);
    Path parquet = directory.resolve(UUID.randomUUID() + ".parquet");
    ParquetWriter.write(source, parquet);
    tables.keySet().removeIf(table -> table.name().equals(name));
    tables.put(new TableInfo(name, 1, source.rows(), source.columns()), parquet);
  }

  void restrict(String name, Policy policy) {
    TableInfo table = snapshot(new Activity(clock)).find(name).orElseThrow();
    Path file = tables.remove(table);
    tables.put(table.withPolicy(policy), file);
  }

  void load(String name, String csv) throws IOException {
    load(name, Files.writeString(directory.resolve(name + ".csv"), csv), FileOptions.DEFAULT);
  }

  Explanation explain(String sql) {
    planned.clear();
    return runner().explain(sql, List.of(), maxRows);
  }

  QueryResult query(String sql, Object... arguments) {
    plans.clear();
    planned.clear();
    templates.clear();
    inputs.clear();
    return runner().run(sql, Arrays.asList(arguments), maxRows, new Activity(clock));
  }

  QueryRunner runner() {
    Memory memory = new Memory.Volatile();
    return new QueryRunner(this, null, models::get, new Pins(this, memory), new Halts(memory));
  }

  @Override
  public Snapshot snapshot(Activity activity) {
    return new Snapshot(List.copyOf(tables.keySet()));
  }

  @Override
  public Plan plan(PlanRequest request, Activity activity) {
    templates.add(request.template());
    CubeQuery query =
        new CubeQuery(
            Parsed.template(request.template()).resolve(snapshot(activity)), request.rowCap());
    try {
      Cubes cubes =
          database.run(
              statement ->
                  CubeReader.read(
                      query,
                      statement,
                      table -> Database.relation(table.columns(), List.of(tables.get(table))),
                      options));
      PreparedPlan prepared = PreparedPlan.of(cubes, request.gate(), options);
      plans.put(prepared.plan().id(), prepared);
      planned.add(prepared.plan());
      return Json.read(
          tamper.apply(new String(Json.write(prepared.plan()), UTF_8)).getBytes(UTF_8),
          Plan.class,
          ErrorCode.BAD_REPLY);
    } catch (SQLException e) {
      throw new IllegalStateException(request.template(), e);
    }
  }

  List<Program> programs(int step, int round) {
    return plans.get(planned.get(step).id()).programs().get(round);
  }

  @Override
  public Optional<Ring> ring(String name) {
    return options.rings().stream().filter(ring -> ring.name().equals(name)).findFirst();
  }

  @Override
  public List<List<long[]>> exchange(Plan plan, int round, List<int[]> slots, Activity activity) {
    inputs.add(slots);
    List<List<long[]>> outputs =
        plans.get(plan.id()).programs().get(round).stream()
            .map(program -> Interpreter.run(program, slots))
            .toList();
    forge.accept(outputs);
    return outputs;
  }

  @Override
  public void close() throws SQLException {
    database.close();
  }
}
