package dev.tacit.sdk.query;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.tacit.planner.scan.IndexedOffsets;
import dev.tacit.planner.scan.PathOptions;
import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.limit.SqlLimit;
import dev.tacit.protocol.plan.Limits;
import dev.tacit.protocol.plan.Plan;
import dev.tacit.protocol.plan.PlanRequest;
import dev.tacit.protocol.table.Capacity;
import dev.tacit.protocol.table.DataType;
import dev.tacit.protocol.table.Snapshot;
import dev.tacit.protocol.table.TableInfo;
import dev.tacit.protocol.wire.Json;
import dev.tacit.sdk.call.Activity;
import dev.tacit.sdk.cube.CubeService;
import dev.tacit.sdk.scan.ScanRunner;
import dev.tacit.sdk.step.StepRun;
import dev.tacit.sdk.trust.HaltedKeys;
import dev.tacit.sdk.trust.Pins;
import dev.tacit.sdk.vault.Scratch;
import dev.tacit.sdk.vault.TableSource;
import dev.tacit.sql.algebra.Secret;
import dev.tacit.sql.change.Change;
import dev.tacit.sql.change.Signature;
import dev.tacit.sql.optimizer.Optimizer;
import dev.tacit.sql.parse.SqlText;
import dev.tacit.sql.resolve.Parsed;
import dev.tacit.sql.resolve.Resolved;
import dev.tacit.sql.secret.DecisionTree;
import dev.tacit.sql.split.Query;
import dev.tacit.sql.split.Splitter;
import dev.tacit.sql.split.Storage;
import dev.tacit.sql.type.SessionZone;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Takes a statement through its steps: split, plan, exchange and finish. It is thread-safe. */
public final class QueryRunner {
  private static final int ATTEMPTS = 4;
  private static final long PLAN_CACHE_BYTES = 200_000_000;

  /** To decode and finish one row of a step. */
  private static final long NANOS_PER_ROW = 2000;

  /** The sealed pages of a query's reads stay in memory up to this, and the rest go to a file. */
  private static final long READ_MEMORY = 1 << 26;

  private final CubeService backend;
  private final ScanRunner scans;
  private final Optimizer optimizer;
  private final Pins pins;
  private final HaltedKeys halts;
  private final Function<String, DecisionTree> models;
  private final Cache<PlanRequest, Plan> plans;
  private final Catalogs catalogs;

  /** Null outside a transaction. */
  private final TableSource.@Nullable Fixed fixed;

  public final TableRights rights;

  /** It makes its requests, and the supplier does what comes after the last. */
  private interface Work<T> {
    Supplier<T> apply(Query query, List<StepRun> steps, List<Secret> secrets);
  }

  public QueryRunner(
      CubeService backend,
      ScanRunner scans,
      Function<String, DecisionTree> models,
      Pins pins,
      HaltedKeys halts,
      Optimizer optimizer) {
    this.optimizer = optimizer;
    this.pins = pins;
    this.halts = halts;
    this.models = models;
    this.scans = scans;
    this.backend = backend;
    this.plans =
        Caffeine.newBuilder()
            .maximumWeight(PLAN_CACHE_BYTES)
            .<PlanRequest, Plan>weigher((request, plan) -> Json.write(plan).length)
            .build();
    this.catalogs = new Catalogs(backend);
    this.fixed = null;
    this.rights = TableRights.ALL;
  }

  private QueryRunner(QueryRunner shared, TableSource.@Nullable Fixed tables, TableRights rights) {
    this.rights = rights;
    this.optimizer = shared.optimizer;
    this.pins = shared.pins;
    this.halts = shared.halts;
    this.models = shared.models;
    this.scans = tables == null ? shared.scans : shared.scans.within(tables);
    this.backend = shared.backend;
    this.plans = shared.plans;
    this.catalogs = shared.catalogs;
    this.fixed = tables;
  }

  /** This runner on the tables of a transaction. */
  public QueryRunner within(TableSource.Fixed tables) {
    return new QueryRunner(this, tables, rights);
  }

  public QueryRunner with(TableRights limited) {
    return new QueryRunner(this, fixed, limited);
  }

  /** Makes the next statement read the catalog again. */
  public void forgetCatalog() {
    catalogs.forget();
  }

