package dev.tacit.sdk.query;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.tacit.planner.algebra.Secret;
import dev.tacit.planner.split.Query;
import dev.tacit.planner.split.Splitter;
import dev.tacit.planner.split.Step;
import dev.tacit.planner.sql.Parsed;
import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.plan.Limits;
import dev.tacit.protocol.plan.Plan;
import dev.tacit.protocol.plan.PlanRequest;
import dev.tacit.protocol.plan.Round;
import dev.tacit.protocol.table.Snapshot;
import dev.tacit.protocol.wire.Json;
import dev.tacit.sdk.Explanation;
import dev.tacit.sdk.QueryResult;
import dev.tacit.sdk.Row;
import dev.tacit.sdk.scan.ScanRunner;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Takes a statement through its steps: split, plan, exchange and finish. It is thread-safe. */
public final class QueryRunner {
  private static final int ATTEMPTS = 4;
  private static final long PLAN_CACHE_BYTES = 200_000_000;

  /**
   * The service rejects a stale snapshot's plans; this only limits errors from stale column types.
   */
  private static final Duration SNAPSHOT_LIFE = Duration.ofMinutes(5);

  private final Backend backend;
  private final ScanRunner scans;
  private final Cache<PlanRequest, Plan> plans =
      Caffeine.newBuilder()
          .maximumWeight(PLAN_CACHE_BYTES)
          .<PlanRequest, Plan>weigher((request, plan) -> Json.write(plan).length)
          .build();
  private volatile @Nullable View view;

  /** A snapshot, with the statements split against it, by shape. */
  private record View(Snapshot snapshot, Instant expiry, Cache<String, Query> queries) {}

  private interface Work<T> {
    /** On encrypted tables there are no {@code plans}: the client plans the scans itself. */
    T apply(Query query, List<Plan> plans, List<Secret> secrets);
  }

  public QueryRunner(Backend backend, ScanRunner scans) {
    this.scans = scans;
    this.backend = backend;
  }

  /** Makes the next statement read the catalog again. */
  public void forgetCatalog() {
    view = null;
  }

  /** {@code maxRows} is the cap on a table's rows, for a query without a LIMIT. */
  public QueryResult run(String sql, List<?> arguments, int maxRows, Activity activity) {
    return attempt(
        sql,
        arguments,
        maxRows,
        activity,
        (query, planned, secrets) -> {
          List<QueryResult.Column> columns =
              query.columns().stream()
                  .map(c -> new QueryResult.Column(c.name(), c.type().kind()))
                  .toList();
          List<Row> rows =
              answer(query, planned, secrets, maxRows, activity).stream()
                  .map(values -> new Row(columns, values))
                  .toList();
          return new QueryResult(columns, rows, query.limited(), activity.stats());
        });
  }

  public Explanation explain(String sql, List<?> arguments, int maxRows) {
    Activity activity = new Activity();
    forgetCatalog();
    return attempt(
        sql,
        arguments,
        maxRows,
        activity,
        (query, planned, secrets) ->
            query.encrypted()
                ? scans.explain(query, activity)
                : Explainer.explain(query, planned, backend, maxRows));
  }

  private List<List<@Nullable Object>> answer(
      Query query, List<Plan> planned, List<Secret> secrets, int maxRows, Activity activity) {
    if (query.encrypted()) {
      List<StepRows> steps = scans.run(query, secrets, activity);
      return new Finisher(secrets, step -> steps.get(step).rows(), activity).rows(query.finish());
    }
    activity.expect(schedule(query, planned).size());
    return new PublicRun(query, secrets, backend, activity).answer(planned, maxRows);
  }

  /** Starts again when the catalog or a plan turns out stale, which never depends on a secret. */
  private <T> T attempt(
      String sql, List<?> arguments, int maxRows, Activity activity, Work<T> work) {
    for (int attempt = 1; ; attempt++) {
      Parsed parsed = Parsed.query(sql, arguments);
      View held = view;
      boolean fresh = held == null || held.expiry.isBefore(Instant.now());
      View current = held == null || fresh ? refresh(activity) : held;
      Query query = null;
      try {
        String shape = parsed.shape();
        query = current.queries.get(shape, key -> Splitter.split(parsed.resolve(current.snapshot)));
        List<Secret> secrets = query.bind(parsed.secrets());
        List<Plan> planned;
        try {
          planned = plan(query, maxRows, activity);
        } catch (TacitException e) {
          if (e.code() != ErrorCode.LIMIT_EXCEEDED || query.fallback() == null) {
            throw e;
          }
          query = query.fallback().get();
          planned = plan(query, maxRows, activity);
          current.queries.put(shape, query);
        }
        return work.apply(query, planned, secrets);
      } catch (TacitException e) {
        boolean unknownName =
            e.code() == ErrorCode.UNKNOWN_TABLE || e.code() == ErrorCode.UNKNOWN_COLUMN;
        if (attempt == ATTEMPTS
            || !(e.code() == ErrorCode.STALE_PLAN
                || e.code() == ErrorCode.MISSING_KEY
                || (unknownName && !fresh))) {
          throw e;
        }
        forgetCatalog();
        if (query != null) {
          plans.invalidateAll(requests(query, maxRows));
        }
      }
    }
  }

  private View refresh(Activity activity) {
    View fresh =
        new View(
            backend.snapshot(activity),
            Instant.now().plus(SNAPSHOT_LIFE),
            Caffeine.newBuilder().maximumSize(1000).build());
    view = fresh;
    return fresh;
  }

  private static List<PlanRequest> requests(Query query, int maxRows) {
    return query.steps().stream()
        .filter(step -> !query.encrypted())
        .map(
            step ->
                new PlanRequest(
                    Plan.VERSION,
                    step.template(),
                    query.tables(),
                    step.rowCap(maxRows).orElse(null)))
        .toList();
  }

  /** Every step is planned before any runs, so that a refusal comes first. */
  private List<Plan> plan(Query query, int maxRows, Activity activity) {
    List<Plan> planned = new ArrayList<>();
    for (PlanRequest request : requests(query, maxRows)) {
      activity.checkWanted();
      Step step = query.steps().get(planned.size());

      Plan plan = plans.getIfPresent(request);
      if (plan == null) {
        plan = backend.plan(request, activity);
        PlanCheck.check(plan, step, backend);
        plans.put(request, plan);
      }
      planned.add(plan);
    }
    List<Round> rounds = schedule(query, planned);
    requireWithin(rounds.size(), Limits.ROUNDS, "rounds");
    requireWithin(
        rounds.stream().mapToDouble(Round::cpuSeconds).sum(), Limits.CPU_SECONDS, "seconds of CPU");
    requireWithin(
        rounds.stream()
                .mapToDouble(round -> round.replyBytes(backend.ring(round.ring()).orElseThrow()))
                .sum()
            / 1e6,
        Limits.REPLY_BYTES / 1e6,
        "MB of replies");
    return planned;
  }

  private static List<Round> schedule(Query query, List<Plan> planned) {
    return IntStream.range(0, planned.size())
        .boxed()
        .flatMap(i -> PublicRun.schedule(query.steps().get(i), planned.get(i)).stream())
        .toList();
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
