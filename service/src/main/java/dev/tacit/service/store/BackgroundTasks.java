package dev.tacit.service.store;

import com.google.common.util.concurrent.Uninterruptibles;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.context.SmartLifecycle;
import org.springframework.core.NestedExceptionUtils;
import org.springframework.stereotype.Component;

/** Repeats background work while the service runs, and goes on through an outage. */
@Component
public class BackgroundTasks implements SmartLifecycle {
  private static final Logger LOG = LoggerFactory.getLogger(BackgroundTasks.class);

  private final List<Runnable> waiting = new ArrayList<>();

  // A thread for each chore, so that one that hangs delays no other.
  private final List<ScheduledExecutorService> threads = new ArrayList<>();
  private volatile boolean running;

  /** One turn of a chore. */
  public interface Chore {
    void run() throws IOException;
  }

  /** Registers a chore before the service starts. {@code what} completes "Cannot". */
  public void every(Duration pause, String what, Chore chore) {
    AtomicBoolean failing = new AtomicBoolean();
    waiting.add(
        () -> {
          ScheduledExecutorService thread =
              Executors.newSingleThreadScheduledExecutor(work -> new Thread(work, "tacit-chore"));
          threads.add(thread);
          var unused =
              thread.scheduleWithFixedDelay(
                  () -> turn(what, chore, failing), 0, pause.toMillis(), TimeUnit.MILLISECONDS);
        });
  }

  private void turn(String what, Chore chore, AtomicBoolean failing) {
    try {
      chore.run();
      failing.set(false);
    } catch (IOException | RuntimeException | OutOfMemoryError e) {
      if (running && !failing.getAndSet(true)) {
        LOG.warn(
            "Cannot {} for now: {}", what, NestedExceptionUtils.getMostSpecificCause(e).toString());
      }
    }
  }

  @Override
  public void start() {
    running = true;
    waiting.forEach(Runnable::run);
  }

  @Override
  public void stop() {
    running = false;
    threads.forEach(ScheduledExecutorService::shutdown);
    for (ScheduledExecutorService thread : threads) {
      var unused = Uninterruptibles.awaitTerminationUninterruptibly(thread, Duration.ofSeconds(1));
    }
  }

  @Override
  public boolean isRunning() {
    return running;
  }

  /** Before everything else starts, and so until everything else has stopped. */
  @Override
  public int getPhase() {
    return 0;
  }
}
