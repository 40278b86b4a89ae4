package dev.tacit.testkit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tacit.files.Content;
import dev.tacit.files.FileOptions;
import dev.tacit.files.TableFile;
import dev.tacit.planner.prepared.CubeDraft;
import dev.tacit.planner.scan.PathOptions;
import dev.tacit.protocol.circuit.Circuit;
import dev.tacit.protocol.circuit.KeyPurpose;
import dev.tacit.protocol.circuit.Ring;
import dev.tacit.protocol.encrypted.ColumnShape;
import dev.tacit.protocol.encrypted.Commit;
import dev.tacit.protocol.encrypted.Manifest;
import dev.tacit.protocol.encrypted.ScanRequest;
import dev.tacit.protocol.encrypted.TableRings;
import dev.tacit.protocol.encrypted.Versions;
import dev.tacit.protocol.plan.Input;
import dev.tacit.protocol.plan.Plan;
import dev.tacit.protocol.plan.PlanRequest;
import dev.tacit.protocol.plan.ReadLimit;
import dev.tacit.protocol.table.Column;
import dev.tacit.protocol.table.Encryption;
import dev.tacit.protocol.table.LoadMode;
import dev.tacit.protocol.table.Role;
import dev.tacit.protocol.table.Snapshot;
import dev.tacit.sdk.Explanation;
import dev.tacit.sdk.QueryResult;
import dev.tacit.sdk.TestResults;
import dev.tacit.sdk.call.Activity;
import dev.tacit.sdk.change.Autocommit;
import dev.tacit.sdk.change.ChangeProgress;
import dev.tacit.sdk.change.CubePreparation;
import dev.tacit.sdk.change.CubeUpkeep;
import dev.tacit.sdk.change.EncryptedLoad;
import dev.tacit.sdk.change.ListedCube;
import dev.tacit.sdk.change.Maintenance;
import dev.tacit.sdk.cube.CubeService;
import dev.tacit.sdk.log.LogBound;
import dev.tacit.sdk.query.QueryRunner;
import dev.tacit.sdk.scan.ScanRunner;
import dev.tacit.sdk.trust.TrustRecords;
import dev.tacit.sdk.vault.Seal;
import dev.tacit.sdk.vault.Store;
import dev.tacit.sdk.vault.TableKey;
import dev.tacit.sdk.vault.TableKeys;
import dev.tacit.sdk.vault.Vault;
import dev.tacit.sql.optimizer.Optimizer;
import dev.tacit.sql.secret.DecisionTree;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Encrypted tables without HTTP or encryption: the real client and planner, and the interpreter.
 */
public final class InterpretedStore implements Store, TableKeys, TableKey {
  public static final Ring RING = InterpretedService.INSECURE_RING;
  public static final int DEPTH = RING.maxLevel();

  public static final Ring WORD_RING =
      Ring.of("insecure-word-n5", 5, 47, TableRings.WORD_DEPTH + 1, 48, 1);

  /** Folds every change at once, so that its rows meet the server's paths. */
  public static final LogBound NO_LOG = new LogBound(0, 0, 0);

  final Ring ring;
  public final SteppedClock clock = new SteppedClock();
  public final Map<String, DecisionTree> models = new HashMap<>();

  /** The client. A test may put another in its place, with the same key. */
  public Vault vault = newClient(NO_LOG);

  public String catalogId = "one";
  public final Map<String, List<byte[]>> blobs = new HashMap<>();
  public final List<ScanRequest> scans = new ArrayList<>();

  /**
   * Called before each request, with a line that says all that the service would see of its shape.
   */
  public Consumer<String> onRequest = request -> {};

  private final InterpretedCatalog tables = new InterpretedCatalog(this);
  private final Seal seal = new Seal(new byte[] {1});
  private final Random salt = new Random(1);

  /** The public tables, if there are any. */
  public InterpretedService publicSide;

  public Integer maxRows;

  /** What a query may read, and the paths that the server may take. */
  public PathOptions paths = PathOptions.DEFAULT.withMaxRead(ReadLimit.NOTHING);

  /** Whether a load without roles gets a user's lean planes, and not every role that suits. */
  public boolean lean;

  /** Unless it is null, each load is left {@link Logged in part in its log}. */
  public Random scattering =
      Boolean.getBoolean("tacit.logged") ? new Random(Long.getLong("tacit.seed", 1)) : null;

  /** That of the next table to be loaded. */
  public int depth;

  /** The layouts that {@link #prepare} may choose from. */
  public Set<String> cubeKinds = CubeDraft.Choices.ALL_KINDS;

  public Optimizer optimizer = Optimizer.ALL_RULES;

  /** Gets the slots of each reply that is decrypted whole. */
  public Consumer<long[]> onDecrypt = slots -> {};

  /** Planning looks rings up, so a test can tell when it happens. */
  public Runnable onRingLookup = () -> {};

