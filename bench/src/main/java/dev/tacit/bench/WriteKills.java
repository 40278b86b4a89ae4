package dev.tacit.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Throwables;
import com.google.common.base.Verify;
import com.google.common.collect.Maps;
import com.google.common.collect.Multiset;
import com.google.common.collect.TreeMultiset;
import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.sdk.TacitClient;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The part of the {@link CrashDrill} that kills a {@link Bookkeeper}, or its service, in a commit
 * or a fold.
 */
final class WriteKills {
  private static final String ENDED = "ended";

  /** The kills that came before the call's end, by their victim and step. */
  final Multiset<String> hits = TreeMultiset.create();

  private final DrillService service;
  private final Random random;
  private final List<String> faults;

  WriteKills(DrillService service, Random random, List<String> faults) {
    this.service = service;
    this.random = random;
    this.faults = faults;
  }

  private interface Kill {
    void run() throws IOException;
  }

  /** A client waits that long for a killed service, and must then finish its entry exactly once. */
  String run(boolean ofClient, boolean folds, int retrySeconds)
      throws IOException, InterruptedException {
    String name = (ofClient ? "a client" : "the service") + (folds ? " in a fold" : " in a commit");
    BlockingQueue<String> steps = new LinkedBlockingQueue<>();
    AtomicInteger posted = new AtomicInteger();
    Consumer<String> heard =
        step -> {
          posted.addAndGet(step.equals(Bookkeeper.POSTED) ? 1 : 0);
          steps.add(step);
        };
    try (TacitClient client = connect(0)) {
      new Bookkeeper(client, folds).open();
    }
    CompletableFuture<Void> writer;
    Kill kill;
    if (ofClient) {
      ProcessBuilder builder =
          new ProcessBuilder(Programs.java(service.clientOptions(), Bookkeeper.class, folds))
              .redirectError(ProcessBuilder.Redirect.INHERIT);
      builder.environment().putAll(variables(0));
      Process process = builder.start();
      writer = CompletableFuture.runAsync(() -> process.inputReader(UTF_8).lines().forEach(heard));
      kill = process.toHandle()::destroyForcibly;
    } else {
      AtomicBoolean wanted = new AtomicBoolean(true);
      writer =
          CompletableFuture.runAsync(
              () -> {
                try (TacitClient client = connect(retrySeconds)) {
                  new Bookkeeper(client, folds).post(heard, wanted::get);
                }
              });
      kill =
          () -> {
            wanted.set(false);
            service.killAndStart();
          };
    }
    CompletableFuture<@Nullable Throwable> failure =
        writer.handle(
            (done, cause) -> {
              steps.add(ENDED);
              return cause == null
                  ? null
                  : Throwables.getCausalChain(cause).stream()
                      .filter(TacitException.class::isInstance)
                      .findFirst()
                      .orElse(cause);
            });
    awaitMoment(steps, folds);
    hits.add(name, steps.contains(Bookkeeper.POSTED) ? 0 : 1);
    kill.run();
    Throwable cause = failure.join();
    if (cause != null
        && (retrySeconds > 0
            || !(cause instanceof TacitException known && known.code() == ErrorCode.UNAVAILABLE))) {
      faults.add("A kill of " + name + " ended in " + cause);
    }
    try (TacitClient client = connect(0)) {
      long found = new Bookkeeper(client, folds).entries();
      if (found != posted.get() && (found != posted.get() + 1 || (cause == null && !ofClient))) {
        faults.add("A kill of " + name + " left " + found + " whole entries of " + posted);
      }
    }
    return name;
  }

  /** One commit or fold shows how long they take, and the kill falls within the next. */
  private void awaitMoment(BlockingQueue<String> steps, boolean folds) throws InterruptedException {
    await(steps, Bookkeeper.POSTED);
    String step = folds ? Bookkeeper.FOLDING : Bookkeeper.COMMITTING;
    await(steps, step);
    long start = System.nanoTime();
    await(steps, folds ? step : Bookkeeper.POSTED);
    long nanos = System.nanoTime() - start;
    if (!folds) {
      await(steps, step);
    }
    LockSupport.parkNanos((long) (random.nextDouble() * nanos));
  }

  private static void await(BlockingQueue<String> steps, String wanted)
      throws InterruptedException {
    for (String step = steps.take(); !step.equals(wanted); step = steps.take()) {
      Verify.verify(!step.equals(ENDED), "the writer ended before it was killed");
    }
  }

  /** The checks read whole columns. */
  private Map<String, String> variables(int retrySeconds) {
    return Maps.filterKeys(
        service.variables(DrillService.TOKEN, "bookkeeper", retrySeconds),
        name -> !name.equals("TACIT_MAX_READ"));
  }

  private TacitClient connect(int retrySeconds) {
    return TacitClient.connect(variables(retrySeconds));
  }

  void drop() {
    try (TacitClient client = connect(0)) {
      client.execute("DROP TABLE IF EXISTS " + String.join(", ", Bookkeeper.TABLES));
    }
  }
}
