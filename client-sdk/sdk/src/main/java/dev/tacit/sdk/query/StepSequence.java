package dev.tacit.sdk.query;

import static java.util.Objects.requireNonNull;

import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.plan.AccessPath;
import dev.tacit.protocol.plan.Limits;
import dev.tacit.protocol.table.TableInfo;
import dev.tacit.sdk.call.Activity;
import dev.tacit.sdk.call.PrivacyLog;
import dev.tacit.sdk.finish.Budget;
import dev.tacit.sdk.finish.Finisher;
import dev.tacit.sdk.step.DeferredFailure;
import dev.tacit.sdk.step.Pages;
import dev.tacit.sdk.step.StepRun;
import dev.tacit.sdk.trust.HaltedKeys;
import dev.tacit.sql.algebra.Expr;
import dev.tacit.sql.algebra.Secret;
import dev.tacit.sql.algebra.Uncertainty;
import dev.tacit.sql.split.ComputedSecret;
import dev.tacit.sql.split.PagedFinish;
import dev.tacit.sql.split.Query;
import dev.tacit.sql.split.Step;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Runs the steps of a query, each with the feeds that earlier ones give. Those whose pages are
 * finished one by one run last. After a failure that follows a secret or a result, the other pages
 * are still fetched, so that their number shows only how many rows match.
 */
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
  private final Map<Integer, Supplier<List<List<@Nullable Object>>>> decoders = new HashMap<>();

  /** Of each step that has run as a whole, about the most rows that its pages hold. */
  private final Map<Integer, Long> mostRows = new HashMap<>();

  /** What is fetched and not yet finished. */
  private final List<Unfinished> unfinished = new ArrayList<>();

  private final Map<Integer, List<List<@Nullable Object>>> results = new HashMap<>();
  private final Map<Integer, Secret> feeds = new HashMap<>();
  private final Finisher finisher;

  private record Unfinished(PagedFinish.Part part, Supplier<List<List<@Nullable Object>>> page) {}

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
   * Makes every request. Rows that no feed and no later page waits for are decoded by the supplier
   * of the answer's last rows, since that takes longer with more matches; so is all that may fail
   * on a result.
   *
   * @param sink gets the rows before those; null unless the answer is streamed
   */
  Supplier<List<List<@Nullable Object>>> exchange(@Nullable Delivery sink) {
    PagedFinish finish = PagedFinish.of(query);
    AnswerPages answer = new AnswerPages(finish, this::secret, this::rows, activity);
    List<String> keys = steps.stream().flatMap(StepRun::keys).distinct().toList();
    halts.require(keys);
    activity.expect(steps.stream().mapToInt(StepRun::rounds).sum());
    if (sink != null || firstGapShowsConstants()) {
      activity.pacer.begin();
    }
    try {
      IntStream.range(0, steps.size()).filter(step -> !finish.streams(step)).forEach(this::gather);
      for (PagedFinish.Part part : finish.parts()) {
        stream(part, answer, sink);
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
      List<List<List<@Nullable Object>>> pages =
          deferred.corruption().isEmpty() ? decode() : List.of();
      if (deferred.corruption().isPresent()) {
        throw halts.halt(keys, tables(), deferred.corruption().get());
      }
      deferred.raise();
      // A read has no pages of its own, and no request is left that a pause could show in.
      boolean reads = steps.stream().anyMatch(step -> step.path() == AccessPath.READ);
      return finish(pages, answer, reads ? sink : null);
    };
  }

  private Pages pages(int step) {
    // Feeds are worked out now, so that no constant decides which gap pays for them.
    query
        .steps()
        .get(step)
        .block()
        .walk()
        .filter(Expr.Secretive.class::isInstance)
        .forEach(part -> secret(((Expr.Secretive) part).secret()));
    return steps.get(step).pages(this::secret, deferred);
  }

  /** Each page but the last is decoded at once, since its rows take less room than its reply. */
  private void gather(int step) {
    Pages pages = pages(step);
    List<List<@Nullable Object>> rows = new ArrayList<>();
    Supplier<List<List<@Nullable Object>>> page = pages.next();
    long most = steps.get(step).mostRows();
    while (goesOn(step, pages)) {
      allowFor(step, steps.get(step).mostRows());
      rows.addAll(deferred.attempt(page, List.of()));
      if (rows.size() > Limits.CUBE_CELLS) {
        throw Limits.tooManyGathered();
      }
      page = pages.next();
      most += steps.get(step).mostRows();
    }
    Supplier<List<List<@Nullable Object>>> last = page;
    mostRows.put(step, most);
    decoders.put(
        step,
        () -> {
          // A table that is read whole must not be copied.
          if (rows.isEmpty()) {
            return last.get();
          }
          rows.addAll(last.get());
          return rows;
        });
  }

  private void stream(PagedFinish.Part part, AnswerPages answer, @Nullable PageSink sink) {
    Integer step = part.step();
    if (step == null) {
      unfinished.add(new Unfinished(part, List::of));
      return;
    }
    handOver(answer, requireNonNull(sink));
    Pages pages = pages(step);
    unfinished.add(new Unfinished(part, pages.next()));
    while (goesOn(step, pages)) {
      handOver(answer, sink);
      unfinished.add(new Unfinished(part, pages.next()));
    }
  }

  /** Counts that may be anything must not decide how many requests follow. */
  private boolean goesOn(int step, Pages pages) {
    if (!pages.more() || deferred.spoiled() || deferred.corruption().isPresent()) {
      return false;
    }
    activity.expect(steps.get(step).rounds());
    return true;
  }

  /** Finishes what has been fetched, in the gap before the next page. */
  private void handOver(AnswerPages answer, PageSink sink) {
    if (unfinished.isEmpty()) {
      return;
    }
    // The finish may go through any whole step again.
    mostRows.forEach(this::allowFor);
    unfinished.stream()
        .flatMap(waiting -> Stream.ofNullable(waiting.part.step()))
        .forEach(step -> allowFor(step, steps.get(step).mostRows()));
    List<List<List<@Nullable Object>>> pages = decode();
    List<List<@Nullable Object>> rows =
        deferred.failed()
            ? List.of()
            : deferred.attempt(() -> finish(pages, answer, null), List.of());
    unfinished.clear();
    if (!rows.isEmpty()) {
      sink.put(new Answer(query.columns(), rows, query.limited()));
    }
    activity.pacer.restWhile(sink::full);
  }

  /** The page of each unfinished part, once the whole steps are decoded too. */
  private List<List<List<@Nullable Object>>> decode() {
    decoders.keySet().stream().sorted().forEach(this::rows);
    return unfinished.stream().map(waiting -> decoded(waiting.page)).toList();
  }

  /** With a sink, it hands over full pages as they are computed, and returns only the last. */
  private List<List<@Nullable Object>> finish(
      List<List<List<@Nullable Object>>> pages, AnswerPages answer, @Nullable Delivery sink) {
    List<List<@Nullable Object>> rows = new ArrayList<>();
    for (int i = 0; i < pages.size(); i++) {
      answer.finish(
          unfinished.get(i).part,
          pages.get(i),
          row -> {
            if (sink != null && rows.size() == sink.pageRows) {
              sink.putAndWait(
                  new Answer(query.columns(), List.copyOf(rows), query.limited()), activity);
              rows.clear();
            }
            Budget.add(withoutEnds(row), rows);
          });
    }
    return rows;
  }

  /** The ends of the noisy columns' intervals go to the log. */
  private List<@Nullable Object> withoutEnds(List<@Nullable Object> row) {
    if (query.noisy().isEmpty()) {
      return row;
    }
    int columns = row.size() - 2 * query.noisy().size();
    PrivacyLog.@Nullable Ends[] intervals = new PrivacyLog.Ends[columns];
    for (int i = 0; i < query.noisy().size(); i++) {
      Object value = row.get(query.noisy().get(i));
      Object low = row.get(columns + 2 * i);
      Object high = row.get(columns + 2 * i + 1);
      intervals[query.noisy().get(i)] =
          value == null
              ? null
              : new PrivacyLog.Ends(
                  value,
                  Uncertainty.isEndless(low) ? null : low,
                  Uncertainty.isEndless(high) ? null : high);
    }
    activity.privacy.addRow(Arrays.asList(intervals));
    return row.subList(0, columns);
  }

  private List<List<@Nullable Object>> decoded(Supplier<List<List<@Nullable Object>>> decoder) {
    return deferred.spoiled() ? List.of() : deferred.attempt(decoder, List.of());
  }

  private void allowFor(int step, long rows) {
    Step read = query.steps().get(step);
    long values = rows * (1 + read.keys().size() + read.parts().size());
    activity.pacer.allow(values, NANOS_PER_VALUE);
    activity.pacer.allow(Math.min(values, FIRST_VALUES), MORE_NANOS_AT_FIRST);
  }

  /**
   * A scan always follows the request that opens its reader. A round on public tables follows one
   * only if its plan is new, and its inputs take the same time unless a pattern or a test makes
   * them.
   */
  private boolean firstGapShowsConstants() {
    return steps.stream().anyMatch(step -> step.path() != AccessPath.PUBLIC)
        || (activity.bytesReceived() > 0
            && query.steps().stream()
                .flatMap(step -> step.parameters().stream())
                .anyMatch(parameter -> parameter.match().comparison().arbitrary()));
  }

  /** Decodes the rows of a step, once. */
  private List<List<@Nullable Object>> rows(int step) {
    List<List<@Nullable Object>> rows = results.get(step);
    if (rows == null) {
      rows = decoded(requireNonNull(decoders.get(step)));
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
        allowFor(step, requireNonNull(mostRows.get(step)));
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
