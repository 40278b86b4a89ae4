package dev.tacit.service.query;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tacit.service.access.Caller;
import dev.tacit.service.config.ServiceSettings;
import dev.tacit.service.config.Setting;
import dev.tacit.service.store.Ids;
import dev.tacit.service.tenant.Busy;
import dev.tacit.service.tenant.Tenant;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.Semaphore;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class SchedulerTest {
  private final BlockingQueue<Job> started = new LinkedBlockingQueue<>();
  private final Semaphore finish = new Semaphore(0);
  private Scheduler scheduler;

  private void open(Setting setting, long value) {
    scheduler =
        new Scheduler(
            ServiceSettings.local(Path.of("unused")).with(setting, value),
            job -> {
              started.add(job);
              finish.acquireUninterruptibly();
              scheduler.release(job);
            });
  }

  @AfterEach
  void close() {
    finish.release(1000);
    scheduler.close();
  }

  private void submit(String tenant, long megabytes, double seconds) {
    Submission submission =
        new Submission(
            Caller.service(new Tenant(tenant)), Ids.random(), Duration.ZERO, Duration.ofHours(1));
    Job job =
        new Job(
            submission.ticket(
                new Ticket.Target(null, 0, null, "t"),
                "",
                new Ticket.Cost(1, megabytes * 1_000_000, seconds)),
            () -> new byte[0]);
    scheduler.admit(job);
    scheduler.enqueue(job);
  }

  private String order(int jobs) throws InterruptedException {
    StringBuilder tenants = new StringBuilder();
    for (int i = 0; i < jobs; i++) {
      tenants.append(started.take().ticket.tenant().id());
      finish.release();
    }
    return tenants.toString();
  }

  @Test
  void tenantsShareByWorkAndNotByArrival() throws InterruptedException {
    open(Setting.JOB_WORKERS, 1);
    IntStream.range(0, 3).forEach(i -> submit("a", 1, 2.5));
    IntStream.range(0, 6).forEach(i -> submit("b", 1, 1));
    assertThat(order(9)).isEqualTo("abbbabbab");
  }

  @Test
  void noTenantTakesTheLastWorker() {
    open(Setting.JOB_WORKERS, 3);
    IntStream.range(0, 5).forEach(i -> submit("a", 1, 1));
    assertThat(scheduler.running()).isEqualTo(2);
    submit("b", 1, 1);
    assertThat(scheduler.running()).isEqualTo(3);
  }

  @Test
  void aJobWaitsForMemoryWhileSmallerOnesPass() {
    open(Setting.JOB_MEMORY_MB, 100);
    submit("a", 70, 1);
    submit("b", 70, 1);
    submit("c", 30, 1);
    assertThat(scheduler.waiting()).isEqualTo(1);
    assertThat(scheduler.memoryInUse()).isEqualTo(100_000_000);
    assertThatThrownBy(() -> submit("a", 101, 1)).hasMessageContaining("TACIT_JOB_MEMORY_MB");
  }

  @ParameterizedTest
  @EnumSource(names = {"QUEUE_JOBS", "QUEUE_SECONDS"})
  void aTenantThatFloodsTheQueueLeavesRoomForOthers(Setting limit) {
    open(limit, 16);
    IntStream.range(0, 8).forEach(i -> submit("a", 1, 1));
    assertThatThrownBy(() -> submit("a", 1, 1))
        .isInstanceOf(Busy.class)
        .hasMessageContaining(limit.variable());
    IntStream.range(0, 4).forEach(i -> submit("b", 1, 1));
    submit("c", 1, 1);
    assertThat(scheduler.running() + scheduler.waiting()).isEqualTo(13);
  }
}