  private final CubeService catalog =
      new CubeService() {
        @Override
        public Snapshot snapshot(Activity activity) {
          return new Snapshot(
              Stream.concat(
                      InterpretedStore.this.snapshot(activity).tables().stream(),
                      Stream.ofNullable(publicSide)
                          .flatMap(side -> side.snapshot(activity).tables().stream()))
                  .toList(),
              null,
              InterpretedStore.this.snapshot(activity).logs());
        }

        @Override
        public Plan plan(PlanRequest request, Activity activity) {
          onRequest.accept("plan " + request);
          return publicSide.plan(request, activity);
        }

        @Override
        public Optional<Ring> ring(String name) {
          return publicSide.ring(name);
        }

        @Override
        public List<List<long[]>> exchange(
            Plan plan, int round, List<int[]> inputs, Activity activity) {
          onRequest.accept("round " + round);
          return publicSide.exchange(plan, round, inputs, activity);
        }
      };

  public InterpretedStore() {
    this(RING);
  }

  public InterpretedStore(Ring ring) {
    this.ring = ring;
    this.depth = ring.maxLevel();
  }

  public EncryptedLoad.Outcome load(
      String table, Path file, FileOptions options, LoadMode mode, Map<Role, List<String>> roles) {
    EncryptedLoad.Outcome outcome =
        Autocommit.run(
            vault,
            ChangeProgress.IGNORED,
            new Activity(clock),
            new EncryptedLoad(
                    table,
                    Content.of(file),
                    options,
                    mode,
                    null,
                    lean
                            || mode == LoadMode.APPEND
                            || roles.containsKey(Role.FILTER)
                            || roles.containsKey(Role.SUM)
                        ? roles
                        : withAllRoles(roles, TableFile.open(file, options).columns()),
                    List.of(),
                    depth,
                    null)
                .prepare(false));
    if (scattering != null) {
      Logged.scatter(this, table, scattering);
    }
    return outcome;
  }

  private static Map<Role, List<String>> withAllRoles(
      Map<Role, List<String>> given, List<Column> columns) {
    Map<Role, List<String>> roles = new HashMap<>(given);
    roles.put(Role.FILTER, columns.stream().map(Column::name).toList());
    roles.put(
        Role.SUM,
        columns.stream().filter(column -> column.type().numeric()).map(Column::name).toList());
    return roles;
  }

  /** For a table made by SQL, as a load does unless {@link #lean} is set. */
  public void giveAllRoles(String table) {
    for (ColumnShape column : manifest(table).shape().columns()) {
      change(
          "ALTER TABLE %s ALTER %s SET ROLES (FILTER%s)"
              .formatted(table, column.name(), column.column().type().numeric() ? ", SUM" : ""));
    }
  }

  public Vault newClient(LogBound bound) {
    return new Vault(this, this, new TrustRecords.Volatile(), bound);
  }

  /** A session of that client. */
  public InterpretedSession session(Vault client) {
    return new InterpretedSession(this, client, runner(client));
  }

  public long change(String sql, Object... arguments) {
    return session(vault).change(sql, arguments);
  }

  public QueryResult query(String sql, Object... arguments) {
    scans.clear();
    Activity activity = new Activity(clock);
    return TestResults.of(
        runner().run(sql, Arrays.asList(arguments), options(), activity), activity);
  }

  /** Builds the cubes of some queries, and returns why each of those that it refused was. */
  public List<String> prepare(String... statements) {
    QueryRunner runner = runner();
    Activity activity = new Activity(clock);
    return new CubePreparation(
            vault, options(), optimizer, cubeKinds, ChangeProgress.IGNORED, activity)
            .run(
                Arrays.stream(statements)
                    .map(sql -> runner.expanded(runner.parse(sql, List.of()), activity))
                    .toList())
            .stream()
            .flatMap(prepared -> prepared.refusals().stream())
            .toList();
  }

  public List<ListedCube> cubes() {
    return Autocommit.run(vault, ChangeProgress.IGNORED, new Activity(clock), CubeUpkeep::list);
  }

  public void dropCubes() {
    Autocommit.run(
        vault,
        ChangeProgress.IGNORED,
        new Activity(clock),
        work -> {
          CubeUpkeep.list(work).forEach(cube -> CubeUpkeep.drop(work, cube.id()));
          return true;
        });
  }

  public Explanation explain(String sql) {
    return TestResults.of(runner().explain(sql, List.of(), options()));
  }

  public PathOptions options() {
    return paths.withMaxRows(maxRows);
  }

  public QueryRunner runner() {
    return runner(vault);
  }

  private QueryRunner runner(Vault client) {
    return new QueryRunner(
        catalog,
        new ScanRunner(client, optimizer, Maintenance::renew),
        models::get,
        client.pins,
        client.halts,
        optimizer);
  }

  public Manifest manifest(String table) {
    return tables.manifest(table);
  }

