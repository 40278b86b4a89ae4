package dev.tacit.sdk.query;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.tacit.planner.algebra.Secret;
import dev.tacit.planner.split.Query;
import dev.tacit.planner.split.Splitter;
import dev.tacit.planner.sql.Parsed;
import dev.tacit.planner.sql.Stage;
import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.plan.Plan;
import dev.tacit.protocol.plan.PlanRequest;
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
import java.util.function.BiFunction;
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

  public QueryRunner(Backend backend, ScanRunner scans) {
    this.scans = scans;
    this.backend = backend;
  }

  /** Makes the next statement read the catalog again. */
  public void forgetCatalog() {
    view = null;
  }

  public QueryResult run(String sql, List<?> arguments, Activity activity) {
    return attempt(
        sql,
        arguments,
        activity,
        (query, secrets) -> {
          List<StepRows> runs =
              query.encrypted()
                  ? scans.run(query, secrets, activity)
                  : runPublic(query, secrets, activity);
          List<QueryResult.Column> columns =
              query.columns().stream()
                  .map(c -> new QueryResult.Column(c.name(), c.type().kind()))
                  .toList();
          List<Row> rows =
              new Finisher(query, secrets)
                  .finish(runs).stream().map(values -> new Row(columns, values)).toList();
          return new QueryResult(
              columns,
              rows,
              query.stages().stream()
                  .anyMatch(stage -> stage instanceof Stage.Order order && order.limit() != null),
              activity.stats());
        });
  }

  public Explanation explain(String sql, List<?> arguments) {
    Activity activity = new Activity();
    forgetCatalog();
    return attempt(
        sql,
        arguments,
        activity,
        (query, secrets) ->
            query.encrypted()
                ? scans.explain(query, activity)
                : Explainer.explain(query, plan(query, activity), backend));
  }

  private List<StepRows> runPublic(Query query, List<Secret> secrets, Activity activity) {
    List<Plan> planned = plan(query, activity);
    activity.expect(planned.stream().mapToInt(plan -> plan.rounds().size()).sum());
    List<StepRun> runs =
        IntStream.range(0, planned.size())
            .mapToObj(
                i -> new StepRun(query.steps().get(i), planned.get(i), secrets, backend, activity))
            .toList();
    return runs.stream().map(run -> run.rows(query.keys().isEmpty())).toList();
  }

  /** Starts again when the catalog or a plan turns out stale, which never depends on a secret. */
  private <T> T attempt(
      String sql, List<?> arguments, Activity activity, BiFunction<Query, List<Secret>, T> work) {
    for (int attempt = 1; ; attempt++) {
      Parsed parsed = Parsed.query(sql, arguments);
      View held = view;
      boolean fresh = held == null || held.expiry.isBefore(Instant.now());
      View current = held == null || fresh ? refresh(activity) : held;
      Query query = null;
      try {
        query =
            current.queries.get(
                parsed.shape(), shape -> Splitter.split(parsed.resolve(current.snapshot)));
        return work.apply(query, query.bind(parsed.secrets()));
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
          plans.invalidateAll(requests(query));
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

  private static List<PlanRequest> requests(Query query) {
    return query.steps().stream()
        .map(step -> new PlanRequest(Plan.VERSION, step.template(), query.tables()))
        .toList();
  }

  /** Every step is planned before any runs, so that a refusal comes first. */
  private List<Plan> plan(Query query, Activity activity) {
    List<Plan> planned = new ArrayList<>();
    for (PlanRequest request : requests(query)) {
      activity.checkWanted();
      Plan plan = plans.getIfPresent(request);
      if (plan == null) {
        plan = backend.plan(request, activity);
        PlanCheck.check(plan, query.steps().get(planned.size()), backend);
        plans.put(request, plan);
      }
      planned.add(plan);
    }
    return planned;
  }
}
