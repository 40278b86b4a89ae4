package dev.tacit.service.query;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.service.config.ServiceSettings;
import dev.tacit.service.config.Setting;
import dev.tacit.service.tenant.Busy;
import dev.tacit.service.tenant.SharedQuota;
import dev.tacit.service.tenant.Tenant;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Admits jobs by their estimates, and runs them fairly: next is the first job of the tenant that
 * has had the least work since it became busy (start-time fair queueing).
 */
final class Scheduler implements AutoCloseable {
  /** So long, smaller jobs may pass one that waits for memory and whose tenant has none running. */
  private static final Duration OVERTAKING = Duration.ofSeconds(30);

  private final int workers;
  private final long memory;
  private final SharedQuota places;
  private final SharedQuota heap = new SharedQuota(Runtime.getRuntime().maxMemory() / 4);
  private final SharedQuota workMillis;
  private final Consumer<Job> work;
  private final ExecutorService threads =
      Executors.newCachedThreadPool(task -> new Thread(task, "tacit-job"));
  private final Set<Job> admitted = new HashSet<>();
  private final List<Job> waiting = new ArrayList<>();
  private final List<Job> running = new ArrayList<>();
  private final Map<Tenant, Double> served = new HashMap<>();
  private double clock;

  Scheduler(ServiceSettings settings, Consumer<Job> work) {
    this.workers = (int) settings.number(Setting.JOB_WORKERS);
    this.memory = settings.memory().jobs();
    this.places = new SharedQuota(settings.number(Setting.QUEUE_JOBS));
    this.workMillis = new SharedQuota(1000 * settings.number(Setting.QUEUE_SECONDS));
    this.work = work;
  }

  synchronized boolean hasRoom(Ticket ticket) {
    return lacking(ticket).isEmpty();
  }

  /** Reserves a job's place, or refuses it. */
  synchronized void admit(Job job) {
    Ticket ticket = job.ticket;
    if (ticket.cost().memory() > memory) {
      throw new TacitException(
          ErrorCode.LIMIT_EXCEEDED,
          "The query needs about "
              + (ticket.cost().memory() / 1_000_000 + 1)
              + " MB of memory, and this service's limit is "
              + memory / 1_000_000
              + " ("
              + Setting.JOB_MEMORY_MB.variable()
              + ", or a share of "
              + Setting.MEMORY_MB.variable()
              + "). Group by fewer columns, or have the limit raised.");
    }
    Optional<String> lacking = lacking(ticket);
    if (lacking.isPresent()) {
      throw full(lacking.get());
    }
    admitted.add(job);
    reserve(ticket, 1);
  }

  /** About when one of the jobs ahead will have ended. */
  synchronized Busy full(String limit) {
    return new Busy(
        "The queue is at this tenant's share of its limit on " + limit + ".",
        Math.min(30, workMillis.held() / 1000 / Math.max(1, admitted.size())));
  }

  synchronized void enqueue(Job job) {
    served.merge(job.ticket.tenant(), clock, Math::max);
    waiting.add(job);
    dispatch();
  }

  /** Frees a job's place. Its worker and its memory are free once it has stopped. */
  synchronized void release(Job job) {
    waiting.remove(job);
    if (admitted.remove(job)) {
      reserve(job.ticket, -1);
    }
    dispatch();
  }

  synchronized boolean idle() {
    return waiting.isEmpty() && running.size() < workers;
  }

  synchronized int waiting() {
    return waiting.size();
  }

  synchronized int running() {
    return running.size();
  }

  synchronized long memoryInUse() {
    return running.stream().mapToLong(job -> job.ticket.cost().memory()).sum();
  }

  private Optional<String> lacking(Ticket ticket) {
    Tenant tenant = ticket.tenant();
    return Optional.ofNullable(
        !places.has(tenant, 1)
            ? "jobs (" + Setting.QUEUE_JOBS.variable() + ")"
            : !workMillis.has(tenant, millis(ticket))
                ? "estimated work (" + Setting.QUEUE_SECONDS.variable() + ")"
                : !heap.has(tenant, ticket.cost().heap())
                    ? "requests and replies in memory"
                    : null);
  }

  private void reserve(Ticket ticket, int sign) {
    places.take(ticket.tenant(), sign);
    workMillis.take(ticket.tenant(), sign * millis(ticket));
    heap.take(ticket.tenant(), sign * ticket.cost().heap());
  }

  private static long millis(Ticket ticket) {
    return 1 + (long) (1000 * ticket.cost().cpuSeconds());
  }

  private void dispatch() {
    for (Job job = next(); job != null; job = next()) {
      Job chosen = job;
      waiting.remove(job);
      running.add(job);
      clock = Math.max(clock, served(job));
      served.merge(job.ticket.tenant(), (double) millis(job.ticket), Double::sum);
      threads.execute(
          () -> {
            try {
              work.accept(chosen);
            } finally {
              stopped(chosen);
            }
          });
    }
  }

  private synchronized void stopped(Job job) {
    running.remove(job);
    if (running.isEmpty() && waiting.isEmpty()) {
      served.clear();
    }
    dispatch();
  }

  private @Nullable Job next() {
    if (running.size() >= workers || threads.isShutdown()) {
      return null;
    }
    long free = memory - memoryInUse();
    for (Job job : waiting.stream().sorted(Comparator.comparingDouble(this::served)).toList()) {
      long own =
          running.stream()
              .filter(other -> other.ticket.tenant().equals(job.ticket.tenant()))
              .count();
      // No tenant takes the last worker, so long jobs of one cannot hold up all the others.
      if (own < Math.max(1, workers - 1) && job.ticket.cost().memory() <= free) {
        return job;
      }
      if (own == 0 && System.nanoTime() - job.arrived > OVERTAKING.toNanos()) {
        return null;
      }
    }
    return null;
  }

  private double served(Job job) {
    return served.getOrDefault(job.ticket.tenant(), clock);
  }

  /** Starts no more jobs, and waits for those that run. */
  void drain(Duration patience) {
    synchronized (this) {
      threads.shutdown();
    }
    var unused = Uninterruptibles.awaitTerminationUninterruptibly(threads, patience);
  }

  @Override
  public void close() {
    drain(Duration.ofSeconds(2));
  }
}
