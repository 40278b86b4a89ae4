package dev.tacit.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import dev.tacit.circuit.Interpreter;
import dev.tacit.files.FileOptions;
import dev.tacit.files.ParquetWriter;
import dev.tacit.files.TableFile;
import dev.tacit.planner.PreparedPlan;
import dev.tacit.planner.cube.PlainRows;
import dev.tacit.planner.cube.PlannerOptions;
import dev.tacit.planner.cube.Template;
import dev.tacit.planner.restricted.BoundsEstimate;
import dev.tacit.planner.restricted.DiscreteLaplace;
import dev.tacit.planner.scan.PathOptions;
import dev.tacit.protocol.circuit.Offsets;
import dev.tacit.protocol.circuit.Program;
import dev.tacit.protocol.circuit.Ring;
import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.plan.Limits;
import dev.tacit.protocol.plan.Plan;
import dev.tacit.protocol.plan.PlanRequest;
import dev.tacit.protocol.plan.Strategy;
import dev.tacit.protocol.table.Policy;
import dev.tacit.protocol.table.RowProtection;
import dev.tacit.protocol.table.Snapshot;
import dev.tacit.protocol.table.TableInfo;
import dev.tacit.protocol.wire.Json;
import dev.tacit.sdk.Explanation;
import dev.tacit.sdk.QueryResult;
import dev.tacit.sdk.TestResults;
import dev.tacit.sdk.call.Activity;
import dev.tacit.sdk.cube.CubeService;
import dev.tacit.sdk.query.QueryRunner;
import dev.tacit.sdk.trust.HaltedKeys;
import dev.tacit.sdk.trust.Pins;
import dev.tacit.sdk.trust.TrustRecords;
import dev.tacit.service.table.Database;
import dev.tacit.sql.optimizer.Optimizer;
import dev.tacit.sql.resolve.Parsed;
import dev.tacit.sql.secret.DecisionTree;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.NoSuchAlgorithmException;
import java.security.SecureRandom;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;

/** The service without HTTP or encryption: the real planner and DuckDB, and the interpreter. */
public final class InterpretedService implements CubeService, AutoCloseable {
  /** So few slots that every table crosses chunk, page and block borders. It has no security. */
  static final Ring INSECURE_RING = Ring.of("insecure-n5", 5, 47, 20, 48, 1);

  public static final PlannerOptions INSECURE =
      new PlannerOptions(
          List.of(INSECURE_RING),
          Set.of(Strategy.values()),
          Set.of(PlannerOptions.Tuning.values()),
          Optimizer.ALL_RULES,
          4096,
          Limits.DICTIONARY_BYTES,
          4,
          new SecureRandom());

  private final Path directory;
  private final Database database;
  private final Map<TableInfo, Path> tables = new HashMap<>();
  private final Map<String, PreparedPlan> plans = new HashMap<>();

  /** As the service does, it plans a template once. The search takes most of a query's time. */
  private final Cache<List<?>, PreparedPlan> known =
      CacheBuilder.newBuilder().softValues().maximumSize(256).build();

  public PlannerOptions options = INSECURE;

  /** The client's; that of the service is in the options. */
  public Optimizer optimizer = Optimizer.ALL_RULES;

  /** Whether a template gets the same shuffles, and so the same costs, in every run. */
  public boolean seeded;

  /** Whether a gate is used wherever it fits. */
  public boolean gate;

  /** Draws the seed of each noisy round. */
  public Random noise = new Random(1);

  public int maxRows = Limits.DEFAULT_ROWS;
  public UnaryOperator<String> tamper = UnaryOperator.identity();

  /** May change a round's outputs, which are by modulus. */
  public Consumer<List<List<long[]>>> forge = outputs -> {};

  final SteppedClock clock = new SteppedClock();
  public final Map<String, DecisionTree> models = new HashMap<>();
  public final List<Plan> planned = new ArrayList<>();
  public final List<String> templates = new ArrayList<>();
  public final List<List<int[]>> inputs = new ArrayList<>();

  public InterpretedService(Path directory) throws SQLException {
    this.directory = directory;
    this.database =
        new Database(
            directory, directory.resolve("spill"), 1, 1_000_000_000, Duration.ofMinutes(10));
  }

  public void load(String name, Path file, FileOptions fileOptions) {
    TableFile source = TableFile.open(file, fileOptions);
    Path parquet = directory.resolve(UUID.randomUUID() + ".parquet");
    ParquetWriter.write(source, parquet);
    known.invalidateAll();
    tables.keySet().removeIf(table -> table.name().equals(name));
    tables.put(new TableInfo(name, 1, source.rows(), source.columns()), parquet);
  }

  /** Has each template planned again, with new shuffles. */
  public void forgetPlans() {
    known.invalidateAll();
  }

