package dev.tacit.sdk;

import dev.tacit.planner.scan.PathOptions;
import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.plan.ReadLimit;
import dev.tacit.protocol.table.Policy;
import dev.tacit.protocol.table.TableInfo;
import dev.tacit.sdk.call.Activity;
import dev.tacit.sdk.change.ChangeProgress;
import dev.tacit.sdk.change.EncryptedLoad;
import dev.tacit.sdk.change.Rotation;
import dev.tacit.sdk.export.ExportFile;
import dev.tacit.sdk.http.Api;
import dev.tacit.sdk.http.Environment;
import dev.tacit.sdk.key.KeyDirectory;
import dev.tacit.sdk.query.TableRights;
import dev.tacit.sdk.statement.SessionWriter;
import dev.tacit.sdk.statement.TableDefinition;
import dev.tacit.sql.change.Change;
import dev.tacit.sql.type.Zones;
import java.io.Writer;
import java.net.URI;
import java.nio.file.Path;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A connection to a Tacit service. It is thread-safe, and caches plans, so keep one for many
 * queries. Every method fails with {@link TacitException}.
 *
 * <p>This package is the SDK's API. The packages below it are not, and may change.
 */
public final class TacitClient implements AutoCloseable {
  private final ClientParts parts;
  private final ClientSession session;

  /** Whether closing it leaves the client that it came from open. */
  private final boolean borrowed;

  private TacitClient(Api api, KeyDirectory keys, Path home, ZoneId zone, ReadLimit maxRead) {
    this.parts = new ClientParts(api, keys, home);
    this.session =
        new ClientSession(
            parts,
            parts.newWriter(TableRights.ALL),
            zone,
            PathOptions.DEFAULT.withMaxRead(maxRead));
    this.borrowed = false;
  }

  private TacitClient(
      TacitClient original, SessionWriter writer, ZoneId zone, PathOptions options) {
    this.parts = original.parts;
    this.session = new ClientSession(parts, writer, zone, options);
    this.borrowed = original.borrowed || writer != original.session.writer;
  }

  /**
   * Connects as the command line does: by the TACIT_ variables, or to a local {@code tacit serve}.
   */
  public static TacitClient connect() {
    return connect(System.getenv());
  }

  /** As {@link #connect()}, with the given variables. */
  public static TacitClient connect(Map<String, String> variables) {
    Environment environment = new Environment(variables);
    KeyDirectory keys =
        new KeyDirectory(environment.home(), KeyProtection.of(environment).protection);
    return new TacitClient(
        environment.api(),
        environment.createsKeys() ? keys : keys.fixed(),
        environment.home(),
        Zones.option(variables.getOrDefault("TACIT_TIME_ZONE", "UTC")),
        environment.maxRead());
  }

  /**
   * Connects to a service. Nothing is sent until the first call.
   *
   * @param home the directory for the keyring
   */
  public static TacitClient connect(URI service, String token, Path home) {
    return connect(service, token, home, KeyProtection.NONE);
  }

  /** The same, with a keyring under a passphrase or a key store. */
  public static TacitClient connect(
      URI service, String token, Path home, KeyProtection protection) {
    return new TacitClient(
        new Api(service, token.strip()),
        new KeyDirectory(home, protection.protection),
        home,
        ZoneOffset.UTC,
        ReadLimit.DEFAULT);
  }

  /**
   * Sets the row cap of later queries that return a table's rows and have no LIMIT; it starts at
   * 1,000. The service sees the cap, the reply's size follows it, and more matches are an error. A
   * {@link #withMaxRead read} has no cap.
   */
  public void setMaxRows(int rows) {
    if (rows < 0) {
      throw new TacitException(
          ErrorCode.INVALID_PARAMETER, "The row cap is negative. Give zero or more.");
    }
    session.setMaxRows(rows);
  }

  /** This client with a row cap of its own. All else is shared, so closing either closes both. */
  public TacitClient withMaxRows(int rows) {
    TacitClient view = withTimeZone(timeZone());
    view.setMaxRows(rows);
    return view;
  }

