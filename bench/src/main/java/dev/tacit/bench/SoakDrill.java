package dev.tacit.bench;

import static java.util.Objects.requireNonNull;

import dev.tacit.protocol.admin.AccessRole;
import dev.tacit.protocol.admin.Grant;
import dev.tacit.protocol.admin.TokenRequest;
import dev.tacit.protocol.table.LoadMode;
import dev.tacit.protocol.table.Role;
import dev.tacit.sdk.LoadOptions;
import dev.tacit.sdk.Row;
import dev.tacit.sdk.RunningQuery;
import dev.tacit.sdk.TacitAdmin;
import dev.tacit.sdk.TacitClient;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.IntPredicate;
import java.util.stream.Collectors;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;

/**
 * Has many clients of several tenants work at once, and checks every answer. Each tenant has one
 * writer, who changes a public and an encrypted table; its analysts, each with keys of their own,
 * query their tenant's tables and one that the next tenant grants.
 */
public final class SoakDrill {
  /** The heap is fixed and touched, so that a change in resident memory is native memory's. */
  private static final List<String> JAVA = List.of("-Xms2g", "-Xmx2g", "-XX:+AlwaysPreTouch");

  private static final int ROWS = 20_000;

  private final DrillService service;
  private final Path scratch;
  private final List<Tenant> tenants = new ArrayList<>();
  final AtomicLong answers = new AtomicLong();
  final List<String> faults = new CopyOnWriteArrayList<>();

  /**
   * {@code values} never changes. {@code history} has each state of {@code live} from before it is
   * sent.
   */
  private record Tenant(
      String name,
      List<Integer> values,
      List<Ledger> history,
      AtomicInteger acknowledged,
      AtomicLong answers) {}

  SoakDrill(DrillService service, Path scratch, int count) throws IOException {
    this.service = service;
    this.scratch = scratch;
    for (int i = 0; i < count; i++) {
      tenants.add(
          new Tenant(
              "t" + i,
              new Random(i).ints(ROWS, 0, 2000).boxed().toList(),
              new CopyOnWriteArrayList<>(),
              new AtomicInteger(),
              new AtomicLong()));
      operator().createTenant("t" + i);
    }
    for (int i = 0; i < count; i++) {
      furnish(tenants.get(i), tenants.get((i + count - 1) % count));
    }
  }

  public static void main(String[] args) throws Exception {
    int seconds = args.length > 0 ? Integer.parseInt(args[0]) : 600;
    Targets targets = new Targets();
    try (Scratch scratch = new Scratch();
        DrillService service =
            new DrillService(
                scratch.directory(), scratch.directory().resolve("data"), JAVA, Map.of())) {
      SoakDrill drill = new SoakDrill(service, scratch.directory(), 4);
      Instant end = Instant.now().plusSeconds(seconds);
      CompletableFuture<Void> clients = drill.start(8, rounds -> Instant.now().isBefore(end));
      List<Double> resident = new ArrayList<>();
      List<Double> heap = new ArrayList<>();
      for (; Instant.now().isBefore(end); Thread.sleep(2000)) {
        resident.add(service.metric("process_resident_memory_bytes") / 1e9);
        heap.add(service.metric("jvm_memory_used_bytes.*area=\"heap\"") / 1e9);
      }
      clients.join();
      if (!drill.faults.isEmpty()) {
        service.log.stream().limit(200).forEach(System.out::println);
      }
      drill.faults.stream().limit(20).forEach(System.out::println);
      System.out.printf(
          Locale.ROOT,
          "%,d answers in %d s; by tenant %s; %.0f requests refused as busy%n",
          drill.answers.get(),
          seconds,
          drill.tenants.stream().map(Tenant::answers).toList(),
          service.metric("http_server_requests_seconds_count.*status=\"429"));
      System.out.println(
          "Resident GB, median of each fifth: "
              + IntStream.range(0, 5)
                  .mapToObj(
                      i -> String.format(Locale.ROOT, "%.2f", Series.medianOf(fifth(resident, i))))
                  .toList());
      System.out.println(
          "Heap GB in use, least of each fifth: "
              + IntStream.range(0, 5)
                  .mapToObj(
                      i -> String.format(Locale.ROOT, "%.2f", fifth(heap, i).min().orElseThrow()))
                  .toList());
      targets.atMost("Wrong answers and failed calls", drill.faults.size(), 0, "");
      targets.atMost("5xx answers", service.serverErrors(), 0, "");
      targets.atMost(
          "Resident, last fifth over second",
          Series.medianOf(fifth(resident, 4)) / Series.medianOf(fifth(resident, 1)),
          1.1,
          "x");
      targets.atMost("Cancelling a running scan", drill.secondsToCancel(), 2, "s");
    }
    System.exit(targets.exitStatus());
  }

  private static DoubleStream fifth(List<Double> samples, int index) {
    return samples.subList(index * samples.size() / 5, (index + 1) * samples.size() / 5).stream()
        .mapToDouble(Double::doubleValue);
  }

