package dev.tacit.sdk.query;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.tacit.planner.scan.IndexedOffsets;
import dev.tacit.planner.scan.PathOptions;
import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.limit.SqlLimit;
import dev.tacit.protocol.plan.Plan;
import dev.tacit.protocol.plan.PlanRequest;
import dev.tacit.protocol.table.DataType;
import dev.tacit.protocol.table.Snapshot;
import dev.tacit.protocol.wire.Json;
import dev.tacit.sdk.call.Activity;
import dev.tacit.sdk.cube.CubeService;
import dev.tacit.sdk.scan.ScanRunner;
import dev.tacit.sdk.step.ExplainedStep;
import dev.tacit.sdk.step.StepRun;
import dev.tacit.sdk.trust.HaltedKeys;
import dev.tacit.sdk.trust.Pins;
import dev.tacit.sdk.vault.Scratch;
import dev.tacit.sql.algebra.Secret;
import dev.tacit.sql.change.Signature;
import dev.tacit.sql.optimizer.Optimizer;
import dev.tacit.sql.parse.SqlText;
import dev.tacit.sql.resolve.Parsed;
import dev.tacit.sql.resolve.Resolved;
import dev.tacit.sql.secret.DecisionTree;
import dev.tacit.sql.split.PagedFinish;
import dev.tacit.sql.split.Query;
import dev.tacit.sql.split.Splitter;
import dev.tacit.sql.split.Step;
import dev.tacit.sql.split.Storage;
import dev.tacit.sql.type.SessionZone;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Takes a statement through its steps: split, plan, exchange and finish. It is thread-safe. */
public final class QueryRunner {
  private static final int ATTEMPTS = 4;
  private static final long PLAN_CACHE_BYTES = 200_000_000;

  /**
   * The service rejects a stale snapshot's plans; this only limits errors from stale column types.
   */
  private static final Duration SNAPSHOT_LIFE = Duration.ofMinutes(5);

  /** The sealed pages of a query's reads stay in memory up to this, and the rest go to a file. */
  private static final long READ_MEMORY = 1 << 26;

  private final CubeService backend;
  private final ScanRunner scans;
  private final Optimizer optimizer;
  private final Pins pins;
  private final HaltedKeys halts;
  private final Function<String, DecisionTree> models;
  private final Cache<PlanRequest, Plan> plans =
      Caffeine.newBuilder()
          .maximumWeight(PLAN_CACHE_BYTES)
          .<PlanRequest, Plan>weigher((request, plan) -> Json.write(plan).length)
          .build();
  private volatile @Nullable Catalog catalog;

