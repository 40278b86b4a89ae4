package dev.tacit.service.query;

import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.wire.Problem;
import dev.tacit.protocol.wire.QueryStatus.State;
import dev.tacit.service.config.ServiceSettings;
import dev.tacit.service.config.Setting;
import dev.tacit.service.store.BackgroundTasks;
import dev.tacit.service.store.Leases;
import dev.tacit.service.store.Records;
import dev.tacit.service.store.Replica;
import dev.tacit.service.tenant.Busy;
import dev.tacit.service.web.Problems;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Duration;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.springframework.context.SmartLifecycle;
import org.springframework.core.NestedRuntimeException;
import org.springframework.stereotype.Component;

/**
 * The jobs that this replica holds. It runs them, stores their outcomes, and takes over those of
 * others.
 */
@Component
class Workers implements SmartLifecycle {
  /** Bounds how late a cancellation, a deadline or a job from another replica is noticed. */
  private static final Duration PULSE = Duration.ofMillis(200);

  /** A job that kills its replica must not go on to kill them all. */
  private static final int MAX_ATTEMPTS = 3;

  private final JobRecords stored;
  private final Leases leases;
  private final RoundWork rounds;
  private final ScanWork scans;
  private final FetchWork fetches;
  private final String replica;
  private final MeterRegistry meters;
  private final Duration drain;
  private final Scheduler scheduler;
  private final Map<String, Job> held = new ConcurrentHashMap<>();
  private volatile boolean open;

  Workers(
      JobRecords stored,
      Leases leases,
      RoundWork rounds,
      ScanWork scans,
      FetchWork fetches,
      Replica replica,
      ServiceSettings settings,
      BackgroundTasks background,
      MeterRegistry meters) {
    this.stored = stored;
    this.leases = leases;
    this.rounds = rounds;
    this.scans = scans;
    this.fetches = fetches;
    this.replica = replica.id();
    this.meters = meters;
    this.drain = settings.duration(Setting.DRAIN_SECONDS);
    this.scheduler = new Scheduler(settings, this::run);
    meters.gauge("tacit.jobs.waiting", scheduler, Scheduler::waiting);
    meters.gauge("tacit.jobs.running", scheduler, Scheduler::running);
    meters.gauge("tacit.jobs.memory.bytes", scheduler, Scheduler::memoryInUse);
    background.every(PULSE, "end overdue jobs", this::endOverdue);
    background.every(PULSE, "follow the job queue", this::follow);
  }

  Optional<Job> find(String id) {
    return Optional.ofNullable(held.get(id)).filter(job -> !job.handedOver);
  }

  /** Starts a job here, unless one with its id has just been. */
  Job accept(CheckedRequest offer, byte[] body) {
    Job job = new Job(offer.ticket(), () -> body);
    scheduler.admit(job);
    Job earlier = held.putIfAbsent(job.ticket.id(), job);
    if (earlier != null) {
      scheduler.release(job);
      return earlier;
    }
    try {
      offer.start().run();
    } catch (RuntimeException e) {
      job.fail(Problems.describe(e));
      forget(job);
      throw e;
    }
    scheduler.enqueue(job);
    return job;
  }

  Busy full() {
    return scheduler.full("jobs (" + Setting.QUEUE_JOBS.variable() + ")");
  }

  /** Makes an unfinished job durable, which it must be before its client hears its id. */
  void keep(Job job) {
    synchronized (job) {
      if (job.stored || job.ended()) {
        return;
      }
      try {
        job.stored =
            stored.add(job.ticket, job.body(), replica, job.started ? State.RUNNING : State.QUEUED);
      } catch (RuntimeException e) {
        job.fail(Problems.describe(e));
        return;
      }
      if (!job.stored) {
        handOver(job);
      }
    }
  }

  void fail(Job job, TacitException failure) {
    job.fail(failure);
    settle(job);
  }

  private void run(Job job) {
    try {
      synchronized (job) {
        if (job.stored && !job.ended() && !stored.advance(job.ticket, replica, 0)) {
          handOver(job);
        }
        job.started = true;
      }
    } catch (RuntimeException e) {
      job.fail(Problems.describe(e));
    }
    if (!job.ended()) {
      long began = System.nanoTime();
      meters.timer("tacit.job.wait").record(began - job.arrived, TimeUnit.NANOSECONDS);
      job.run(
          () ->
              switch (job.ticket.target().kind()) {
                case ROUND -> rounds.open(job.ticket, job.body());
                case SCAN -> scans.open(job.ticket, job.body());
                case FETCH -> fetches.open(job.ticket, job.body());
              });
      meters
          .timer(
              "tacit.job.run",
              "kind",
              job.ticket.target().kind().name().toLowerCase(Locale.ROOT),
              "outcome",
              job.await(Duration.ZERO).state().name().toLowerCase(Locale.ROOT))
          .record(System.nanoTime() - began, TimeUnit.NANOSECONDS);
    }
    settle(job);
  }

