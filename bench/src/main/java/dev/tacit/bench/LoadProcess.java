package dev.tacit.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.wire.Json;
import dev.tacit.sdk.LoadOptions;
import dev.tacit.sdk.LoadResult;
import dev.tacit.sdk.TacitClient;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/**
 * A public load, or an encrypted one without planes, in a new process as a command would be. Its
 * heap is small and fixed, so that its resident memory shows what it holds and not its garbage.
 */
public final class LoadProcess {
  static final int HEAP_MB = 256;

  private LoadProcess() {}

  /** The time leaves out the start of the process. */
  record Cost(long rows, double seconds, double cpu, long peakBytes) {}

  static Cost run(StorageRun run, boolean encrypted, String table, Path file) throws IOException {
    List<String> command =
        Programs.java(
            List.of("-Xms" + HEAP_MB + "m", "-Xmx" + HEAP_MB + "m", "-XX:+AlwaysPreTouch"),
            LoadProcess.class,
            encrypted,
            table,
            file);
    String line = Programs.output(command, run.service().variables(StorageRun.USER)).get(0);
    System.err.println(table + ": " + line);
    return Json.read(line.getBytes(UTF_8), Cost.class, ErrorCode.BAD_REPLY);
  }

  public static void main(String[] args) throws IOException {
    try (TacitClient client = TacitClient.connect()) {
      ProcessHandle self = ProcessHandle.current();
      double cpuBefore = ServiceProcess.cpuSeconds(self);
      long start = System.nanoTime();
      LoadResult result =
          Boolean.parseBoolean(args[0])
              ? client.loadEncrypted(args[1], Path.of(args[2]), LoadOptions.DEFAULT.noPlanes())
              : client.loadPublic(args[1], Path.of(args[2]));
      Cost cost =
          new Cost(
              result.rows(),
              (System.nanoTime() - start) / 1e9,
              ServiceProcess.cpuSeconds(self) - cpuBefore,
              ServiceProcess.peakBytes(self));
      System.out.println(new String(Json.write(cost), UTF_8));
    }
    System.exit(0);
  }
}