  private void furnish(Tenant tenant, Tenant guest) throws IOException {
    Map<String, String> admin = variables(tenant, "writer", AccessRole.ADMIN);
    try (TacitClient client = TacitClient.connect(admin)) {
      Path file = scratch.resolve(tenant.name + ".csv");
      client.loadPublic(
          "fixed",
          Files.writeString(
              file,
              tenant.values.stream()
                  .map(String::valueOf)
                  .collect(Collectors.joining("\n", "v\n", "\n"))));
      tenant.history.add(Ledger.write(file, 1000, new Random(tenant.values.get(0))));
      client.loadPublic("live", file);
      client.loadEncrypted(
          "sealed",
          file,
          LoadOptions.DEFAULT
              .depth(3)
              .role(Role.FILTER, List.of("k"))
              .role(Role.SUM, List.of("v")));
    }
    if (!guest.equals(tenant)) {
      TacitAdmin.connect(admin).grant("fixed", guest.name, new Grant.Terms(true, List.of("v")));
    }
  }

  /** Starts the clients, each of which goes on while the test accepts its number of rounds. */
  CompletableFuture<Void> start(int clientsOfEach, IntPredicate goOn) {
    List<CompletableFuture<Void>> clients = new ArrayList<>();
    for (Tenant tenant : tenants) {
      for (int i = 0; i < clientsOfEach; i++) {
        boolean writer = i == 0;
        Map<String, String> variables =
            variables(
                tenant,
                writer ? "writer" : "analyst" + i,
                writer ? AccessRole.WRITER : AccessRole.ANALYST);
        Random random = new Random(clients.size());
        clients.add(
            CompletableFuture.runAsync(
                () -> {
                  try (TacitClient client = TacitClient.connect(variables)) {
                    if (writer) {
                      write(client, tenant, random, goOn);
                    } else {
                      analyse(client, tenant, random, goOn);
                    }
                  } catch (RuntimeException e) {
                    faults.add(tenant.name + " failed with " + e);
                  }
                },
                work -> new Thread(work).start()));
      }
    }
    return CompletableFuture.allOf(clients.toArray(CompletableFuture[]::new));
  }

  private void write(TacitClient client, Tenant tenant, Random random, IntPredicate goOn) {
    Path file = scratch.resolve(tenant.name + ".csv");
    Ledger sealed = tenant.history.get(0);
    for (int round = 0; goOn.test(round); round++) {
      Ledger rows = Ledger.write(file, 1000, random);
      tenant.history.add(rows);
      client.loadPublic("live", file, LoadOptions.DEFAULT.mode(LoadMode.REPLACE));
      tenant.acknowledged.incrementAndGet();
      int key = random.nextInt(Ledger.KEYS);
      client.execute("UPDATE sealed SET v = v + 1 WHERE k = ?", key);
      sealed = sealed.raised(key);
      for (int i = 0; i < 3; i++) {
        check(tenant, "sealed", Ledger.read(client, "sealed").equals(sealed));
      }
    }
  }

  private void analyse(TacitClient client, Tenant tenant, Random random, IntPredicate goOn) {
    Tenant next = tenants.get((tenants.indexOf(tenant) + 1) % tenants.size());
    for (int round = 0; goOn.test(round); round++) {
      int low = random.nextInt(2000);
      int high = low + random.nextInt(500);
      for (Tenant owner : List.of(tenant, next)) {
        String table = owner.equals(tenant) ? "fixed" : owner.name + ".fixed";
        Row row =
            client
                .query("SELECT SUM(v) FROM " + table + " WHERE v BETWEEN ? AND ?", low, high)
                .rows()
                .get(0);
        check(
            tenant,
            table,
            Ledger.number(row, 0)
                == owner.values.stream()
                    .filter(v -> v >= low && v <= high)
                    .mapToLong(v -> v)
                    .sum());
      }
      int oldest = tenant.acknowledged.get();
      Ledger found = Ledger.read(client, "live");
      check(tenant, "live", tenant.history.lastIndexOf(found) >= oldest);
    }
  }

  private void check(Tenant tenant, String table, boolean right) {
    answers.incrementAndGet();
    tenant.answers.incrementAndGet();
    if (!right) {
      faults.add(tenant.name + " got a wrong answer from " + table);
    }
  }

  /** From the client's cancel until the engine has stopped. */
  private double secondsToCancel() throws IOException, InterruptedException {
    try (TacitClient client =
        TacitClient.connect(service.variables(DrillService.TOKEN, "operator", 30))) {
      client.loadEncrypted(
          "wide",
          Files.writeString(
              scratch.resolve("wide.csv"),
              IntStream.range(0, 2048)
                  .mapToObj(Integer::toString)
                  .collect(Collectors.joining("\n", "x\n", "\n"))),
          LoadOptions.DEFAULT.role(Role.FILTER, List.of("x")).role(Role.SUM, List.of("x")));
      RunningQuery query = client.queryAsync("SELECT x, SUM(x) FROM wide WHERE x > 1 GROUP BY x");
      while (service.metric("tacit_jobs_running") == 0 && !query.isDone()) {
        Thread.sleep(50);
      }
      Thread.sleep(2100);
      long start = System.nanoTime();
      if (!query.cancel(true)) {
        throw new IllegalStateException("The scan ended before it could be cancelled");
      }
      while (service.metric("tacit_jobs_running") > 0) {
        Thread.sleep(20);
      }
      return (System.nanoTime() - start) / 1e9;
    }
  }

  private Map<String, String> variables(Tenant tenant, String user, AccessRole role) {
    return service.variables(
        requireNonNull(
            operator().createToken(tenant.name, new TokenRequest(user, role, null)).secret()),
        tenant.name + "-" + user,
        30);
  }

  private TacitAdmin operator() {
    return TacitAdmin.connect(service.variables(DrillService.TOKEN, "operator", 30));
  }
}