  /** Stores an outcome and lets go of the job. In an outage it stays here, and is tried again. */
  void settle(Job job) {
    synchronized (job) {
      if (!job.equals(held.get(job.ticket.id()))) {
        return;
      }
      try {
        if (job.stored) {
          Problem error = job.await(Duration.ZERO).error();
          boolean first =
              error == null
                  ? stored.succeed(job.ticket, job.result())
                  : stored.fail(job.ticket, error.toException());
          job.handedOver = !first;
        } else if (job.ticket.target().pinsTable()) {
          leases.end(job.ticket.lease());
        }
      } catch (TacitException | NestedRuntimeException e) {
        if (job.stored && Records.now() < job.ticket.deadline()) {
          job.retryAt = System.nanoTime() + Duration.ofSeconds(2).toNanos();
          return;
        }
      }
      forget(job);
    }
  }

  private void handOver(Job job) {
    job.handedOver = true;
    forget(job);
    job.fail(Job.cancelled());
  }

  private void forget(Job job) {
    held.remove(job.ticket.id(), job);
    scheduler.release(job);
  }

  private void endOverdue() {
    for (Job job : held.values()) {
      if (!job.ended() && job.ticket.deadline() < Records.now()) {
        job.fail(
            new TacitException(
                ErrorCode.DEADLINE_EXCEEDED,
                "The query passed its deadline. Narrow it, or give it longer, up to the service's "
                    + Setting.DEADLINE_SECONDS.variable()
                    + "."));
      }
    }
  }

  private void follow() {
    // Listed first, so that a job stored after the query below is not taken for a lost one.
    List<Job> known = held.values().stream().filter(job -> job.stored || job.ended()).toList();
    Map<String, JobRecords.Row> rows = new HashMap<>();
    stored.heldBy(replica).forEach(row -> rows.put(row.ticket().id(), row));
    for (Job job : known) {
      JobRecords.Row row = rows.get(job.ticket.id());
      if (job.ended()) {
        if (System.nanoTime() - job.retryAt >= 0) {
          settle(job);
        }
      } else if (row == null) {
        synchronized (job) {
          if (!job.ended()) {
            handOver(job);
          }
        }
      } else if (job.started && job.progress > row.status().progress() + 0.01) {
        stored.advance(job.ticket, replica, job.progress);
      }
    }
    if (open) {
      Stream.concat(rows.values().stream(), stored.orphans().stream())
          .sorted(Comparator.comparingLong(row -> row.ticket().deadline()))
          .forEach(this::take);
      if (scheduler.idle()) {
        stored.waitingElsewhere(replica).stream()
            .filter(row -> row.ticket().target().pinsTable())
            .findFirst()
            .ifPresent(this::take);
      }
    }
  }

  private void take(JobRecords.Row row) {
    Ticket ticket = row.ticket();
    if (held.containsKey(ticket.id()) || !scheduler.hasRoom(ticket)) {
      return;
    }
    if (row.status().state() == State.RUNNING && row.attempts() >= MAX_ATTEMPTS) {
      stored.fail(
          ticket,
          new TacitException(
              ErrorCode.LIMIT_EXCEEDED,
              "The service stopped under this query "
                  + MAX_ATTEMPTS
                  + " times, which is the limit. See its log and its memory, and submit it"
                  + " again."));
      return;
    }
    if (!stored.claim(row, replica)) {
      return;
    }
    Job job = new Job(ticket, () -> stored.read(ticket.blob("request")));
    job.stored = true;
    try {
      scheduler.admit(job);
    } catch (TacitException e) {
      stored.fail(ticket, e);
      return;
    } catch (Busy e) {
      // It is this replica's now, and is taken when there is room.
      return;
    }
    held.put(ticket.id(), job);
    scheduler.enqueue(job);
  }

  @Override
  public void start() {
    open = true;
  }

  /**
   * Lets running jobs finish for a while, and leaves the rest to another replica or the next start.
   */
  @Override
  public void stop() {
    open = false;
    scheduler.drain(drain);
    for (Job job : held.values()) {
      synchronized (job) {
        if (job.ended()) {
          settle(job);
        } else {
          handOver(job);
        }
      }
    }
    scheduler.close();
    stored.requeue(replica);
  }

  @Override
  public boolean isRunning() {
    return open;
  }

  /** After the web server has stopped, and before the background tasks do. */
  @Override
  public int getPhase() {
    return 1;
  }
}