  /**
   * After rows were added to a table's log. A listing that knows of that log is still good enough.
   */
  public void noteLog(String table) {
    if (catalogs
        .held()
        .filter(held -> held.listed().logs().keySet().stream().anyMatch(table::equalsIgnoreCase))
        .isEmpty()) {
      forgetCatalog();
    }
  }

  public Parsed parse(String sql, List<?> arguments) {
    return Parsed.query(sql, arguments, models);
  }

  /** With the queries of views in place of their names. */
  public Parsed expanded(Parsed query, Activity activity) {
    return expanded(query, held().orElseGet(() -> catalogs.refresh(activity)).listed(), activity);
  }

  private Parsed expanded(Parsed query, Snapshot tables, Activity activity) {
    rights.require(query, tables);
    return tables.tables().stream().anyMatch(table -> table.view() || table.virtual())
        ? scans.expanded(query, tables, activity)
        : query;
  }

  /**
   * Runs a query for a change. It leaves the pacer in a gap that allows for the answer, since more
   * requests follow.
   *
   * @param amend changes the query once it is resolved
   */
  public Answer part(
      Supplier<Parsed> query,
      UnaryOperator<Resolved> amend,
      PathOptions options,
      Activity activity) {
    return attempt(
        query,
        activity,
        () -> false,
        statement -> {
          statement.resolved = amend.apply(statement.resolved);
          statement.whole = null;
          // Planning follows no secret, so a gap that is open can end before it.
          activity.pacer.end();
          Gathered pages = new Gathered();
          // A public table has no path without a cap.
          Supplier<Answer> answer =
              options.isUncapped()
                      && statement
                          .resolved
                          .block()
                          .tables()
                          .anyMatch(table -> table.encryption() == null)
                  ? answer(
                      statement,
                      options.withMaxRows(Limits.LISTED_ROWS).inPages(),
                      new Delivery(pages, Limits.LISTED_ROWS))
                  : answer(statement, options, null);
          activity.pacer.begin();
          activity.pacer.allow(statement.mostRows, NANOS_PER_ROW);
          return pages.endingIn(answer.get());
        });
  }

  public Answer run(String sql, List<?> arguments, PathOptions options, Activity activity) {
    return attempt(
        () -> parse(sql, arguments),
        activity,
        () -> false,
        statement -> answer(statement, options, null).get());
  }

  /** As {@link #run}, and fails unless the sealed columns give the same answer. */
  public Answer verify(String sql, List<?> arguments, PathOptions options, Activity activity) {
    return attempt(
        () -> parse(sql, arguments),
        activity,
        () -> false,
        statement -> {
          if (statement.resolved.tables().isEmpty()) {
            // The service has no part in it. Pools test their connections with such queries.
            return answer(statement, options, null).get();
          } else if (statement.resolved.encrypted().isEmpty()) {
            throw new TacitException(
                ErrorCode.BAD_REQUEST,
                "Only a query on encrypted tables can be verified, since a public one has no sealed"
                    + " columns. Run it without verifying.");
          }
          statement
              .resolved
              .block()
              .tables()
              .filter(table -> table.policy().noise().isPresent())
              .findFirst()
              .ifPresent(
                  table -> {
                    throw table.restriction(
                        "its noise differs from run to run. Run the query without verifying.");
                  });
          Supplier<Answer> answer = answer(statement, options, null);
          Supplier<Consumer<Answer>> check =
              statement.run(
                  PathOptions.READ_ONLY.withMaxRows(options.maxRows()),
                  (query, steps, secrets) -> {
                    Verification verification =
                        new Verification(statement.resolved.block(), query, secrets::get);
                    Supplier<List<List<@Nullable Object>>> rows =
                        new StepSequence(verification.reference, steps, secrets, halts, activity)
                            .exchange(null);
                    return () ->
                        given -> {
                          verification.check(given, rows.get());
                          activity.verifiedBy(wholeColumnBytes(steps));
                        };
                  });
          Answer given = answer.get();
          check.get().accept(given);
          return given;
        });
  }