  /**
   * This client with a limit of its own on what one query may read of whole sealed columns, where
   * the server cannot do the work. It starts at 64 MB or TACIT_MAX_READ, and 0 forbids reads.
   */
  public TacitClient withMaxRead(long megabytes) {
    return new TacitClient(
        this, session.writer, timeZone(), session.options().withMaxRead(new ReadLimit(megabytes)));
  }

  /**
   * This client with the server deciding HAVING and PREDICT on cubes wherever a gate can, at any
   * cost.
   */
  public TacitClient withGate(boolean forced) {
    return new TacitClient(this, session.writer, timeZone(), session.options().withGate(forced));
  }

  /** The limit on reads, in megabytes. */
  public long maxRead() {
    return session.options().maxRead().megabytes();
  }

  /**
   * This client with a time zone of its own, in which it reads times that have none, shows instants
   * and finds their days. All else is shared, so closing either closes both.
   */
  public TacitClient withTimeZone(ZoneId timeZone) {
    return new TacitClient(this, session.writer, timeZone, session.options());
  }

  /**
   * This client with a transaction and settings of its own, as a connection has. BEGIN holds for
   * all threads of a client, so each that begins one needs a session. Closing it rolls back, and
   * leaves this client open.
   */
  public TacitClient newSession() {
    return newSession(session.writer.rights());
  }

  /** The gateway's: a session whose statements and listings reach only some tables. */
  public TacitClient newSession(TableRights rights) {
    return new TacitClient(this, parts.newWriter(rights), timeZone(), session.options());
  }

  /**
   * Runs work on a new session, between BEGIN and COMMIT. After a conflict it runs again, up to ten
   * times, and after any other failure it is rolled back.
   */
  public <T> T transaction(Function<TacitClient, T> work) {
    try (TacitClient own = newSession()) {
      return own.session.transaction(() -> work.apply(own));
    }
  }

  public TransactionStatus transactionStatus() {
    return TransactionStatus.valueOf(session.writer.transaction.status().name());
  }

  /** UTC, unless TACIT_TIME_ZONE, {@link #withTimeZone} or SET TIME ZONE gave another. */
  public ZoneId timeZone() {
    return session.zone();
  }

  /** Runs a query. Its constants and {@code arguments}, one for each {@code ?}, stay hidden. */
  public QueryResult query(String sql, @Nullable Object... arguments) {
    return session.here(activity -> session.query(sql, list(arguments), activity));
  }

  /**
   * Runs a query on encrypted tables, and also computes its answer from their sealed columns,
   * however large those are. It fails with BAD_REPLY if the two differ.
   */
  public QueryResult verify(String sql, @Nullable Object... arguments) {
    return session.here(activity -> session.verify(sql, list(arguments), activity));
  }

  /** Starts {@link #verify} on another thread. */
  public RunningQuery verifyAsync(String sql, @Nullable Object... arguments) {
    List<?> bound = list(arguments);
    return session.start(activity -> session.verify(sql, bound, activity));
  }

  /** Starts a query on another thread. */
  public RunningQuery queryAsync(String sql, @Nullable Object... arguments) {
    List<?> bound = list(arguments);
    return session.start(activity -> session.query(sql, bound, activity));
  }

  /**
   * Starts a query whose rows come in pages of the row cap, however many match. Unlike any other
   * call, this shows the service about how many do. Close the stream.
   */
  public RowStream stream(String sql, @Nullable Object... arguments) {
    return session.stream(sql, list(arguments));
  }

  /**
   * Runs any statement, also one that makes or changes an encrypted table. The answer of a change
   * is the number of rows that it inserted, updated or deleted, or the rows of its RETURNING.
   */
  public QueryResult execute(String sql, @Nullable Object... arguments) {
    return session.here(
        activity -> session.execute(sql, list(arguments), ChangeListener.NONE, activity));
  }

  /**
   * Starts any statement on another thread. A change that is cancelled in time leaves its table as
   * it was.
   */
  public RunningQuery executeAsync(
      ChangeListener listener, String sql, @Nullable Object... arguments) {
    List<?> bound = list(arguments);
    return session.start(activity -> session.execute(sql, bound, listener, activity));
  }

