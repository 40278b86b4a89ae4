package dev.tacit.service.query;

import dev.tacit.service.access.Caller;
import dev.tacit.service.config.Setting;
import dev.tacit.service.store.Ids;
import dev.tacit.service.store.Lease;
import dev.tacit.service.store.Records;
import dev.tacit.service.web.Bodies;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * How a client asked for a job.
 *
 * @param id follows from the idempotency key, if there is one
 */
record Submission(Caller caller, String id, Duration patience, Duration deadline) {
  private static final long MAX_WAIT_MILLIS = 30_000;

  static Submission of(
      Caller caller,
      @Nullable String idempotencyKey,
      long wait,
      @Nullable Long seconds,
      Duration longest) {
    Bodies.require(
        idempotencyKey == null || (!idempotencyKey.isEmpty() && idempotencyKey.length() <= 200),
        "An Idempotency-Key is 1 to 200 characters. Choose another.");
    Bodies.require(
        seconds == null || (seconds >= 1 && seconds <= longest.toSeconds()),
        "A deadline is from 1 second to the limit of "
            + longest.toSeconds()
            + " ("
            + Setting.DEADLINE_SECONDS.variable()
            + "). Give such a number, or none.");
    return new Submission(
        caller,
        idempotencyKey == null ? Ids.random() : Ids.of(caller.id(), idempotencyKey),
        patience(wait),
        seconds == null ? longest : Duration.ofSeconds(seconds));
  }

  static Duration patience(long millis) {
    return Duration.ofMillis(Math.max(0, Math.min(MAX_WAIT_MILLIS, millis)));
  }

  Ticket ticket(Ticket.Target target, String digest, Ticket.Cost cost) {
    return new Ticket(
        Ticket.FORMAT,
        id,
        Lease.fresh(caller.tenant(), Lease.Kind.JOB),
        caller,
        target,
        digest,
        cost,
        Records.now() + deadline.toMillis());
  }
}
