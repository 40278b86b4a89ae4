package dev.tacit.spark;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.tacit.bridge.eval.EvaluationKey;
import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.runtime.execute.Cluster;
import dev.tacit.runtime.execute.Executor;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.apache.hadoop.util.ShutdownHookManager;
import org.apache.spark.SparkConf;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.broadcast.Broadcast;
import org.jspecify.annotations.Nullable;

/** The one Spark context of a service. It is made on first use, and again after it is lost. */
final class Connection implements AutoCloseable {
  static final Duration POLL = Duration.ofMillis(50);

  private static final int PROBE_MILLIS = 500;
  private static final int KEPT_KEYS = 64;

  /** In place of the end of a wait for an executor, while there is one. */
  private static final long STAFFED = Long.MAX_VALUE;

  /**
   * How long a context may wait for its first executor, and then go without any, before it is made
   * anew.
   */
  private static final Duration FIRST_EXECUTOR = Duration.ofMinutes(3);

  private static final Duration REPLACEMENT = Duration.ofSeconds(20);

  /**
   * As in the launchers, the optimizing compiler leaves the cores to the engine until code is very
   * hot.
   */
  private static final String EXECUTOR_JAVA =
      "-XX:+UseSerialGC -XX:Tier4InvocationThreshold=100000 -XX:Tier4MinInvocationThreshold=12000"
          + " -XX:Tier4CompileThreshold=300000 -XX:Tier4BackEdgeThreshold=800000";

  private final Cluster.Settings settings;

  /** Spark finds its classes through the context loader of the thread that calls it. */
  final ExecutorService threads = Executors.newCachedThreadPool(daemons("tacit-spark"));

  private @Nullable CompletableFuture<Session> current;

  /** A context, with the keys that it has broadcast. */
  record Session(
      JavaSparkContext context,
      Cache<EvaluationKey, Broadcast<byte[]>> keys,
      AtomicLong waitsUntil) {
    Broadcast<byte[]> broadcast(Executor.HeldKey key) {
      return keys.get(key.expanded(), any -> context.broadcast(key.bytes().get()));
    }

    boolean stopped() {
      return context.sc().isStopped();
    }

    /** The driver is listed as one too. */
    boolean hasExecutors() {
      boolean any = !stopped() && context.sc().statusTracker().getExecutorInfos().length > 1;
      waitsUntil.updateAndGet(
          until ->
              any ? STAFFED : until == STAFFED ? System.nanoTime() + REPLACEMENT.toNanos() : until);
      return any;
    }

    /** A context that a restarted master has forgotten would never get an executor again. */
    boolean lost() {
      return stopped() || (!hasExecutors() && System.nanoTime() > waitsUntil.get());
    }
  }

  Connection(Cluster.Settings settings) {
    this.settings = settings;
  }

  static ThreadFactory daemons(String name) {
    return work -> {
      Thread thread = new Thread(work, name);
      thread.setDaemon(true);
      thread.setContextClassLoader(Connection.class.getClassLoader());
      return thread;
    };
  }

