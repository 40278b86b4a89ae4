package dev.tacit.bench;

import dev.tacit.protocol.encrypted.Manifest;
import dev.tacit.protocol.encrypted.Versions;
import dev.tacit.sdk.TacitClient;
import dev.tacit.sdk.call.Activity;
import dev.tacit.sdk.http.Api;
import dev.tacit.sdk.http.HttpStore;
import dev.tacit.sdk.key.KeyDirectory;
import dev.tacit.sdk.key.Keyring;
import dev.tacit.sdk.key.Protection;
import dev.tacit.sdk.vault.Store;
import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** {@code tacit serve} in a process of its own, so that its memory is its own. */
final class ServiceProcess implements AutoCloseable {

  private final Path scratch;
  private final Process process;
  private final URI uri;

  ServiceProcess(Path launcher, Path scratch, String... options) throws IOException {
    this(launcher, scratch, Map.of(), options);
  }

  ServiceProcess(Path launcher, Path scratch, Map<String, String> variables, String... options)
      throws IOException {

    this.scratch = scratch;
    ProcessBuilder builder =
        new ProcessBuilder(
                launcher.toString(),
                "serve",
                "--port",
                "0",
                "--data-dir",
                scratch.resolve("service").toString())
            .redirectErrorStream(true);
    builder.command().addAll(List.of(options));
    builder.environment().remove("TACIT_ADMIN_TOKEN");
    builder.environment().putAll(variables);
    builder.environment().put("TACIT_HOME", scratch.resolve("provider").toString());
    process = builder.start();
    uri = URI.create(Programs.awaitLine(process, "ready at (\\S+)"));
  }

  /** A client with a keyring of its own. */
  TacitClient connect(String user) throws IOException {
    return TacitClient.connect(uri, token(), scratch.resolve(user));
  }

  /** As {@link #connect}, for figures of the server's paths, which no read may stand in for. */
  TacitClient connectWithoutReads(String user) throws IOException {
    return connect(user).withMaxRead(0);
  }

  /** What a command needs to run with that user's keyring. */
  Map<String, String> variables(String user) throws IOException {
    return Map.of(
        "TACIT_URL",
        uri.toString(),
        "TACIT_TOKEN",
        token(),
        "TACIT_HOME",
        scratch.resolve(user).toString());
  }

  Api api() throws IOException {
    return new Api(uri, token());
  }

  /** The current manifest of an encrypted table. */
  Manifest manifest(String table) throws IOException {
    Store store = new HttpStore(api(), new Keyring(new KeyDirectory(scratch, Protection.NONE)));
    long version = store.snapshot(new Activity()).find(table).orElseThrow().version();
    try (Store.Reader reader = store.read(new Versions(Map.of(table, version)), new Activity())) {
      return reader.manifest(table);
    }
  }

  /** The size on disk of each blob of the encrypted tables, by id. */
  Map<String, Long> blobBytes() throws IOException {
    try (Stream<Path> files = Files.walk(scratch.resolve("service/blobs"))) {
      return files
          .map(Path::toFile)
          .filter(file -> file.getName().endsWith(".chunk"))
          .collect(Collectors.toMap(file -> file.getName().replace(".chunk", ""), File::length));
    }
  }

  long storedBytes() throws IOException {
    return blobBytes().values().stream().mapToLong(Long::longValue).sum();
  }

  /** What the service and this process have used so far. */
  double cpuSecondsWithClient() {
    return cpuSeconds(handle()) + cpuSeconds(ProcessHandle.current());
  }

  static double cpuSeconds(ProcessHandle process) {
    return process.info().totalCpuDuration().map(Duration::toNanos).orElseThrow() / 1e9;
  }

  ProcessHandle handle() {
    return process.toHandle();
  }

  /** The most resident memory that the process has had, from Linux's /proc. */
  long peakBytes() throws IOException {
    return peakBytes(handle());
  }

  static long peakBytes(ProcessHandle process) throws IOException {
    return Files.readAllLines(Path.of("/proc", Long.toString(process.pid()), "status")).stream()
        .filter(line -> line.startsWith("VmHWM:"))
        .mapToLong(line -> 1024 * Long.parseLong(line.replaceAll("\\D", "")))
        .sum();
  }

  private String token() throws IOException {
    return Files.readString(scratch.resolve("service/admin.token")).strip();
  }

  @Override
  public void close() {
    process.toHandle().destroy();
    process.onExit().join();
  }
}
