package dev.tacit.sdk.query;

import dev.tacit.planner.algebra.Evaluator;
import dev.tacit.planner.algebra.Expr;
import dev.tacit.planner.algebra.OrderStatistic;
import dev.tacit.planner.algebra.Secret;
import dev.tacit.planner.split.Feed;
import dev.tacit.planner.split.Query;
import dev.tacit.planner.split.Step;
import dev.tacit.protocol.plan.Plan;
import dev.tacit.protocol.plan.Round;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Runs the steps of a query on public tables, each with the feeds that earlier ones give. */
final class PublicRun {
  private final Query query;
  private final List<Secret> secrets;
  private final Backend backend;
  private final Activity activity;
  private final Deferred deferred = new Deferred();
  private final List<List<List<@Nullable Object>>> results = new ArrayList<>();
  private final Finisher finisher;

  PublicRun(Query query, List<Secret> secrets, Backend backend, Activity activity) {
    this.query = query;
    this.secrets = secrets;
    this.backend = backend;
    this.activity = activity;
    this.finisher = new Finisher(secrets, results::get, activity);
  }

  /** The rounds that a step runs, in order. Each place of an order statistic descends by itself. */
  static List<Round> schedule(Step step, Plan plan) {
    List<Round> rounds = new ArrayList<>(plan.rounds());
    int descents =
        step.ranked()
            ? step.parts().stream().mapToInt(part -> OrderStatistic.places(part.kind())).sum()
            : 1;
    for (int i = 1; i < descents; i++) {
      rounds.addAll(plan.rounds().subList(1, plan.rounds().size()));
    }
    return rounds;
  }

  List<List<@Nullable Object>> answer(List<Plan> plans, int maxRows) {
    Evaluator constants = new Evaluator(secrets);
    // A bad fraction fails here, before the first request.
    List<List<OrderStatistic>> statistics =
        query.steps().stream()
            .map(
                step ->
                    step.parts().stream()
                        .filter(part -> step.ranked())
                        .map(part -> new OrderStatistic(part.aggregate(), constants))
                        .toList())
            .toList();
    for (int i = 0; i < plans.size(); i++) {
      Step step = query.steps().get(i);
      List<Secret> parameters =
          step.parameters().stream().map(parameter -> secret(parameter.match())).toList();
      Rounds rounds = new Rounds(plans.get(i), parameters, backend, activity);
      Supplier<List<List<@Nullable Object>>> rows =
          step.rows() == null
              ? new GroupsRun(step, rounds, statistics.get(i))::rows
              : new RowsRun(step, rounds, maxRows, deferred)::rows;
      results.add(deferred.attempt(rows, List.of()));
    }
    deferred.raise();
    return finisher.rows(query.finish());
  }

  private Secret secret(Expr.Match match) {
    Feed feed = query.feed(match).orElse(null);
    if (feed == null) {
      return secrets.get(match.secret());
    }
    Integer source = feed.tuple();
    return source == null
        ? Secret.of(deferred.value(() -> finisher.value(feed.value())), feed.value().type())
        : Secret.ofTest(
            tuple -> (Boolean) deferred.value(() -> finisher.value(feed.value(), source, tuple)));
  }
}