  /** As the service does, it estimates the bounds that the policy lacks. */
  public void restrict(String name, Policy policy) {
    TableInfo table = new Snapshot(List.copyOf(tables.keySet())).require(name);
    Path file = tables.remove(table);
    known.invalidateAll();
    try {
      RowProtection protection =
          policy.noise().isEmpty()
              ? policy.protection()
              : database.run(
                  statement ->
                      BoundsEstimate.complete(
                          policy.noise().get(),
                          table.columns().stream()
                              .filter(column -> !policy.publishes(column.name()))
                              .toList(),
                          statement,
                          Database.relation(table.columns(), List.of(file)),
                          seed(name)));
      tables.put(table.withPolicy(new Policy(false, policy.unpublished(), protection)), file);
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
  }

  public void load(String name, String csv) throws IOException {
    load(name, Files.writeString(directory.resolve(name + ".csv"), csv), FileOptions.DEFAULT);
  }

  public Explanation explain(String sql) {
    planned.clear();
    return TestResults.of(
        runner().explain(sql, List.of(), PathOptions.DEFAULT.withMaxRows(maxRows).withGate(gate)));
  }

  public QueryResult query(String sql, Object... arguments) {
    plans.clear();
    planned.clear();
    templates.clear();
    inputs.clear();
    Activity activity = new Activity(clock);
    return TestResults.of(
        runner()
            .run(
                sql,
                Arrays.asList(arguments),
                PathOptions.DEFAULT.withMaxRows(maxRows).withGate(gate),
                activity),
        activity);
  }

  public QueryRunner runner() {
    TrustRecords memory = new TrustRecords.Volatile();
    return new QueryRunner(
        this, null, models::get, new Pins(this, memory), new HaltedKeys(memory), optimizer);
  }

  @Override
  public Snapshot snapshot(Activity activity) {
    return new Snapshot(tables.keySet().stream().map(TableInfo::coarse).toList());
  }

  @Override
  public Plan plan(PlanRequest request, Activity activity) {
    templates.add(request.template());
    PreparedPlan prepared =
        known
            .asMap()
            .computeIfAbsent(List.of(request, options, seeded), key -> prepare(request, activity));
    plans.put(prepared.plan().id(), prepared);
    planned.add(prepared.plan());
    return Json.read(
        tamper.apply(new String(Json.write(prepared.plan()), UTF_8)).getBytes(UTF_8),
        Plan.class,
        ErrorCode.BAD_REPLY);
  }

  private PreparedPlan prepare(PlanRequest request, Activity activity) {
    Template template =
        Template.of(
            Parsed.template(request.template()).resolve(snapshot(activity)).block(),
            request.rowCap());
    Map<TableInfo, Path> files = new HashMap<>();
    tables.forEach((table, file) -> files.put(table.coarse(), file));
    try {
      return database.run(
          statement ->
              PreparedPlan.of(
                  template,
                  request,
                  new PlainRows(
                      statement,
                      table -> Database.relation(table.columns(), List.of(files.get(table)))),
                  seeded ? options.with(seed(request.template())) : options,
                  () -> {}));
    } catch (SQLException e) {
      throw new IllegalStateException(request.template(), e);
    }
  }

  private static SecureRandom seed(String text) {
    try {
      SecureRandom random = SecureRandom.getInstance("SHA1PRNG");
      random.setSeed(text.getBytes(UTF_8));
      return random;
    } catch (NoSuchAlgorithmException e) {
      throw new AssertionError(e);
    }
  }

  public List<Program> programs(int step, int round) {
    return plans.get(planned.get(step).id()).programs().get(round);
  }

  @Override
  public Optional<Ring> ring(String name) {
    return options.rings().stream().filter(ring -> ring.name().equals(name)).findFirst();
  }

  @Override
  public List<List<long[]>> exchange(Plan plan, int round, List<int[]> slots, Activity activity) {
    inputs.add(slots);
    PreparedPlan prepared = plans.get(plan.id());
    byte[] seed = new byte[DiscreteLaplace.SEED_BYTES];
    noise.nextBytes(seed);
    List<List<long[]>> outputs =
        prepared.programs().get(round).stream()
            .map(program -> sealed(program, Interpreter.run(program, slots), prepared.noise(seed)))
            .toList();
    forge.accept(outputs);
    return outputs;
  }

  private static List<long[]> sealed(Program program, List<long[]> outputs, Offsets offsets) {
    int ports = program.circuit().outputs().size();
    for (int i = 0; i < outputs.size(); i++) {
      long[] added = offsets.of(program, i / ports, i % ports);
      for (int slot = 0; slot < added.length; slot++) {
        outputs.get(i)[slot] = (outputs.get(i)[slot] + added[slot]) % program.circuit().modulus();
      }
    }
    return outputs;
  }

  @Override
  public void close() throws SQLException {
    database.close();
  }
}
