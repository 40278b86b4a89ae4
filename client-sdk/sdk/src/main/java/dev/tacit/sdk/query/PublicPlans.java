package dev.tacit.sdk.query;

import com.github.benmanes.caffeine.cache.Cache;
import dev.tacit.planner.scan.PathOptions;
import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.plan.Limits;
import dev.tacit.protocol.plan.Plan;
import dev.tacit.protocol.plan.PlanRequest;
import dev.tacit.protocol.plan.Round;
import dev.tacit.sdk.call.Activity;
import dev.tacit.sdk.cube.CubeService;
import dev.tacit.sdk.cube.PlanCheck;
import dev.tacit.sdk.cube.PublicStep;
import dev.tacit.sdk.step.StepRun;
import dev.tacit.sql.split.PagedSteps;
import dev.tacit.sql.split.Query;
import dev.tacit.sql.split.Step;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntFunction;

/** Gets the plans of one attempt's steps on public tables. */
final class PublicPlans {
  private final CubeService backend;
  private final Cache<PlanRequest, Plan> plans;
  private final Activity activity;
  private final Set<PlanRequest> requests = new HashSet<>();

  PublicPlans(CubeService backend, Cache<PlanRequest, Plan> plans, Activity activity) {
    this.backend = backend;
    this.plans = plans;
    this.activity = activity;
  }

  static Query inPages(Query query, PathOptions options) {
    return options.paged() ? PagedSteps.of(query, options.rows()) : query;
  }

  /** Drops the plans that this attempt used. */
  void forget() {
    plans.invalidateAll(requests);
  }

  /** The query, or its fallback if the service finds it too large. */
  Query fitting(Query query, PathOptions options, Set<List<String>> tooLarge) {
    List<String> templates = query.steps().stream().map(Step::template).toList();
    if (query.fallback() != null && tooLarge.contains(templates)) {
      return query.fallback().get();
    }
    try {
      steps(inPages(query, options), options);
      return query;
    } catch (TacitException e) {
      if (e.code() != ErrorCode.LIMIT_EXCEEDED || query.fallback() == null) {
        throw e;
      }
      tooLarge.add(templates);
      return query.fallback().get();
    }
  }

  /** Of a query on public tables alone. */
  List<StepRun> steps(Query query, PathOptions options) {
    return steps(query, options, step -> Optional.empty());
  }

  /** Every step is planned before any runs, so that a refusal comes first. */
  List<StepRun> steps(Query query, PathOptions options, IntFunction<Optional<StepRun>> encrypted) {
    List<StepRun> steps = new ArrayList<>();
    int rounds = 0;
    double seconds = 0;
    double bytes = 0;
    for (Step step : query.steps()) {
      Optional<StepRun> own = encrypted.apply(steps.size());
      if (own.isPresent()) {
        steps.add(own.get());
        continue;
      }
      PlanRequest request =
          new PlanRequest(
              Plan.VERSION,
              step.template(),
              query.tables(),
              step.rowCap(options.rows()).orElse(null),
              step.verdict() == null ? null : step.verdict().request());
      request = options.gate() ? request : request.withGateByCost();
      PublicStep planned =
          new PublicStep(
              query, step, request, plan(request, step), options.rows(), backend, activity);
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
