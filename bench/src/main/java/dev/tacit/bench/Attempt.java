package dev.tacit.bench;

import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.plan.AccessPath;
import dev.tacit.reference.Expected;
import dev.tacit.sdk.QueryResult;
import dev.tacit.sdk.TacitClient;
import java.sql.SQLException;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * One checked run of a query that may also be refused, or take too long.
 *
 * @param cpu the seconds of both sides
 * @param stats all zero unless there was an answer
 */
record Attempt(String name, Outcome outcome, double seconds, double cpu, QueryResult.Stats stats) {
  static final int SLOW_SECONDS = 60;

  /** A crash is no refusal, and counts as wrong. */
  enum Outcome {
    EXACT,
    REFUSED,
    WRONG,
    SLOW
  }

  /** Whether an answer is the reference's. */
  interface Check {
    boolean passes(QueryResult answer) throws SQLException;
  }

  static Attempt of(String name, ServiceProcess service, TacitClient client, Expected query)
      throws SQLException, InterruptedException {
    return of(
        name, service, () -> client.queryAsync(query.sql()), given -> query.matches(given.rows()));
  }

  static Attempt of(
      String name, ServiceProcess service, Supplier<Future<QueryResult>> query, Check check)
      throws SQLException, InterruptedException {
    double cpuBefore = service.cpuSecondsWithClient();
    long start = System.nanoTime();
    Future<QueryResult> running = query.get();
    QueryResult answer = null;
    Outcome outcome = Outcome.WRONG;
    String cause = "";
    try {
      answer = running.get(SLOW_SECONDS, TimeUnit.SECONDS);
    } catch (TimeoutException e) {
      running.cancel(true);
      outcome = Outcome.SLOW;
    } catch (ExecutionException e) {
      if (e.getCause() instanceof TacitException known && known.code() != ErrorCode.INTERNAL) {
        outcome = Outcome.REFUSED;
      }
      cause = String.valueOf(e.getCause());
    }
    double seconds = (System.nanoTime() - start) / 1e9;
    // The reference shares the client's process, so it runs only once the clocks are read.
    double cpu = service.cpuSecondsWithClient() - cpuBefore;
    Attempt attempt =
        new Attempt(
            name,
            answer != null && check.passes(answer) ? Outcome.EXACT : outcome,
            seconds,
            cpu,
            answer == null
                ? new QueryResult.Stats(0, 0, 0, 0, List.of(), 0, false, List.of(), null)
                : answer.stats());
    System.err.printf(
        Locale.ROOT,
        "%s: %s after %.1f s, CPU %.1f s, %s %s%n",
        name,
        attempt.outcome,
        seconds,
        cpu,
        attempt.paths(),
        cause);
    return attempt;
  }

  boolean exact() {
    return outcome == Outcome.EXACT;
  }

  /** In both directions. */
  double megabytes() {
    return (stats.bytesSent() + stats.bytesReceived()) / 1e6;
  }

  int steps(AccessPath path) {
    return Collections.frequency(stats.paths(), path.toString());
  }

  /** Such as "2 scan, 1 read". */
  String paths() {
    return Stream.of(AccessPath.values())
        .filter(path -> steps(path) > 0)
        .map(path -> steps(path) + " " + path)
        .collect(Collectors.joining(", "));
  }

  static Table<Attempt> table(String title, List<Attempt> attempts, Yardstick unit) {
    return new Table<>(title, attempts)
        .text("Query", Attempt::name)
        .text("Outcome", attempt -> attempt.outcome.name().toLowerCase(Locale.ROOT))
        .text("Steps", Attempt::paths)
        .number("Wall s", 2, Attempt::seconds)
        .number("CPU s", 2, Attempt::cpu)
        .number("U", 0, attempt -> unit.units(attempt.cpu))
        .number("Rounds", 0, attempt -> attempt.stats.rounds())
        .number("Sent MB", 2, attempt -> attempt.stats.bytesSent() / 1e6)
        .number("Received MB", 2, attempt -> attempt.stats.bytesReceived() / 1e6);
  }
}
