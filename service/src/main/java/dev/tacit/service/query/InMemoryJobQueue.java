package dev.tacit.service.query;

import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.service.access.Tenant;
import dev.tacit.service.web.Lru;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.springframework.stereotype.Component;

/** A job queue that a restart empties. A client then submits again, and loses nothing but time. */
@Component
class InMemoryJobQueue implements JobQueue, AutoCloseable {
  /**
   * Each job uses all cores. The second worker keeps one long query from blocking the short ones.
   */
  private static final int WORKERS = 2;

  private static final int MAX_JOBS = 64;
  private static final long MAX_PENDING_BYTES = 400_000_000;
  private static final long MAX_RESULT_BYTES = 400_000_000;
  private static final Duration RESULT_LIFE = Duration.ofMinutes(10);

  private final ExecutorService workers =
      Executors.newFixedThreadPool(WORKERS, work -> new Thread(work, "tacit-job"));
  private final Map<String, Job> pending = new HashMap<>();
  private final Lru<String, Finished> finished =
      new Lru<>(MAX_RESULT_BYTES, done -> done.job.bytes(), done -> {});

  private record Finished(Job job, Instant expiry) {}

  @Override
  public synchronized void submit(Job job) {
    if (pending.size() >= MAX_JOBS
        || pending.values().stream().mapToLong(Job::bytes).sum() + job.bytes()
            > MAX_PENDING_BYTES) {
      job.cancel();
      throw new TacitException(ErrorCode.BUSY, "The service's queue is full. Try again shortly.");
    }
    pending.put(job.id(), job);
    workers.execute(
        () -> {
          try {
            job.run();
          } finally {
            retire(job);
          }
        });
  }

  private synchronized void retire(Job job) {
    if (pending.remove(job.id()) != null) {
      finished.put(job.id(), new Finished(job, Instant.now().plus(RESULT_LIFE)));
    }
  }

  @Override
  public synchronized Optional<Job> find(Tenant tenant, String id) {
    Instant now = Instant.now();
    finished.removeIf(done -> done.expiry.isBefore(now));
    return Optional.ofNullable(pending.get(id))
        .or(() -> Optional.ofNullable(finished.get(id)).map(Finished::job))
        .filter(job -> job.tenant().equals(tenant));
  }

  @Override
  public synchronized void forget(Job job) {
    pending.remove(job.id());
    finished.removeIf(done -> done.job.equals(job));
  }

  @Override
  public synchronized void close() {
    pending.values().forEach(Job::cancel);
    workers.shutdown();
  }
}
