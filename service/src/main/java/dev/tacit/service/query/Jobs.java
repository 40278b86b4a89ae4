package dev.tacit.service.query;

import static java.util.Objects.requireNonNull;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.tacit.protocol.admin.AccessRole;
import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.wire.QueryStatus;
import dev.tacit.protocol.wire.QueryStatus.State;
import dev.tacit.service.access.Caller;
import dev.tacit.service.config.ServiceSettings;
import dev.tacit.service.config.Setting;
import dev.tacit.service.store.Ids;
import dev.tacit.service.store.Replica;
import dev.tacit.service.web.Bodies;
import java.time.Duration;
import java.util.Optional;
import java.util.function.Supplier;
import org.springframework.stereotype.Component;

/**
 * Jobs as a client sees them, whichever replica holds them. One that ends while its request waits
 * is never stored, which keeps the disk off the path of short queries.
 */
@Component
class Jobs {
  private static final Duration POLL = Duration.ofMillis(25);

  private final Workers workers;
  private final JobRecords stored;
  private final String replica;
  private final long share;

  /** A job's status at one moment, and how to get its result. */
  record Sighting(Ticket ticket, QueryStatus status, Supplier<byte[]> bytes) {
    boolean ended() {
      return status.state() != State.QUEUED && status.state() != State.RUNNING;
    }

    byte[] result() {
      if (status.state() == State.SUCCEEDED) {
        return bytes.get();
      }
      throw status.error() != null
          ? status.error().toException()
          : new TacitException(
              ErrorCode.NOT_FINISHED,
              "The query has not finished. Ask for its status until it has.");
    }
  }

  Jobs(Workers workers, JobRecords stored, Replica replica, ServiceSettings settings) {
    this.workers = workers;
    this.stored = stored;
    this.replica = replica.id();
    this.share = (settings.number(Setting.QUEUE_JOBS) + 1) / 2;
  }

  Sighting submit(
      Submission submission, String digest, byte[] body, Supplier<CheckedRequest> offered) {
    Job job = workers.find(submission.id()).orElse(null);
    if (job == null && stored.find(submission.id()).isEmpty()) {
      CheckedRequest offer = offered.get();
      if (offer.replica().equals(replica)) {
        job = workers.accept(offer, body);
      } else {
        forward(offer, body);
      }
    }
    Ticket ticket =
        job != null
            ? job.ticket
            : await(submission.caller(), submission.id(), Duration.ZERO).ticket;
    Bodies.require(
        ticket.digest().equals(digest),
        "That Idempotency-Key was used for another request. Choose a new one.");
    if (job == null) {
      return await(submission.caller(), submission.id(), submission.patience());
    }
    job.await(submission.patience());
    workers.keep(job);
    Sighting sighting = sight(job, Duration.ZERO);
    return job.handedOver ? await(submission.caller(), submission.id(), Duration.ZERO) : sighting;
  }

  /** The job once it has ended or the time is up. */
  Sighting await(Caller caller, String id, Duration patience) {
    long end = System.nanoTime() + patience.toNanos();
    Optional<Job> here = workers.find(id);
    if (here.isPresent()) {
      requireVisible(caller, here.get().ticket);
      Sighting sighting = sight(here.get(), patience);
      if (!here.get().handedOver) {
        return sighting;
      }
    }
    while (true) {
      JobRecords.Row row =
          (Ids.valid(id) ? stored.find(id) : Optional.<JobRecords.Row>empty())
              .orElseThrow(Jobs::unknown);
      requireVisible(caller, row.ticket());
      Sighting sighting =
          new Sighting(row.ticket(), row.status(), () -> stored.read(requireNonNull(row.result())));
      if (sighting.ended() || System.nanoTime() - end >= 0) {
        return sighting;
      }
      Uninterruptibles.sleepUninterruptibly(POLL);
    }
  }

  /**
   * As {@link #await}, for a client that takes the result at once, and so need not wait for its
   * storing.
   */
  Sighting collect(Caller caller, String id, Duration patience) {
    Job job = workers.find(id).orElse(null);
    if (job == null) {
      return await(caller, id, patience);
    }
    requireVisible(caller, job.ticket);
    QueryStatus status = job.await(patience);
    return status.state() == State.SUCCEEDED
        ? new Sighting(job.ticket, status, job::result)
        : await(caller, id, Duration.ZERO);
  }

  QueryStatus cancel(Caller caller, String id) {
    Sighting before = await(caller, id, Duration.ZERO);
    if (before.ended()) {
      return before.status;
    }
    Optional<Job> here = workers.find(id);
    here.ifPresent(job -> workers.fail(job, Job.cancelled()));
    if (here.isPresent() && !here.get().handedOver) {
      return here.get().await(Duration.ZERO);
    }
    stored.fail(before.ticket, Job.cancelled());
    return await(caller, id, Duration.ZERO).status;
  }

  static TacitException unknown() {
    return new TacitException(
        ErrorCode.NOT_FOUND,
        "There is no such query; its result may have expired. Submit it again.");
  }

  /** Queues a round for the replica that holds its cube. */
  private void forward(CheckedRequest offer, byte[] body) {
    if (stored.unfinished(offer.ticket().tenant(), offer.replica()) >= share) {
      throw workers.full();
    }
    offer.start().run();
    stored.add(offer.ticket(), body, offer.replica(), State.QUEUED);
  }

  /** An outcome is stored before it is told, since the next request may reach another replica. */
  private Sighting sight(Job job, Duration patience) {
    Sighting sighting = new Sighting(job.ticket, job.await(patience), job::result);
    if (sighting.ended() && job.stored) {
      workers.settle(job);
    }
    return sighting;
  }

  /** To whoever submitted it, and to the admins of that tenant. */
  private static void requireVisible(Caller caller, Ticket ticket) {
    if (!ticket.tenant().equals(caller.tenant())
        || !(caller.role() == AccessRole.ADMIN
            || caller.subject().equals(ticket.caller().subject()))) {
      throw unknown();
    }
  }
}
