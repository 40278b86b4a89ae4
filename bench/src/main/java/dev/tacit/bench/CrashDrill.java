package dev.tacit.bench;

import static java.util.Objects.requireNonNull;

import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.table.LoadMode;
import dev.tacit.protocol.table.Role;
import dev.tacit.sdk.ChangeListener;
import dev.tacit.sdk.LoadOptions;
import dev.tacit.sdk.TacitClient;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.IntSupplier;
import java.util.stream.Stream;

/**
 * Kills the service with SIGKILL at a random moment of a load, an append, an update, a rotation or
 * a query, and then checks both tables. Every other client gives up at once, and the rest wait for
 * the service and must finish their work exactly once. Three in four kills are those of {@link
 * WriteKills}.
 */
public final class CrashDrill {
  private static final List<String> TABLES = List.of("open", "sealed");
  private static final int IDLE_SECONDS = 120;

  /** A killed scan keeps its table's files until a minute past its deadline. */
  private static final Map<String, String> SHORT_LEASES =
      Map.of("TACIT_IDLE_SECONDS", "" + IDLE_SECONDS, "TACIT_DEADLINE_SECONDS", "60");

  private enum Work {
    LOAD,
    APPEND,
    UPDATE,
    ROTATION,
    QUERY
  }

  private final DrillService service;
  private final Path file;
  private final Random random;
  final WriteKills writes;
  private final Map<String, Ledger> acknowledged = new ConcurrentHashMap<>();
  private final Map<String, Ledger> attempted = new ConcurrentHashMap<>();

  private volatile boolean rotating;

  int interrupted;
  int resumed;
  final List<String> faults = new CopyOnWriteArrayList<>();

  CrashDrill(DrillService service, Path scratch, long seed) {
    this.service = service;
    this.file = scratch.resolve("rows.csv");
    this.random = new Random(seed);
    this.writes = new WriteKills(service, random, faults);
    try (TacitClient client = connect(0)) {
      TABLES.forEach(table -> perform(client, Work.LOAD, table));
    }
  }

  public static void main(String[] args) throws Exception {
    int runs = args.length > 0 ? Integer.parseInt(args[0]) : 200;
    Targets targets = new Targets();
    try (Scratch scratch = new Scratch();
        DrillService service =
            new DrillService(
                scratch.directory(),
                scratch.directory().resolve("data"),
                DrillService.SHORT_LIVED,
                SHORT_LEASES)) {
      CrashDrill drill = new CrashDrill(service, scratch.directory(), 1);
      for (int run = 0; run < runs; run++) {
        System.err.println("Run " + (run + 1) + ": " + drill.kill(run));
      }
      int orphans = drill.orphans(scratch.directory().resolve("data/blobs"));
      drill.faults.forEach(System.out::println);
      System.out.printf(
          "%d kills; %d calls failed at once, and %d went on after the restart%n",
          runs, drill.interrupted, drill.resumed);
      System.out.println("Kills before the call had ended: " + drill.writes.hits);
      targets.atMost("Lost, partial or wrong", drill.faults.size(), 0, "");
      targets.atMost("Orphans after their lease", orphans, 0, "");
    }
    System.exit(targets.exitStatus());
  }

  /** Of every eight, four are of clients, and two of the service in their commits and folds. */
  private String kill(int number) throws IOException, InterruptedException {
    return number % 4 == 0
        ? run(number / 4)
        : writes.run(number % 4 > 1, number / 4 % 2 == 1, number / 8 % 2 * IDLE_SECONDS);
  }

