package dev.tacit.sdk.query;

import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.table.TableInfo;
import dev.tacit.sdk.call.Activity;
import dev.tacit.sdk.finish.Finisher;
import dev.tacit.sdk.step.DeferredFailure;
import dev.tacit.sdk.step.StepRun;
import dev.tacit.sdk.trust.HaltedKeys;
import dev.tacit.sql.algebra.Expr;
import dev.tacit.sql.algebra.Secret;
import dev.tacit.sql.split.ComputedSecret;
import dev.tacit.sql.split.Query;
import dev.tacit.sql.split.Step;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Runs the steps of a query, each with the feeds that earlier ones give. */
final class StepSequence {
  /** To decode one value of a step, and to join or group it for a feed. */
  private static final long NANOS_PER_VALUE = 1000;

  /** The first so many values take longer, since their loops are not yet compiled in full. */
  private static final long FIRST_VALUES = 1 << 15;

  private static final long MORE_NANOS_AT_FIRST = 4000;

  private final Query query;
  private final List<Secret> constants;
  private final Activity activity;
  private final DeferredFailure deferred = new DeferredFailure();
  private final List<StepRun> steps;
  private final HaltedKeys halts;
  private final List<Supplier<List<List<@Nullable Object>>>> decoders = new ArrayList<>();
  private final Map<Integer, List<List<@Nullable Object>>> results = new HashMap<>();
  private final Map<Integer, Secret> feeds = new HashMap<>();
  private final Finisher finisher;

  StepSequence(
      Query query,
      List<StepRun> steps,
      List<Secret> constants,
      HaltedKeys halts,
      Activity activity) {
    this.steps = steps;
    this.halts = halts;
    this.query = query;
    this.constants = constants;
    this.activity = activity;
    this.finisher = new Finisher(this::secret, this::rows, activity);
  }

  /**
   * Makes every request. Rows that no feed needs are decoded by the supplier of the answer, since
   * that takes longer with more matches; so is all that may fail on a result.
   */
  Supplier<List<List<@Nullable Object>>> exchange() {
    List<String> keys = steps.stream().flatMap(StepRun::keys).distinct().toList();
    halts.require(keys);
    activity.expect(steps.stream().mapToInt(StepRun::rounds).sum());
    if (firstGapShowsConstants()) {
      activity.pacer.begin();
    }
    try {
      for (StepRun step : steps) {
        // Feeds are worked out now, so that no constant decides which gap pays for them.
        query
            .steps()
            .get(decoders.size())
            .block()
            .walk()
            .filter(Expr.Secretive.class::isInstance)
            .forEach(part -> secret(((Expr.Secretive) part).secret()));
        decoders.add(step.exchange(this::secret, deferred));
      }
    } catch (TacitException e) {
      // A service must not get a forgery past the halt by failing a later round.
      if (deferred.corruption().isEmpty()) {
        throw e;
      }
    } finally {
      activity.pacer.abandon();
    }
    return () -> {
      if (deferred.corruption().isEmpty()) {
        IntStream.range(0, steps.size()).forEach(this::rows);
      }
      if (deferred.corruption().isPresent()) {
        throw halts.halt(keys, tables(), deferred.corruption().get());
      }
      deferred.raise();
      return finisher.rows(query.finish());
    };
  }

  /**
   * A scan always follows the request that opens its reader. A round on public tables follows one
   * only if its plan is new, and its inputs take the same time unless a pattern or a test makes
   * them.
   */
  private boolean firstGapShowsConstants() {
    return query.steps().stream().anyMatch(Step::encrypted)
        || (activity.bytesReceived() > 0
            && query.steps().stream()
                .flatMap(step -> step.parameters().stream())
                .anyMatch(parameter -> parameter.match().comparison().arbitrary()));
  }

  /** Decodes the rows of a step, once. */
  private List<List<@Nullable Object>> rows(int step) {
    List<List<@Nullable Object>> rows = results.get(step);
    if (rows == null) {
      rows = deferred.spoiled() ? List.of() : deferred.attempt(decoders.get(step), List.of());
      results.put(step, rows);
    }
    return rows;
  }

  private List<String> tables() {
    return query.steps().stream()
        .flatMap(step -> step.block().tables())
        .map(TableInfo::name)
        .distinct()
        .toList();
  }

  private Secret secret(int number) {
    ComputedSecret feed = query.feed(number).orElse(null);
    if (feed == null) {
      return constants.get(number);
    }
    Secret secret = feeds.get(number);
    if (secret == null) {
      for (int step : feed.steps()) {
        Step read = query.steps().get(step);
        long values = steps.get(step).mostRows() * (1 + read.keys().size() + read.parts().size());
        activity.pacer.allow(values, NANOS_PER_VALUE);
        activity.pacer.allow(Math.min(values, FIRST_VALUES), MORE_NANOS_AT_FIRST);
        rows(step);
      }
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
