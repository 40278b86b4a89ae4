package dev.tacit.service.query;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.wire.QueryStatus.State;
import dev.tacit.runtime.blob.DirectoryBlobStore;
import dev.tacit.runtime.execute.Executor;
import dev.tacit.service.access.Caller;
import dev.tacit.service.config.ServiceSettings;
import dev.tacit.service.store.BackgroundTasks;
import dev.tacit.service.store.Blobs;
import dev.tacit.service.store.Ids;
import dev.tacit.service.store.Leases;
import dev.tacit.service.store.Records;
import dev.tacit.service.store.Replica;
import dev.tacit.service.tenant.Tenant;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.function.DoubleConsumer;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.springframework.beans.BeanUtils;
import org.springframework.jdbc.datasource.SingleConnectionDataSource;

/** A job can end on two replicas at once, and every client must hear the same of it. */
class OutcomeTest {
  @TempDir Path directory;

  @ParameterizedTest
  @EnumSource(names = {"SUCCEEDED", "FAILED", "CANCELLED"})
  void theOutcomeThatWasStoredFirstIsTheOneTold(State first) throws Exception {
    ServiceSettings settings = ServiceSettings.local(directory);
    Records records =
        new Records(new SingleConnectionDataSource("jdbc:sqlite::memory:", true), false);
    Leases leases = new Leases(records);
    BackgroundTasks background = new BackgroundTasks();
    Blobs blobs = new Blobs(records, new DirectoryBlobStore(directory.resolve("blobs")));
    JobRecords stored = new JobRecords(records, leases, blobs, settings);
    Replica replica =
        (Replica)
            BeanUtils.instantiateClass(
                Replica.class.getDeclaredConstructors()[0], records, leases, settings, background);
    Workers workers =
        new Workers(
            stored,
            leases,
            null,
            null,
            null,
            replica,
            settings,
            background,
            new SimpleMeterRegistry());
    Jobs jobs = new Jobs(workers, stored, replica, settings);
    Caller caller = Caller.service(new Tenant("t"));
    try {
      for (State here : List.of(State.SUCCEEDED, State.FAILED, State.CANCELLED)) {
        Ticket ticket =
            new Submission(caller, Ids.random(), Duration.ZERO, Duration.ofHours(1))
                .ticket(new Ticket.Target(null, 0, null, "t"), "", new Ticket.Cost(1, 1, 1));
        State[] told = new State[1];
        Runnable race =
            () -> {
              Job job = workers.find(ticket.id()).orElseThrow();
              workers.keep(job);
              if (first == State.SUCCEEDED) {
                stored.succeed(ticket, new byte[1]);
              } else {
                stored.fail(ticket, failure(first));
              }
              end(job, here);
              told[0] = jobs.await(caller, ticket.id(), Duration.ZERO).status().state();
            };
        workers.accept(new CheckedRequest(ticket, replica.id(), race), new byte[1]);
        assertThat(told[0]).as("with %s here", here).isEqualTo(first);
      }
    } finally {
      workers.stop();
    }
  }

  private static TacitException failure(State state) {
    return state == State.CANCELLED
        ? Job.cancelled()
        : new TacitException(ErrorCode.INTERNAL, "It broke.");
  }

  private static void end(Job job, State state) {
    job.run(
        () ->
            new Executor.Execution() {
              @Override
              public List<byte[]> run(DoubleConsumer progress) {
                if (state != State.SUCCEEDED) {
                  throw failure(state);
                }
                return List.of();
              }

              @Override
              public void close() {}
            });
  }
}