  /**
   * As {@link #run}, with a table's rows in pages of the cap. It returns the rows that come after
   * those which the sink has got.
   */
  public Answer stream(
      String sql, List<?> arguments, PathOptions options, PageSink sink, Activity activity) {
    Delivery delivery = new Delivery(sink, options.rows());
    return attempt(
        () -> parse(sql, arguments),
        activity,
        delivery::begun,
        statement -> answer(statement, options.inPages(), delivery).get());
  }

  private Supplier<Answer> answer(
      Statement statement, PathOptions options, @Nullable Delivery delivery) {
    Activity activity = statement.activity;
    return statement.run(
        options,
        (query, steps, secrets) -> {
          activity.took(steps.stream().map(StepRun::path).toList(), wholeColumnBytes(steps));
          statement.mostRows = steps.stream().mapToLong(StepRun::mostRows).sum();
          Supplier<List<List<@Nullable Object>>> rows =
              new StepSequence(query, steps, secrets, halts, activity).exchange(delivery);
          return () -> new Answer(query.columns(), rows.get(), query.limited());
        });
  }

  private static long wholeColumnBytes(List<StepRun> steps) {
    return steps.stream().mapToLong(StepRun::wholeColumnBytes).sum();
  }

  public ExplainedQuery explain(String sql, List<?> arguments, PathOptions options) {
    return explained(sql, arguments, options, step -> {});
  }

  /** The optimized plan, the rules that fired, and the depth of each step without and with them. */
  public String explainPlan(String sql, List<?> arguments, PathOptions options) {
    return plan(
        sql,
        arguments,
        options,
        statement ->
            (query, steps, secrets) -> {
              String text = PlanText.of(query, steps);
              return () -> text;
            });
  }

  /** As {@link #explain}, and uploads the evaluation keys. */
  public ExplainedQuery prepare(String sql, List<?> arguments, PathOptions options) {
    return explained(sql, arguments, options, StepRun::uploadKeys);
  }

  private ExplainedQuery explained(
      String sql, List<?> arguments, PathOptions options, Consumer<StepRun> first) {
    return plan(
        sql,
        arguments,
        options,
        statement ->
            (query, steps, secrets) -> {
              steps.forEach(first);
              Capacity service = statement.current.listed().capacity();
              return () -> ExplainedQuery.of(query, steps, statement.passedOver.get(), service);
            });
  }

  private <T> T plan(
      String sql, List<?> arguments, PathOptions options, Function<Statement, Work<T>> work) {
    forgetCatalog();
    return attempt(
        () -> parse(sql, arguments),
        new Activity(),
        () -> false,
        statement -> {
          statement.runs = false;
          return statement.run(options, work.apply(statement)).get();
        });
  }

  /** A parameter past the samples counts as NULL. */
  public StatementTypes describe(String sql, List<?> samples) {
    SqlLimit.CHARACTERS.require(sql.length());
    List<@Nullable Object> arguments = new ArrayList<>(samples);
    arguments.addAll(Collections.nCopies(Math.max(0, SqlText.marks(sql) - samples.size()), null));
    if (!rights.equals(TableRights.ALL)) {
      Change.parse(sql, arguments).ifPresent(rights::require);
    }
    Signature signature = signature(sql, arguments);
    List<@Nullable DataType> parameters = new ArrayList<>();
    for (int i = 0; i < arguments.size(); i++) {
      parameters.add(signature.parameters().get(i));
    }
    return new StatementTypes(
        Collections.unmodifiableList(parameters), signature.columns(), signature.hidesNothing());
  }

  /** It shares the snapshot of the run that follows, so that it adds no request to a query's. */
  private Signature signature(String sql, List<?> arguments) {
    Activity activity = new Activity();
    UnaryOperator<Parsed> views = query -> expanded(query, activity);
    Catalogs.Catalog held = held().orElse(null);
    if (held != null) {
      try {
        return Signature.of(sql, arguments, models, held::queried, views);
      } catch (TacitException e) {
        if (fixed != null
            || !Set.of(ErrorCode.UNKNOWN_TABLE, ErrorCode.UNKNOWN_COLUMN, ErrorCode.STALE_PLAN)
                .contains(e.code())) {
          throw e;
        }
      }
    }
    return Signature.of(sql, arguments, models, () -> catalogs.refresh(activity).queried(), views);
  }