  /**
   * One kill. The first call shows how long the work takes, and the kill falls within about one
   * more.
   */
  String run(int number) throws IOException, InterruptedException {
    Work work = Work.values()[number % Work.values().length];
    boolean patient = number % 2 == 1;
    String table = TABLES.get(work == Work.UPDATE || work == Work.ROTATION ? 1 : number / 10 % 2);
    double moment = random.nextDouble();
    AtomicBoolean killed = new AtomicBoolean();
    try (TacitClient client = connect(patient ? IDLE_SECONDS : 0)) {
      long start = System.nanoTime();
      perform(client, work, table);
      long millis = (long) (moment * (System.nanoTime() - start) / 1e6);
      CompletableFuture<Void> calls =
          CompletableFuture.runAsync(
              () -> {
                do {
                  perform(client, work, table);
                } while (!killed.get());
              });
      Thread.sleep(millis);
      killed.set(true);
      service.killAndStart();
      try {
        calls.join();
        resumed += patient ? 1 : 0;
      } catch (CompletionException e) {
        interrupted++;
        if (patient
            || !(e.getCause() instanceof TacitException known
                && known.code() == ErrorCode.UNAVAILABLE)) {
          faults.add(work + " failed with " + e.getCause());
        }
      }
    }
    try (TacitClient client = connect(0)) {
      TABLES.forEach(each -> check(client, each));
      if (rotating) {
        finishRotation(client);
      }
    }
    return work
        + " of "
        + table
        + (faults.isEmpty() ? "" : ", " + faults.size() + " faults so far");
  }

  private void perform(TacitClient client, Work work, String table) {
    Ledger before = acknowledged.getOrDefault(table, Ledger.EMPTY);
    switch (work) {
      case LOAD, APPEND -> {
        Ledger rows =
            Ledger.write(
                file, table.equals("open") ? 50_000 : work == Work.LOAD ? 15_000 : 1000, random);
        LoadOptions options =
            LoadOptions.DEFAULT.mode(work == Work.LOAD ? LoadMode.REPLACE : LoadMode.APPEND);
        change(
            table,
            work == Work.LOAD ? rows : before.plus(rows),
            () -> {
              if (table.equals("open")) {
                client.loadPublic(table, file, options);
              } else {
                client.loadEncrypted(
                    table,
                    file,
                    work == Work.LOAD
                        ? options
                            .depth(3)
                            .role(Role.FILTER, List.of("k"))
                            .role(Role.SUM, List.of("v"))
                        : options);
              }
            });
      }
      case UPDATE -> {
        int key = random.nextInt(Ledger.KEYS);
        change(
            table,
            before.raised(key),
            () -> client.execute("UPDATE sealed SET v = v + 1 WHERE k = ?", key));
      }
      case ROTATION -> {
        rotating = true;
        client.rotateKeys(ChangeListener.NONE);
        rotating = false;
      }
      case QUERY -> check(client, table);
    }
  }

  private void change(String table, Ledger next, Runnable call) {
    attempted.put(table, next);
    call.run();
    acknowledged.put(table, next);
    attempted.remove(table);
  }

  /** A change that was not acknowledged may have been made, but only whole. */
  private void check(TacitClient client, String table) {
    Ledger found = Ledger.read(client, table);
    Ledger unacknowledged = attempted.remove(table);
    if (!found.equals(acknowledged.get(table)) && !found.equals(unacknowledged)) {
      faults.add(table + " holds " + found + " and not " + acknowledged.get(table));
    }
    acknowledged.put(table, found);
  }

  private void finishRotation(TacitClient client) {
    perform(client, Work.ROTATION, "sealed");
    check(client, "sealed");
  }

  /** Drops the tables, and counts the files that are left once every lease has run out. */
  private int orphans(Path blobs) throws InterruptedException {
    try (TacitClient client = connect(0)) {
      TABLES.forEach(client::drop);
    }
    writes.drop();
    IntSupplier left =
        () ->
            Stream.of("default/tables", ".drafts")
                .mapToInt(folder -> requireNonNull(blobs.resolve(folder).toFile().list()).length)
                .sum();
    for (int second = 0; second < IDLE_SECONDS + 20 && left.getAsInt() > 0; second++) {
      Thread.sleep(1000);
    }
    return left.getAsInt();
  }

  private TacitClient connect(int retrySeconds) {
    return TacitClient.connect(service.variables(DrillService.TOKEN, "owner", retrySeconds));
  }
}
