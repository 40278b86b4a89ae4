package dev.tacit.bench;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.common.base.Splitter;
import com.google.common.util.concurrent.Futures;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.wire.Json;
import dev.tacit.sdk.TacitClient;
import java.io.IOException;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Processes that move miles among a few flights, each transfer a transaction that they repeat after
 * a conflict.
 */
public final class Transfers {
  private static final int PROCESSES = 3;
  private static final int EACH = 8;
  private static final int ACCOUNTS = 3;

  /** The SDK gives up after ten. */
  private static final int MOST_ATTEMPTS = 5;

  private Transfers() {}

  /** One that was committed. */
  record Transfer(long from, long to, int miles, int attempts, double seconds) {}

  static void measure(Flights flights) throws IOException, SQLException {
    flights.addKey();
    StorageRun run = flights.run;
    String ids =
        run
            .plain()
            .query(
                "SELECT id FROM flights WHERE distance BETWEEN 1000 AND 2000 ORDER BY id LIMIT "
                    + ACCOUNTS)
            .stream()
            .map(row -> String.valueOf(row.get(0)))
            .collect(Collectors.joining(","));
    String total = "SELECT SUM(distance) FROM flights WHERE id IN (" + ids + ")";
    long before = flights.number(total);
    Map<String, String> variables = run.service().variables(StorageRun.USER);
    List<FutureTask<List<String>>> processes =
        IntStream.range(0, PROCESSES)
            .mapToObj(
                seed ->
                    new FutureTask<>(
                        () ->
                            Programs.output(
                                Programs.java(DrillService.SHORT_LIVED, Transfers.class, seed, ids),
                                variables)))
            .toList();
    processes.forEach(process -> new Thread(process).start());
    int drifts = 0;
    int looks = 0;
    for (; !processes.stream().allMatch(Future::isDone); looks++) {
      Uninterruptibles.sleepUninterruptibly(Duration.ofSeconds(5));
      drifts += Ledger.number(run.owner().query(total).rows().get(0), 0) == before ? 0 : 1;
    }
    List<Transfer> made =
        processes.stream()
            .flatMap(process -> requireNonNull(Futures.getUnchecked(process)).stream())
            .map(line -> Json.read(line.getBytes(UTF_8), Transfer.class, ErrorCode.BAD_REPLY))
            .toList();
    for (Transfer transfer : made) {
      run.plain().update(move(transfer.from, -transfer.miles));
      run.plain().update(move(transfer.to, transfer.miles));
    }
    run.report()
        .add(
            String.format(
                Locale.ROOT,
                "%d processes made %d transfers among %d flights, in %d attempts. The slowest took"
                    + " %.1f s. Their total was read %d times meanwhile.",
                PROCESSES,
                made.size(),
                ACCOUNTS,
                made.stream().mapToInt(Transfer::attempts).sum(),
                made.stream().mapToDouble(Transfer::seconds).max().orElseThrow(),
                looks));
    Targets targets = run.report().targets();
    targets.atMost("Readings of another total", drifts, 0, "");
    targets.atMost(
        "Most attempts at one transfer",
        made.stream().mapToInt(Transfer::attempts).max().orElseThrow(),
        MOST_ATTEMPTS,
        "");
  }

  private static String move(long id, int miles) {
    return "UPDATE flights SET distance = distance + %d WHERE id = %d".formatted(miles, id);
  }

  /** Takes a seed and the ids, and prints each transfer. */
  public static void main(String[] args) {
    Random random = new Random(Long.parseLong(args[0]));
    List<Long> ids =
        new ArrayList<>(Splitter.on(',').splitToStream(args[1]).map(Long::valueOf).toList());
    try (TacitClient client = TacitClient.connect()) {
      for (int i = 0; i < EACH; i++) {
        Collections.shuffle(ids, random);
        int miles = 1 + random.nextInt(20);
        AtomicInteger attempts = new AtomicInteger();
        long start = System.nanoTime();
        client.transaction(
            session -> {
              attempts.incrementAndGet();
              session.execute(move(ids.get(0), -miles));
              return session.execute(move(ids.get(1), miles));
            });
        System.out.println(
            new String(
                Json.write(
                    new Transfer(
                        ids.get(0),
                        ids.get(1),
                        miles,
                        attempts.get(),
                        (System.nanoTime() - start) / 1e9)),
                UTF_8));
      }
    }
    System.exit(0);
  }
}