  /**
   * Starts one INSERT for many lists of arguments, as one change: all of the rows are stored, or
   * none. The answer has a row for each list, with the number of rows that it inserted.
   */
  public RunningQuery insertAsync(
      ChangeListener listener, String sql, List<? extends List<?>> argumentLists) {
    return insertAsync(listener, List.of(new Insertion(sql, argumentLists)));
  }

  /** The same for several INSERTs that name one table and the same columns. */
  public RunningQuery insertAsync(ChangeListener listener, List<Insertion> insertions) {
    List<Insertion> given = List.copyOf(insertions);
    return session.start(activity -> session.insert(given, listener, activity));
  }

  /**
   * Gives a statement's parameters and columns. At most, the service is asked for its tables. An
   * output that is computed from a parameter takes its type from the sample; a parameter past the
   * samples counts as NULL.
   */
  public Description describe(String sql, @Nullable Object... samples) {
    return ApiTypes.description(sql, session.runner().describe(sql, list(samples)));
  }

  /**
   * As {@link #explain}, and does a first run's setup: it uploads the evaluation keys, and on
   * encrypted tables it reads the columns and builds the query's cubes, for any constants.
   */
  public Explanation prepare(String sql, @Nullable Object... arguments) {
    return cubes().prepareOne(sql, list(arguments));
  }

  /** Prepares several queries at once, and lists and drops cubes. */
  public Cubes cubes() {
    return new Cubes(parts, session);
  }

  /** Plans a query without running it. The service gets its templates and builds their cubes. */
  public Explanation explain(String sql, @Nullable Object... arguments) {
    return ApiTypes.explanation(
        session.zoned(() -> session.runner().explain(sql, list(arguments), session.options())));
  }

  /** As {@link #explain}, for {@link #stream}. The rounds are those of one page. */
  public Explanation explainStream(String sql, @Nullable Object... arguments) {
    return ApiTypes.explanation(
        session.zoned(
            () -> session.runner().explain(sql, list(arguments), session.options().inPages())));
  }

  /**
   * The optimized plan as Calcite prints it, the rules that fired, and the depth before and after.
   * The text is for people, and its form may change.
   */
  public String explainPlan(String sql, @Nullable Object... arguments) {
    return session.zoned(
        () -> session.runner().explainPlan(sql, list(arguments), session.options()));
  }

  /** Creates a table that the service can read, from a CSV or Parquet file. */
  public LoadResult loadPublic(String table, Path file) {
    return loadPublic(table, file, LoadOptions.DEFAULT);
  }

  public LoadResult loadPublic(String table, Path file, LoadOptions options) {
    try (InputFile input = InputFile.of(file, options)) {
      return loadPublic(table, input, options);
    }
  }

  public LoadResult loadPublic(String table, InputFile file, LoadOptions options) {
    LoadResult result =
        session.zoned(
            () ->
                Loader.loadPublic(
                    parts.open(parts.api), parts.vault.pins, table, file.content, options));
    parts.runner.forgetCatalog();
    return result;
  }

  /** Creates a table that only this keyring can read, from a CSV or Parquet file. */
  public LoadResult loadEncrypted(String table, Path file) {
    return loadEncrypted(table, file, LoadOptions.DEFAULT);
  }

  public LoadResult loadEncrypted(String table, Path file, LoadOptions options) {
    try (InputFile input = InputFile.of(file, options)) {
      return loadEncrypted(table, input, options);
    }
  }

  public LoadResult loadEncrypted(String table, InputFile file, LoadOptions options) {
    ChangeProgress progress = ApiTypes.reportingTo(options.listener);
    EncryptedLoad load = options.encrypted(table, file.content);
    return ApiTypes.loadResult(
        session.await(
            "The load is made whole or not at all.",
            activity -> session.writer.run(load.prepare(options.dryRun), progress, activity)));
  }

  /**
   * Makes new keys, and encrypts every table and view of this keyring again under them. They can be
   * read and changed meanwhile, by this client too. After a failure or a crash, the next call
   * finishes the same rotation.
   */
  public RotationResult rotateKeys(ChangeListener listener) {
    return session.await(
        "Rotate again to finish.",
        activity -> {
          try {
            return ApiTypes.rotationResult(
                new Rotation(parts.vault, parts.tableKeys, ApiTypes.reportingTo(listener), activity)
                    .run());
          } finally {
            parts.runner.forgetCatalog();
          }
        });
  }

