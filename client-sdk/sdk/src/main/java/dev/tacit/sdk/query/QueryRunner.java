package dev.tacit.sdk.query;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.limit.SqlLimit;
import dev.tacit.protocol.plan.Limits;
import dev.tacit.protocol.plan.Plan;
import dev.tacit.protocol.plan.PlanRequest;
import dev.tacit.protocol.plan.Round;
import dev.tacit.protocol.table.DataType;
import dev.tacit.protocol.table.Snapshot;
import dev.tacit.protocol.wire.Json;
import dev.tacit.sdk.call.Activity;
import dev.tacit.sdk.cube.CubeService;
import dev.tacit.sdk.cube.PlanCheck;
import dev.tacit.sdk.cube.PublicStep;
import dev.tacit.sdk.scan.ScanRunner;
import dev.tacit.sdk.step.ExplainedStep;
import dev.tacit.sdk.step.RowCap;
import dev.tacit.sdk.step.StepRun;
import dev.tacit.sdk.trust.HaltedKeys;
import dev.tacit.sdk.trust.Pins;
import dev.tacit.sql.algebra.Secret;
import dev.tacit.sql.change.Signature;
import dev.tacit.sql.optimizer.Optimizer;
import dev.tacit.sql.parse.SqlText;
import dev.tacit.sql.resolve.Parsed;
import dev.tacit.sql.resolve.Resolved;
import dev.tacit.sql.secret.DecisionTree;
import dev.tacit.sql.split.PagedFinish;
import dev.tacit.sql.split.PagedSteps;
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
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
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

  /** Notes whether a sink has got any rows. */
  private static final class Delivery implements PageSink {
    private final PageSink sink;
    private boolean begun;

    Delivery(PageSink sink) {
      this.sink = sink;
    }

    @Override
    public void put(Answer page) {
      begun = true;
      sink.put(page);
    }

    @Override
    public boolean full() {
      return sink.full();
    }
  }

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

  /**
   * {@code maxRows} is the cap on a table's rows for a query without a LIMIT, or null for the
   * default.
   */
  public Answer run(String sql, List<?> arguments, @Nullable Integer maxRows, Activity activity) {
    return answer(sql, arguments, new RowCap(maxRows, false), null, activity);
  }

  /**
   * As {@link #run}, with a table's rows in pages of the cap. It returns the rows that come after
   * those which the sink has got.
   */
  public Answer stream(
      String sql, List<?> arguments, @Nullable Integer maxRows, PageSink sink, Activity activity) {
    return answer(sql, arguments, new RowCap(maxRows, true), new Delivery(sink), activity);
  }

  private Answer answer(
      String sql, List<?> arguments, RowCap cap, @Nullable Delivery delivery, Activity activity) {
    return attempt(
        sql,
        arguments,
        cap,
        activity,
        () -> delivery != null && delivery.begun,
        (query, steps, secrets) -> {
          Supplier<List<List<@Nullable Object>>> rows =
              new StepSequence(query, steps, secrets, halts, activity).exchange(delivery);
          return () -> new Answer(query.columns(), rows.get(), query.limited());
        });
  }

  public ExplainedQuery explain(String sql, List<?> arguments, @Nullable Integer maxRows) {
    return explain(sql, arguments, new RowCap(maxRows, false), step -> {});
  }

  public ExplainedQuery explainStream(String sql, List<?> arguments, @Nullable Integer maxRows) {
    return explain(sql, arguments, new RowCap(maxRows, true), step -> {});
  }

  /** The optimized plan, the rules that fired, and the depth of each step without and with them. */
  public String explainPlan(String sql, List<?> arguments, @Nullable Integer maxRows) {
    forgetCatalog();
    return attempt(
        sql,
        arguments,
        new RowCap(maxRows, false),
        new Activity(),
        () -> false,
        (query, steps, secrets) -> {
          String text = PlanText.of(query, steps);
          return () -> text;
        });
  }

  /** As {@link #explain}, and uploads the evaluation keys. */
  public ExplainedQuery prepare(String sql, List<?> arguments, @Nullable Integer maxRows) {
    return explain(sql, arguments, new RowCap(maxRows, false), StepRun::uploadKeys);
  }

  private ExplainedQuery explain(
      String sql, List<?> arguments, RowCap cap, Consumer<StepRun> first) {
    forgetCatalog();
    return attempt(
        sql,
        arguments,
        cap,
        new Activity(),
        () -> false,
        (query, steps, secrets) -> {
          steps.forEach(first);
          return () -> explanation(query, steps);
        });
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
      RowCap cap,
      Activity activity,
      BooleanSupplier delivered,
      Work<T> work) {
    for (int attempt = 1; ; attempt++) {
      Parsed parsed = Parsed.query(sql, arguments, models);
      Catalog held = catalog;
      boolean fresh = held == null || held.expiry.isBefore(Instant.now());
      Catalog current = held == null || fresh ? refresh(activity) : held;
      Planning planning = new Planning(cap, activity);
      try {
        String shape = SessionZone.current() + " " + parsed.shape();
        Resolved resolved =
            current.resolved.get(shape, key -> parsed.resolve(current.snapshot, optimizer));
        List<Secret> secrets = resolved.bind(parsed.secrets());
        resolved
            .block()
            .tables()
            .filter(table -> table.encryption() == null)
            .distinct()
            .forEach(table -> pins.accept(table, activity));
        Supplier<T> result;
        if (resolved.encrypted().isEmpty()) {
          Query query = current.queries.getIfPresent(shape);
          if (query == null) {
            query =
                planning.fitting(
                    Splitter.split(resolved, Storage.NONE, optimizer), current.tooLarge);
            current.queries.put(shape, query);
          }
          query = planning.inPages(query);
          result = work.apply(query, planning.steps(query, null), secrets);
        } else {
          try (ScanRunner.Session session = scans.open(resolved, current.snapshot, cap, activity)) {
            result =
                work.apply(
                    session.plan().query(),
                    planning.steps(session.plan().query(), session),
                    secrets);
          }
        }
        return result.get();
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
        plans.invalidateAll(planning.requests);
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

  /** Gets the plans of one attempt's steps on public tables. */
  private final class Planning {
    private final RowCap cap;
    private final Activity activity;
    private final Set<PlanRequest> requests = new HashSet<>();

    Planning(RowCap cap, Activity activity) {
      this.cap = cap;
      this.activity = activity;
    }

    Query inPages(Query query) {
      return cap.paged() ? PagedSteps.of(query, cap.rows()) : query;
    }

    /** The query, or its fallback if the service finds it too large. */
    Query fitting(Query query, Set<List<String>> tooLarge) {
      List<String> templates = query.steps().stream().map(Step::template).toList();
      if (query.fallback() != null && tooLarge.contains(templates)) {
        return query.fallback().get();
      }
      try {
        steps(inPages(query), null);
        return query;
      } catch (TacitException e) {
        if (e.code() != ErrorCode.LIMIT_EXCEEDED || query.fallback() == null) {
          throw e;
        }
        tooLarge.add(templates);
        return query.fallback().get();
      }
    }

    /** Every step is planned before any runs, so that a refusal comes first. */
    List<StepRun> steps(Query query, ScanRunner.@Nullable Session session) {
      List<StepRun> steps = new ArrayList<>();
      int rounds = 0;
      double seconds = 0;
      double bytes = 0;
      for (Step step : query.steps()) {
        if (session != null && step.encrypted()) {
          steps.add(session.step(steps.size()));
          continue;
        }
        PlanRequest request =
            new PlanRequest(
                Plan.VERSION,
                step.template(),
                query.tables(),
                step.rowCap(cap.rows()).orElse(null),
                step.verdict() == null ? null : step.verdict().request());
        PublicStep planned =
            new PublicStep(
                query, step, request, plan(request, step), cap.rows(), backend, activity);
        steps.add(planned);
        for (Round round : planned.schedule()) {
          rounds++;
          seconds += round.cpuSeconds();
          bytes += round.replyBytes(planned.ring(round));
        }
      }
      requireWithin(rounds, Limits.ROUNDS, "rounds");
      requireWithin(seconds, Limits.CPU_SECONDS, "seconds of CPU");
      requireWithin(bytes / 1e6, Limits.REPLY_BYTES / 1e6, "MB of replies");
      return steps;
    }

    private Plan plan(PlanRequest request, Step step) {
      activity.checkWanted();
      requests.add(request);
      Plan plan = plans.getIfPresent(request);
      if (plan == null) {
        plan = backend.plan(request, activity);
        PlanCheck.check(plan, step, backend);
        plans.put(request, plan);
      }
      return plan;
    }
  }

  private static void requireWithin(double amount, double limit, String unit) {
    if (amount > limit) {
      throw new TacitException(
          ErrorCode.LIMIT_EXCEEDED,
          String.format(
              Locale.ROOT,
              "The query's steps need about %.0f %s in all, and the limit is %.0f. Ask for less in"
                  + " one query, or make a constant PUBLIC(...).",
              amount,
              unit,
              limit));
    }
  }
}
