package dev.tacit.distribution;

import com.google.common.util.concurrent.Uninterruptibles;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;

/** A Spark master and a worker on loopback, in processes of their own, for tests and benchmarks. */
public final class LocalSpark implements AutoCloseable {
  private final Path root;
  private final Path directory;
  private final String secret = UUID.randomUUID().toString();
  private final int port;
  private final List<Process> nodes = new ArrayList<>();

  /** Picks a port, and starts nothing yet. {@code root} is the top of the repository. */
  public LocalSpark(Path root, Path directory) throws IOException {
    this.root = root;
    this.directory = Files.createDirectories(directory);
    try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      port = free.getLocalPort();
    }
  }

  /** Those of a service that sends every scan to so many executors of one core. */
  public Map<String, String> variables(int executors) {
    return Map.of(
        "TACIT_SPARK_MASTER",
        master(),
        "TACIT_SPARK_SECRET",
        secret,
        "TACIT_SPARK_HOME",
        root.resolve("service/spark/home/target").toString(),
        "TACIT_SPARK_EXECUTORS",
        Integer.toString(executors),
        "TACIT_SPARK_CORES",
        "1",
        "TACIT_SPARK_MIN_SECONDS",
        "0");
  }

  private String master() {
    return "spark://127.0.0.1:" + port;
  }

  /** Returns once a worker with room for so many executors has joined the master. */
  public void start(int executors) throws IOException {
    launch("I have been elected leader", "master", "--port", Integer.toString(port));
    launch(
        "Successfully registered with master",
        "worker",
        "--cores",
        Integer.toString(executors),
        "--memory",
        2 * executors + "g",
        "--work-dir",
        workDirectory().toString(),
        master());
  }

  /** The log of each executor that the worker has started. */
  public List<String> logs() throws IOException {
    List<String> logs = new ArrayList<>();
    try (Stream<Path> files = Files.walk(workDirectory(), 3)) {
      for (Path file : files.filter(path -> path.endsWith("stderr")).toList()) {
        logs.add(Files.readString(file));
      }
    }
    return logs;
  }

  public int finishedTasks() throws IOException {
    return logs().stream().mapToInt(log -> log.split("Finished task", -1).length - 1).sum();
  }

  private Path workDirectory() {
    return directory.resolve("work");
  }

  private void launch(String ready, String... arguments) throws IOException {
    Path log = directory.resolve(arguments[0] + ".log");
    ProcessBuilder builder =
        new ProcessBuilder(root.resolve("docker/spark").toString())
            .redirectErrorStream(true)
            .redirectOutput(log.toFile());
    builder.command().addAll(List.of(arguments));
    builder.environment().putAll(variables(0));
    builder
        .environment()
        .putAll(
            Map.of(
                "SPARK_LOCAL_IP",
                "127.0.0.1",
                "SPARK_LOCAL_HOSTNAME",
                "127.0.0.1",
                "SPARK_LOCAL_DIRS",
                directory.toString()));
    Process node = builder.start();
    nodes.add(0, node);
    for (int waited = 0; !Files.readString(log).contains(ready); waited++) {
      if (!node.isAlive() || waited == 1200) {
        throw new IOException(
            "The Spark " + arguments[0] + " did not start: " + Files.readString(log));
      }
      Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(100));
    }
  }

  public List<ProcessHandle> executors() {
    return nodes.stream().flatMap(Process::children).toList();
  }

  /** Kills every process. It can be started again. */
  @Override
  public void close() {
    List<ProcessHandle> all =
        Stream.concat(nodes.stream().map(Process::toHandle), executors().stream()).toList();
    all.forEach(ProcessHandle::destroyForcibly);
    nodes.forEach(node -> node.onExit().join());
    nodes.clear();
  }
}
