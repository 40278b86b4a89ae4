package dev.tacit.bench;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.tacit.protocol.wire.Json;
import dev.tacit.reference.PlainDatabase;
import dev.tacit.reference.Tpch;
import dev.tacit.reference.TpchQueries;
import dev.tacit.sdk.TacitClient;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;

/**
 * Q1, Q4 and Q6 in turn, on public tables of one size. Each size has a JVM of its own, so that its
 * first runs are cold throughout: new processes, no cube or plan, and keys yet to be made.
 *
 * @param lateOrders those with a late line item, which are the rows that Q4's secrets filter
 */
public record PublicSession(
    long lineItems, long lateOrders, Map<String, Series> queries, long peakBytes) {
  static final List<String> QUERIES = List.of("Q1", "Q4", "Q6");

  private static final long SEED = 20_240_229;

  /** Far more than it takes to see each of a query's few dozen texts. */
  private static final int DRAWS = 5000;

  static PublicSession measure(double scale, Pace pace) throws IOException {
    List<String> java = new ArrayList<>();
    java.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    java.addAll(ManagementFactory.getRuntimeMXBean().getInputArguments());
    java.addAll(List.of("-cp", System.getProperty("java.class.path")));
    java.add(PublicSession.class.getName());
    return Programs.records(PublicSession.class, java, scale, pace.warmUps(), pace.repeats())
        .get(0);
  }

  /** Takes a scale factor, warm-ups and repeats, and prints the session as JSON. */
  public static void main(String[] args) throws IOException, SQLException {
    Pace pace = new Pace(Integer.parseInt(args[1]), Integer.parseInt(args[2]));
    try (Scratch scratch = new Scratch();
        PlainDatabase plain = new PlainDatabase()) {
      PublicSession session = run(scratch.directory(), Double.parseDouble(args[0]), pace, plain);
      System.out.println(new String(Json.write(session), UTF_8));
    }
  }

  private static PublicSession run(Path scratch, double scale, Pace pace, PlainDatabase plain)
      throws IOException, SQLException {
    long loadPeak = PublicTables.load(Checkout.LAUNCHER, scratch, Tpch.TABLES, scale, plain);
    List<List<String>> texts = QUERIES.stream().map(query -> texts(query, pace.runs())).toList();
    try (ServiceProcess service = new ServiceProcess(Checkout.LAUNCHER, scratch);
        TacitClient analyst = service.connect("analyst")) {
      Trials trials = new Trials(service, analyst, plain);
      Map<String, List<Series.Run>> runs = new HashMap<>();
      for (int turn = 0; turn < pace.runs(); turn++) {
        for (int i = 0; i < QUERIES.size(); i++) {
          runs.computeIfAbsent(QUERIES.get(i), query -> new ArrayList<>())
              .add(trials.run(texts.get(i).get(turn)));
        }
      }
      Map<String, Series> queries = new HashMap<>();
      runs.forEach((query, all) -> queries.put(query, trials.seriesOf(all, pace.warmUps())));
      return new PublicSession(
          count(plain, "COUNT(*) FROM lineitem"),
          count(
              plain, "COUNT(DISTINCT l_orderkey) FROM lineitem WHERE l_commitdate < l_receiptdate"),
          queries,
          Math.max(loadPeak, service.peakBytes()));
    }
  }

  /** That many texts of a query, no two with the same constants. */
  static List<String> texts(String query, int count) {
    Random random = new Random(SEED);
    List<String> texts =
        Stream.generate(() -> TpchQueries.one(query, random, 1))
            .limit(DRAWS)
            .distinct()
            .limit(count)
            .toList();
    if (texts.size() < count) {
      throw new IllegalArgumentException(query + " has only " + texts.size() + " texts");
    }
    return texts;
  }

  private static long count(PlainDatabase plain, String what) throws SQLException {
    return (Long) requireNonNull(plain.query("SELECT " + what).get(0).get(0));
  }

  Series of(String query) {
    return requireNonNull(queries.get(query));
  }

  Measured row(String query) {
    return new Measured(
        String.format(Locale.ROOT, "%s on %,d", query, lineItems), of(query), peakBytes);
  }
}
