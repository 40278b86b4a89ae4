package dev.tacit.bench;

import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.table.LoadMode;
import dev.tacit.sdk.LoadOptions;
import dev.tacit.sdk.TacitClient;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.springframework.util.FileSystemUtils;

/**
 * Fills the service's disk, and checks that changes fail cleanly and that all works again once
 * there is room.
 */
public final class FullDiskDrill {
  private static final long LARGEST_DISK_BYTES = 2_000_000_000;

  private FullDiskDrill() {}

  /** Takes away the service's room to write, or gives it back. */
  interface Step {
    void run() throws IOException, InterruptedException;
  }

  public static void main(String[] args) throws Exception {
    if (args.length != 1
        || !Files.isDirectory(Path.of(args[0]))
        || Path.of(args[0]).toFile().getTotalSpace() > LARGEST_DISK_BYTES) {
      System.err.println(
          "Give a directory on a file system of its own, of 300 MB to 2 GB. The drill fills it.");
      System.exit(2);
    }
    Path disk = Files.createTempDirectory(Path.of(args[0]), "tacit");
    Targets targets = new Targets();
    try (Scratch scratch = new Scratch();
        DrillService service =
            new DrillService(
                scratch.directory(), disk.resolve("data"), DrillService.SHORT_LIVED, Map.of())) {
      Path ballast = disk.resolve("ballast");
      List<String> faults = new ArrayList<>();
      for (long left : new long[] {0, 200_000, 30_000_000}) {
        faults.addAll(
            run(
                service,
                scratch.directory(),
                () -> fill(ballast, left),
                () -> Files.delete(ballast)));
      }
      faults.forEach(System.out::println);
      targets.atMost("Unclean errors and wrong answers", faults.size(), 0, "");
    } finally {
      FileSystemUtils.deleteRecursively(disk);
    }
    System.exit(targets.exitStatus());
  }

  static List<String> run(DrillService service, Path scratch, Step fill, Step free)
      throws IOException, InterruptedException {
    List<String> faults = new ArrayList<>();
    Path file = scratch.resolve("rows.csv");
    Ledger rows = Ledger.write(file, 1000, new Random(1));
    LoadOptions replace = LoadOptions.DEFAULT.mode(LoadMode.REPLACE);
    LoadOptions append = LoadOptions.DEFAULT.mode(LoadMode.APPEND);
    try (TacitClient client =
        TacitClient.connect(service.variables(DrillService.TOKEN, "owner", 0))) {
      client.loadPublic("open", file, replace);
      client.loadEncrypted("sealed", file, replace.depth(3));
      List<Runnable> appends =
          List.of(
              () -> client.loadPublic("open", file, append),
              () -> client.loadEncrypted("sealed", file, append));
      fill.run();
      for (Runnable change : appends) {
        try {
          change.run();
          faults.add("A change was acknowledged on a full disk");
        } catch (TacitException e) {
          System.err.println(e.code() + ": " + e.getMessage());
          if (!e.toString().contains("Every table is whole")) {
            faults.add("Unclean: " + e);
          }
        }
      }
      free.run();
      appends.forEach(Runnable::run);
      for (String table : List.of("open", "sealed")) {
        if (!Ledger.read(client, table).equals(rows.plus(rows))) {
          faults.add(table + " is wrong after the disk was full");
        }
      }
    }
    return faults;
  }

  private static void fill(Path ballast, long left) throws IOException {
    try (FileChannel channel =
        FileChannel.open(ballast, StandardOpenOption.CREATE, StandardOpenOption.WRITE)) {
      try {
        while (true) {
          channel.write(ByteBuffer.allocate(1 << 20));
        }
      } catch (IOException full) {
        channel.truncate(Math.max(0, channel.size() - left));
      }
    }
  }
}