  private Optional<Catalogs.Catalog> held() {
    return fixed == null ? catalogs.held() : Optional.of(catalogs.of(fixed.snapshot()));
  }

  /**
   * Starts again when the catalog or a plan turns out stale, which never depends on a secret.
   *
   * @param delivered whether the user has rows of this attempt, so that there can be no other
   */
  private <T> T attempt(
      Supplier<Parsed> query,
      Activity activity,
      BooleanSupplier delivered,
      Function<Statement, T> body) {
    for (int attempt = 1; ; attempt++) {
      Parsed parsed = query.get();
      Optional<Catalogs.Catalog> held = held();
      boolean fresh = held.isEmpty() || (fixed != null && attempt > 1);
      Catalogs.Catalog current = held.orElseGet(() -> catalogs.refresh(activity));
      PublicPlans planning = new PublicPlans(backend, plans, activity);
      try (Scratch scratch = new Scratch(READ_MEMORY)) {
        return body.apply(new Statement(parsed, current, planning, scratch, activity));
      } catch (TacitException e) {
        boolean outdated =
            e.code() == ErrorCode.UNKNOWN_TABLE
                || e.code() == ErrorCode.UNKNOWN_COLUMN
                || e.code() == ErrorCode.STALE_VIEW
                || e.code() == ErrorCode.WRONG_KEY;
        if (attempt == ATTEMPTS
            || !(e.code() == ErrorCode.STALE_PLAN
                || e.code() == ErrorCode.MISSING_KEY
                || (outdated && !fresh))) {
          throw e;
        }
        forgetCatalog();
        planning.forget();
        if (fixed != null) {
          fixed.refreshPublic(activity);
        }
        if (delivered.getAsBoolean()) {
          throw new TacitException(
              ErrorCode.STALE_PLAN,
              "The rows so far are only part of the answer: a table has changed since the first"
                  + " page, or the service no longer holds its place in them. Run the query again.",
              e);
        }
      }
    }
  }

  /** One attempt at a statement, resolved and with its secrets bound. */
  private final class Statement {
    private final Catalogs.Catalog current;
    private final PublicPlans planning;
    private final Scratch scratch;
    private final Activity activity;
    private final String shape;
    private final List<Secret> secrets;
    private Resolved resolved;
    private long mostRows;
    private boolean runs = true;

    /** Null once the query is amended. */
    private @Nullable Parsed whole;

    private Supplier<Map<TableInfo, String>> passedOver = Map::of;

    Statement(
        Parsed written,
        Catalogs.Catalog current,
        PublicPlans planning,
        Scratch scratch,
        Activity activity) {
      Parsed parsed = expanded(written, current.listed(), activity);
      this.whole = parsed;
      this.current = current;
      this.planning = planning;
      this.scratch = scratch;
      this.activity = activity;
      this.shape = SessionZone.current() + " " + parsed.shape();
      this.resolved =
          current
              .statements()
              .resolved
              .get(shape, key -> parsed.resolve(current.queried(), optimizer));
      this.secrets = resolved.bind(parsed.secrets());
      resolved
          .block()
          .tables()
          .filter(table -> table.encryption() == null)
          .distinct()
          .forEach(table -> pins.accept(table, activity));
    }

    <T> Supplier<T> run(PathOptions options, Work<T> work) {
      if (resolved.encrypted().isEmpty()) {
        Query query = current.statements().queries.getIfPresent(shape);
        if (query == null) {
          query =
              planning.fitting(
                  Splitter.split(resolved, Storage.NONE, optimizer),
                  options,
                  current.statements().tooLarge);
          current.statements().queries.put(shape, query);
        }
        query = PublicPlans.inPages(query, options);
        return work.apply(query, planning.steps(query, options), secrets);
      }
      try (ScanRunner.Session session =
          scans.open(
              new ScanRunner.Request(
                  resolved,
                  whole,
                  current.listed(),
                  IndexedOffsets.in(resolved.block(), secrets::get),
                  options,
                  runs),
              activity)) {
        passedOver = session.passedOver();
        Query query = session.plan().query();
        return work.apply(
            query, planning.steps(query, options, step -> session.step(step, scratch)), secrets);
      }
    }
  }
}