  /** The sealed records of a table's log, which a test may change. */
  public List<Commit.SealedRecord> log(String table) {
    return tables.log(table);
  }

  @Override
  public Snapshot snapshot(Activity activity) {
    return tables.snapshot();
  }

  /** A backup, which is restored by running it. */
  public Runnable backup() {
    return tables.backup();
  }

  /** Lists a table under a version of the service's choice. */
  public void relist(String table, long listed) {
    tables.relist(table, listed);
  }

  @Override
  public String catalog(Activity activity) {
    return catalogId;
  }

  public void replace(String table, Manifest next) {
    tables.replace(table, next);
  }

  @Override
  public Store.Reader read(Versions wanted, Activity activity) {
    onRequest.accept("read " + (wanted.tables() == null ? "all" : wanted.tables().keySet()));
    return tables.read(wanted);
  }

  @Override
  public Upload upload(Activity activity) {
    return tables.upload();
  }

  @Override
  public void commit(Commit commit, Activity activity) {
    onRequest.accept(
        "commit "
            + commit.tables().stream()
                .map(
                    table ->
                        table.name()
                            + (table.record() == null ? "" : " " + table.record().bytes().length()))
                .toList());
    tables.commit(commit);
  }

  /** Its writers run on one thread, so none could wait for another. */
  @Override
  public Turn turn(Set<String> names, Duration longest, Activity activity) {
    return new Turn() {
      @Override
      public String id() {
        return "turn";
      }

      @Override
      public void close() {}
    };
  }

  @Override
  public long draw(String sequence, int count, Activity activity) {
    onRequest.accept("draw " + count);
    return tables.draw(sequence, count);
  }

  @Override
  public Ring ring(String name) {
    onRingLookup.run();
    return ring;
  }

  @Override
  public Ring ring() {
    return ring;
  }

  @Override
  public TableKey of(String table, Encryption encryption) {
    return this;
  }

  @Override
  public TableKey forNew(int security, int depth) {
    return this;
  }

  @Override
  public String id() {
    return "insecure";
  }

  @Override
  public String location() {
    return "nowhere";
  }

  @Override
  public Seal seal() {
    return seal;
  }

  @Override
  public byte[] evaluationKey(KeyPurpose purpose) {
    throw new AssertionError("the interpreter needs no key");
  }

  /** A plane is its slots, its tag and a salt, in the size of a real one's first limb. */
  @Override
  public List<byte[]> encryptPlanes(int level, long[] tags, List<int[]> planes) {
    return IntStream.range(0, tags.length)
        .mapToObj(
            i -> {
              ByteBuffer plane =
                  ByteBuffer.allocate((int) ring.planeBytes(0))
                      .putLong(tags[i])
                      .putLong(salt.nextLong());
              Arrays.stream(planes.get(i)).forEach(plane::putInt);
              return plane.array();
            })
        .toList();
  }

  @Override
  public List<long[]> decryptPlanes(long[] tags, List<byte[]> planes) {
    return IntStream.range(0, tags.length).mapToObj(i -> plane(tags[i], planes.get(i))).toList();
  }

  @Override
  public List<byte[]> encryptScalars(Circuit circuit, List<long[]> scalars) {
    return scalars.stream().map(InterpretedStore::bytes).toList();
  }

  @Override
  public List<byte[]> encryptInputs(List<Input> inputs, List<int[]> slots) {
    return slots.stream()
        .map(values -> bytes(Arrays.stream(values).asLongStream().toArray()))
        .toList();
  }

  @Override
  public List<long[]> decryptSums(int[] parts, List<byte[]> replies) {
    return IntStream.range(0, parts.length)
        .mapToObj(
            i -> {
              long[] slots = numbers(replies.get(i));
              int size = slots.length / parts[i];
              return IntStream.range(0, parts[i])
                  .mapToLong(part -> Arrays.stream(slots, part * size, (part + 1) * size).sum())
                  .toArray();
            })
        .toList();
  }

  @Override
  public List<long[]> decrypt(int parts, List<byte[]> replies) {
    return replies.stream().map(InterpretedStore::numbers).peek(onDecrypt).toList();
  }

  long[] plane(long tag, byte[] bytes) {
    ByteBuffer plane = ByteBuffer.wrap(bytes);
    assertThat(plane.getLong()).isEqualTo(tag);
    return IntStream.range(0, ring.slots())
        .mapToLong(slot -> plane.getInt(2 * Long.BYTES + slot * Integer.BYTES))
        .toArray();
  }

  static byte[] bytes(long[] numbers) {
    ByteBuffer bytes = ByteBuffer.allocate(numbers.length * Long.BYTES);
    bytes.asLongBuffer().put(numbers);
    return bytes.array();
  }

  static long[] numbers(byte[] bytes) {
    long[] numbers = new long[bytes.length / Long.BYTES];
    ByteBuffer.wrap(bytes).asLongBuffer().get(numbers);
    return numbers;
  }
}
