package dev.tacit.bench;

import dev.tacit.reference.PlainDatabase;
import dev.tacit.sdk.TacitClient;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.List;

/** Encrypted tables of real size: what they take to store and load, and what each path costs. */
public final class StorageBenchmark {
  private static final List<String> PARTS = List.of("flights", "orders", "suites", "tpch");

  private StorageBenchmark() {}

  public static void main(String[] args) {
    if (args.length == 0 || !Files.isDirectory(Path.of(args[0]))) {
      System.err.println(
          "Give a folder that has flights/, suites/, real/ and cases/: bench/run storage FOLDER");
      System.exit(2);
    }
    Path folder = Path.of(args[0]);
    List<String> parts = Arguments.namesOrExit(Arrays.copyOfRange(args, 1, args.length), PARTS);
    Report report = new Report();
    report.runAndExit(
        () -> parts.forEach(part -> report.attempt(part, () -> run(part, folder, report))));
  }

  /** Each part has a service and a keyring of its own, so that it measures the same alone. */
  private static void run(String part, Path folder, Report report)
      throws IOException, SQLException, InterruptedException {
    try (Scratch scratch = new Scratch();
        PlainDatabase plain = new PlainDatabase();
        ServiceProcess service = new ServiceProcess(Checkout.LAUNCHER, scratch.directory());
        TacitClient owner = service.connect(StorageRun.USER)) {
      StorageRun run = new StorageRun(report, scratch.directory(), service, owner, plain);
      switch (part) {
        case "flights" -> new FlightsStorage(run, folder.resolve("flights")).measure();
        case "orders" -> new OrdersLookup(run).measure();
        case "suites" -> new PlainLoads(run).measureSuites(folder);
        default -> new PlainLoads(run).measureTpch();
      }
    }
  }
}