  /** Waits for a context that has an executor. {@code wanted} may throw to give up. */
  Session await(Runnable wanted) {
    long deadline = System.nanoTime() + settings.patience().toNanos();
    CompletableFuture<Session> attempt = attempt();
    while (true) {
      wanted.run();
      Session session = attempt.isCompletedExceptionally() ? null : attempt.getNow(null);
      if (session != null && session.hasExecutors()) {
        return session;
      }
      if (System.nanoTime() > deadline) {
        throw unreachable(attempt.handle((made, failure) -> failure).getNow(null));
      }
      if (attempt.isDone() && (session == null || session.lost())) {
        LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(PROBE_MILLIS));
        attempt = System.nanoTime() > deadline ? attempt : attempt();
      }
      LockSupport.parkNanos(POLL.toNanos());
    }
  }

  private synchronized CompletableFuture<Session> attempt() {
    if (current == null || current.isCompletedExceptionally()) {
      current = CompletableFuture.supplyAsync(this::connect, threads);
    } else if (current.isDone() && current.join().lost()) {
      current =
          current.thenApplyAsync(
              lost -> {
                lost.context.stop();
                return connect();
              },
              threads);
    }
    return current;
  }

  TacitException unreachable(@Nullable Throwable cause) {
    String message =
        "The Spark cluster gave no executor within "
            + settings.patience().toSeconds()
            + " s (TACIT_SPARK_WAIT_SECONDS). Try again; if it lasts, check the master, its"
            + " workers' free cores and memory, and TACIT_SPARK_SECRET.";
    return cause == null
        ? new TacitException(ErrorCode.UNAVAILABLE, message)
        : new TacitException(ErrorCode.UNAVAILABLE, message, cause);
  }

  private Session connect() {
    if (settings.master().startsWith("spark://")
        && Stream.of(settings.master().substring("spark://".length()).split(",", -1))
            .noneMatch(Connection::listens)) {
      // Spark itself would try again only every 20 s.
      throw new IllegalStateException("no Spark master listens");
    }
    JavaSparkContext context = new JavaSparkContext(configuration());
    // Spark's hook would stop the context at SIGTERM, while the service still lets its jobs finish.
    ShutdownHookManager.get().clearShutdownHooks();
    return new Session(
        context,
        Caffeine.newBuilder()
            .weakKeys()
            .maximumSize(KEPT_KEYS)
            .expireAfterAccess(Duration.ofHours(1))
            .build(),
        new AtomicLong(System.nanoTime() + FIRST_EXECUTOR.toNanos()));
  }

  private static boolean listens(String master) {
    int colon = master.lastIndexOf(':');
    try (Socket probe = new Socket()) {
      probe.connect(
          new InetSocketAddress(
              master.substring(0, colon), Integer.parseInt(master.substring(colon + 1))),
          PROBE_MILLIS);
      return true;
    } catch (IOException e) {
      return false;
    }
  }

  private SparkConf configuration() {
    SparkConf conf =
        new SparkConf(false)
            .setAppName("tacit")
            .set("spark.executor.memory", "1536m")
            // The engine's memory is outside the heap.
            .set("spark.executor.memoryOverhead", "5g")
            .set("spark.executor.heartbeatInterval", "1s")
            .set("spark.executor.instances", "" + settings.executors())
            .set("spark.cores.max", "" + (long) settings.executors() * settings.cores())
            .set("spark.scheduler.minRegisteredResourcesRatio", "0")
            .set("spark.locality.wait", "0")
            .set("spark.network.timeout", "60s")
            .set("spark.network.timeoutInterval", "5s")
            // Until then a dead executor is listed, and a query would wait on a lost cluster.
            .set("spark.standalone.executorRemoveDelayOnDisconnection", "1s")
            // A task's totals then come back in one message, and are not first stored as a block.
            .set("spark.task.maxDirectResultSize", "128m")
            .set("spark.broadcast.blockSize", "1m")
            .set("spark.rpc.message.maxSize", "256")
            .set("spark.executor.defaultJavaOptions", EXECUTOR_JAVA)
            .set("spark.ui.enabled", "false")
            .set("spark.ui.showConsoleProgress", "false");
    settings.properties().forEach(conf::set);
    if (!settings.secret().isEmpty()) {
      conf.set("spark.authenticate.secret", settings.secret());
    }
    // No property may change these.
    return conf.setMaster(settings.master())
        .set("spark.executor.cores", "" + settings.cores())
        .set("spark.task.cpus", "" + settings.cores())
        .set("spark.scheduler.mode", "FAIR")
        .set("spark.authenticate", "true")
        .set("spark.network.crypto.enabled", "true")
        .set("spark.network.crypto.cipher", "AES/GCM/NoPadding")
        .set("spark.network.crypto.authEngineVersion", "2")
        .set("spark.network.crypto.saslFallback", "false")
        .set("spark.io.encryption.enabled", "true");
  }

  @Override
  public synchronized void close() {
    if (current != null) {
      CompletableFuture<Void> stopping =
          current.thenAcceptAsync(session -> session.context.stop(), threads);
      if (current.isDone()) {
        stopping.exceptionally(failure -> null).join();
      }
    }
  }
}