  /**
   * A snapshot, with the statements resolved against it and those on public tables split, by shape.
   *
   * @param tooLarge the templates of queries that took their fallback. Asking again for constants
   *     of other types would show that those changed
   */
  private record Catalog(
      Snapshot snapshot,
      Instant expiry,
      Cache<String, Resolved> resolved,
      Cache<String, Query> queries,
      Set<List<String>> tooLarge) {}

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
  }

  /** Makes the next statement read the catalog again. */
  public void forgetCatalog() {
    catalog = null;
  }

  public Answer run(String sql, List<?> arguments, PathOptions options, Activity activity) {
    return attempt(
        sql, arguments, activity, () -> false, statement -> answer(statement, options, null).get());
  }

  /** As {@link #run}, and fails unless the sealed columns give the same answer. */
  public Answer verify(String sql, List<?> arguments, PathOptions options, Activity activity) {
    return attempt(
        sql,
        arguments,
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
        sql,
        arguments,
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
          Supplier<List<List<@Nullable Object>>> rows =
              new StepSequence(query, steps, secrets, halts, activity).exchange(delivery);
          return () -> new Answer(query.columns(), rows.get(), query.limited());
        });
  }

  private static long wholeColumnBytes(List<StepRun> steps) {
    return steps.stream().mapToLong(StepRun::wholeColumnBytes).sum();
  }

  public ExplainedQuery explain(String sql, List<?> arguments, PathOptions options) {
    return plan(
        sql, arguments, options, (query, steps, secrets) -> () -> explanation(query, steps));
  }

  /** The optimized plan, the rules that fired, and the depth of each step without and with them. */
  public String explainPlan(String sql, List<?> arguments, PathOptions options) {
    return plan(
        sql,
        arguments,
        options,
        (query, steps, secrets) -> {
          String text = PlanText.of(query, steps);
          return () -> text;
        });
  }

  /** As {@link #explain}, and uploads the evaluation keys. */
  public ExplainedQuery prepare(String sql, List<?> arguments, PathOptions options) {
    return plan(
        sql,
        arguments,
        options,
        (query, steps, secrets) -> {
          steps.forEach(StepRun::uploadKeys);
          return () -> explanation(query, steps);
        });
  }

  private <T> T plan(String sql, List<?> arguments, PathOptions options, Work<T> work) {
    forgetCatalog();
    return attempt(
        sql,
        arguments,
        new Activity(),
        () -> false,
        statement -> statement.run(options, work).get());
  }

  private static ExplainedQuery explanation(Query query, List<StepRun> steps) {
    Map<String, Long> keys = new HashMap<>();
    List<ExplainedStep> explained = steps.stream().map(step -> step.explain(keys)).toList();
    return new ExplainedQuery(
        explained,
        keys.values().stream().mapToLong(Long::longValue).sum(),
        query.steps().stream().anyMatch(Step::encrypted),
        pageDisclosures(query));
  }

  private static List<String> pageDisclosures(Query query) {
    List<String> learned = new ArrayList<>();
    PagedFinish finish = PagedFinish.of(query);
    for (int i = 0; i < query.steps().size(); i++) {
      Step.Rows rows = query.steps().get(i).rows();
      if (rows != null && rows.page() > 0) {
        learned.add(
            "about how many rows step "
                + (i + 1)
                + " reads: its rounds repeat for each "
                + rows.page()
                + " that match"
                + (rows.limited() ? ", up to the LIMIT and OFFSET" : ""));
      }
    }
    if (finish.parts().stream().anyMatch(part -> part.step() != null)) {
      learned.add(
          "when a reader stops early, and roughly how long a slow one takes over each page");
    }
    return learned;
  }

  /** A parameter past the samples counts as NULL. */
  public StatementTypes describe(String sql, List<?> samples) {
    SqlLimit.CHARACTERS.require(sql.length());
    List<@Nullable Object> arguments = new ArrayList<>(samples);
    arguments.addAll(Collections.nCopies(Math.max(0, SqlText.marks(sql) - samples.size()), null));
    Signature signature = signature(sql, arguments);
    List<@Nullable DataType> parameters = new ArrayList<>();
    for (int i = 0; i < arguments.size(); i++) {
      parameters.add(signature.parameters().get(i));
    }
    return new StatementTypes(Collections.unmodifiableList(parameters), signature.columns());
  }

  /** It shares the snapshot of the run that follows, so that it adds no request to a query's. */
  private Signature signature(String sql, List<?> arguments) {
    Catalog held = catalog;
    if (held != null && held.expiry.isAfter(Instant.now())) {
      try {
        return Signature.of(sql, arguments, models, held::snapshot);
      } catch (TacitException e) {
        if (e.code() != ErrorCode.UNKNOWN_TABLE && e.code() != ErrorCode.UNKNOWN_COLUMN) {
          throw e;
        }
      }
    }
    return Signature.of(sql, arguments, models, () -> refresh(new Activity()).snapshot);
  }

  /**
   * Starts again when the catalog or a plan turns out stale, which never depends on a secret.
   *
   * @param delivered whether the user has rows of this attempt, so that there can be no other
   */
  private <T> T attempt(
      String sql,
      List<?> arguments,
      Activity activity,
      BooleanSupplier delivered,
      Function<Statement, T> body) {
    for (int attempt = 1; ; attempt++) {
      Parsed parsed = Parsed.query(sql, arguments, models);
      Catalog held = catalog;
      boolean fresh = held == null || held.expiry.isBefore(Instant.now());
      Catalog current = held == null || fresh ? refresh(activity) : held;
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

  private Catalog refresh(Activity activity) {
    Catalog fresh =
        new Catalog(
            backend.snapshot(activity),
            Instant.now().plus(SNAPSHOT_LIFE),
            Caffeine.newBuilder().maximumSize(1000).build(),
            Caffeine.newBuilder().maximumSize(1000).build(),
            ConcurrentHashMap.newKeySet());
    catalog = fresh;
    return fresh;
  }

  /** One attempt at a statement, resolved and with its secrets bound. */
  private final class Statement {
    private final Catalog current;
    private final PublicPlans planning;
    private final Scratch scratch;
    private final Activity activity;
    private final String shape;
    private final Resolved resolved;
    private final List<Secret> secrets;

    Statement(
        Parsed parsed, Catalog current, PublicPlans planning, Scratch scratch, Activity activity) {
      this.current = current;
      this.planning = planning;
      this.scratch = scratch;
      this.activity = activity;
      this.shape = SessionZone.current() + " " + parsed.shape();
      this.resolved =
          current.resolved.get(shape, key -> parsed.resolve(current.snapshot, optimizer));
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
        Query query = current.queries.getIfPresent(shape);
        if (query == null) {
          query =
              planning.fitting(
                  Splitter.split(resolved, Storage.NONE, optimizer), options, current.tooLarge);
          current.queries.put(shape, query);
        }
        query = PublicPlans.inPages(query, options);
        return work.apply(query, planning.steps(query, options), secrets);
      }
      try (ScanRunner.Session session =
          scans.open(
              resolved,
              current.snapshot,
              IndexedOffsets.in(resolved.block(), secrets::get),
              options,
              activity)) {
        Query query = session.plan().query();
        return work.apply(
            query, planning.steps(query, options, step -> session.step(step, scratch)), secrets);
      }
    }
  }
}
