package dev.tacit.sdk.query;

import dev.tacit.planner.algebra.Secret;
import dev.tacit.planner.split.Feed;
import dev.tacit.planner.split.Query;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Runs the steps of a query, each with the feeds that earlier ones give. */
final class QueryRun {
  private final Query query;
  private final List<Secret> constants;
  private final Activity activity;
  private final Deferred deferred = new Deferred();
  private final List<List<List<@Nullable Object>>> results = new ArrayList<>();
  private final Map<Integer, Secret> feeds = new HashMap<>();
  private final Finisher finisher;

  QueryRun(Query query, List<Secret> constants, Activity activity) {
    this.query = query;
    this.constants = constants;
    this.activity = activity;
    this.finisher = new Finisher(this::secret, results::get, activity);
  }

  /**
   * Makes every request, and leaves all that may fail on a result to the supplier of the answer.
   */
  Supplier<List<List<@Nullable Object>>> exchange(List<StepRun> steps) {
    activity.expect(steps.stream().mapToInt(StepRun::rounds).sum());
    for (StepRun step : steps) {
      results.add(deferred.attempt(step.exchange(this::secret, deferred), List.of()));
    }
    return () -> {
      deferred.raise();
      return finisher.rows(query.finish());
    };
  }

  private Secret secret(int number) {
    Feed feed = query.feed(number).orElse(null);
    if (feed == null) {
      return constants.get(number);
    }
    Secret secret = feeds.get(number);
    if (secret == null) {
      Integer source = feed.tuple();
      secret =
          source == null
              ? Secret.of(deferred.value(() -> finisher.value(feed.value())), feed.value().type())
              : Secret.ofTest(
                  tuple ->
                      (Boolean) deferred.value(() -> finisher.value(feed.value(), source, tuple)));
      feeds.put(number, secret);
    }
    return secret;
  }
}