  /**
   * As {@link #inspect}, and gives the options' listener the size of the table once it is
   * encrypted.
   */
  public static LoadResult inspectEncrypted(Path file, LoadOptions options) {
    try (InputFile input = InputFile.of(file, options)) {
      return inspectEncrypted(input, options);
    }
  }

  public static LoadResult inspectEncrypted(InputFile file, LoadOptions options) {
    return ApiTypes.loadResult(
        options.encrypted("t", file.content).inspect(ApiTypes.reportingTo(options.listener)));
  }

  /** Reads a file as a load of a new table would, without a service. */
  public static LoadResult inspect(Path file, LoadOptions options) {
    try (InputFile input = InputFile.of(file, options)) {
      return inspect(input, options);
    }
  }

  public static LoadResult inspect(InputFile file, LoadOptions options) {
    return Loader.inspect(file.content, options);
  }

  /**
   * Writes one version of a whole table or view to a new file, which only its owner can read, and
   * returns the number of rows. Neither the row cap nor the limit on reads applies. A public table
   * needs the role writer in its own tenant.
   *
   * @param file its name ends in .csv or .parquet. After a failure it does not exist
   */
  public long export(String table, Path file) {
    return session.export(table, new ExportFile(file, false));
  }

  /** The same, in place of any file of that name. After a failure that one is as it was. */
  public long exportReplacing(String table, Path file) {
    return session.export(table, new ExportFile(file, true));
  }

  /** The same as CSV, to a writer that stays open. After a failure it has only some of the rows. */
  public long exportCsv(String table, Writer out) {
    return session.export(table, out);
  }

  /** The tables and views. An encrypted one has its count of live rows if the keyring opens it. */
  public List<TableInfo> tables() {
    return session.writer.tables(parts.open(new Activity()));
  }

  /**
   * What an encrypted table's definition has beside its columns, each as a clause of SQL: keys,
   * checks, defaults and comments.
   */
  public List<String> declarations(String table) {
    return session.writer.declarations(table, parts.open(new Activity()));
  }

  /** Those of all tables, for a program to read. Their form may change. */
  public List<TableDefinition> definitions() {
    return session.writer.definitions(parts.open(new Activity()));
  }

  /** Fails unless the service answers, and takes the token. */
  public void ping() {
    parts.open(parts.api).snapshot(new Activity());
  }

  /**
   * Accepts a table's present version and kind, and those of its views, after a restore or a
   * deliberate replacement elsewhere. It also lets queries go on after a corrupt reply on it.
   */
  public void trust(String table) {
    session.here(
        activity -> session.change(new Change.Trust(table), ChangeListener.NONE, activity));
  }

  /** The policy of a public table. */
  public Policy policy(String table) {
    return Policies.publicTable(parts.open(parts.api), table).policy();
  }

  /** Replaces the policy of a public table, and returns it as the table spells its columns. */
  public Policy setPolicy(String table, Policy policy) {
    return changePolicy(table, current -> policy);
  }

  /**
   * As {@link #setPolicy}, with a policy made from the table as it stands. If the table changes in
   * between, {@code change} is called again.
   */
  public Policy changePolicy(String table, Function<TableInfo, Policy> change) {
    Policy policy = Policies.change(parts.open(parts.api), table, change);
    parts.runner.forgetCatalog();
    return policy;
  }

  public void drop(String table) {
    session.here(
        activity ->
            session.change(
                new Change.Drop(List.of(table), Change.Kind.TABLE, false, false),
                ChangeListener.NONE,
                activity));
  }

  /**
   * Rolls back any transaction. Unless it is a session, it cancels the queries in progress, and
   * gives them a moment to tell the service.
   */
  @Override
  public void close() {
    session.writer.transaction.abandon();
    if (!borrowed) {
      parts.close();
    }
  }

  /** Java passes a lone null argument as a null array. */
  private static List<?> list(@Nullable Object @Nullable [] arguments) {
    return arguments == null ? Collections.singletonList(null) : Arrays.asList(arguments.clone());
  }
}
