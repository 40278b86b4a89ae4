package dev.tacit.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tacit.distribution.Main;
import java.io.BufferedReader;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.springframework.util.FileSystemUtils;

/**
 * A service process for a drill, which can be killed and started again on the same port and data.
 */
final class DrillService implements AutoCloseable {
  static final String TOKEN = "insecure-drill-token";

  /** For a process that lives for seconds. */
  static final List<String> SHORT_LIVED =
      List.of("-Xmx1g", "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC");

  /** All that the service has printed. */
  final List<String> log = new CopyOnWriteArrayList<>();

  final URI uri;

  private final Path scratch;
  private final ProcessBuilder builder;
  private final HttpClient http =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
  private volatile Process process;

  DrillService(Path scratch, Path data, List<String> javaOptions, Map<String, String> settings)
      throws IOException {
    this.scratch = scratch;
    try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      uri = URI.create("http://127.0.0.1:" + free.getLocalPort());
    }
    // A killed process leaves its native libraries behind, so they go to a folder of the drill's.
    List<String> command =
        new ArrayList<>(
            List.of(
                Path.of(System.getProperty("java.home"), "bin/java").toString(),
                "--enable-native-access=ALL-UNNAMED",
                "-Djava.io.tmpdir=" + scratch.resolve("tmp")));
    ManagementFactory.getRuntimeMXBean().getInputArguments().stream()
        .filter(option -> option.matches("-XX:SharedArchiveFile=.*|-Xlog:.*"))
        .forEach(command::add);
    command.addAll(javaOptions);
    command.addAll(
        List.of(
            "-cp",
            System.getProperty("java.class.path"),
            Main.class.getName(),
            "serve",
            "--port",
            "" + uri.getPort(),
            "--data-dir",
            data.toString()));
    builder = new ProcessBuilder(command).redirectErrorStream(true);
    builder.environment().keySet().removeIf(name -> name.startsWith("TACIT_"));
    builder
        .environment()
        .putAll(
            Map.of(
                "TACIT_ADMIN_TOKEN", TOKEN, "TACIT_HOME", scratch.resolve("provider").toString()));
    builder.environment().putAll(settings);
    process = launch();
  }

  private Process launch() throws IOException {
    FileSystemUtils.deleteRecursively(scratch.resolve("tmp"));
    Files.createDirectories(scratch.resolve("tmp"));
    Process started = builder.start();
    BufferedReader lines = started.inputReader(UTF_8);
    for (String line = ""; !line.contains("ready at"); log.add(line)) {
      line = lines.readLine();
      if (line == null) {
        throw new IOException("The service did not start: " + log);
      }
    }
    Thread drain = new Thread(() -> lines.lines().forEach(log::add));
    drain.setDaemon(true);
    drain.start();
    return started;
  }

  void killAndStart() throws IOException {
    process.toHandle().destroyForcibly();
    process.onExit().join();
    process = launch();
  }

  /** For a client that is killed too. */
  List<String> clientOptions() {
    return Stream.concat(
            SHORT_LIVED.stream(), Stream.of("-Djava.io.tmpdir=" + scratch.resolve("tmp")))
        .toList();
  }

  long pid() {
    return process.pid();
  }

  Map<String, String> variables(String token, String user, int retrySeconds) {
    return Map.of(
        "TACIT_URL",
        uri.toString(),
        "TACIT_TOKEN",
        token,
        "TACIT_HOME",
        scratch.resolve(user).toString(),
        // The drills are about the service, so no read may do its work.
        "TACIT_MAX_READ",
        "0",
        "TACIT_RETRY_SECONDS",
        "" + retrySeconds);
  }

  /** The sum of the metrics whose lines match from their start. */
  double metric(String pattern) {
    HttpRequest request =
        HttpRequest.newBuilder(uri.resolve("/actuator/prometheus"))
            .header("Authorization", "Bearer " + TOKEN)
            .build();
    return http.sendAsync(request, HttpResponse.BodyHandlers.ofString())
        .join()
        .body()
        .lines()
        .filter(line -> Pattern.compile(pattern).matcher(line).lookingAt())
        .mapToDouble(line -> Double.parseDouble(line.substring(line.lastIndexOf(' ') + 1)))
        .sum();
  }

  double serverErrors() {
    return metric("http_server_requests_seconds_count.*status=\"5");
  }

  @Override
  public void close() {
    process.toHandle().destroy();
    process.onExit().join();
  }
}
