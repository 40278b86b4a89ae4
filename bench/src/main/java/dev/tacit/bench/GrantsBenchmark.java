package dev.tacit.bench;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Verify;
import dev.tacit.protocol.admin.AccessRole;
import dev.tacit.protocol.admin.Grant;
import dev.tacit.protocol.admin.TokenRequest;
import dev.tacit.protocol.table.RowProtection;
import dev.tacit.reference.PlainDatabase;
import dev.tacit.sdk.Privacy;
import dev.tacit.sdk.QueryResult;
import dev.tacit.sdk.Row;
import dev.tacit.sdk.TacitAdmin;
import dev.tacit.sdk.TacitClient;
import dev.tacit.sql.algebra.SqlWriter;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The same queries on the flights with no restriction, with noise, and with a minimum size. */
public final class GrantsBenchmark {
  private static final List<String> PUBLISHED =
      List.of("carrier", "origin", "dest", "year", "month", "day");
  private static final int WARM_UPS = 30;
  private static final int TURNS = 6;
  private static final int RUNS_OF_TURN = 10;
  private static final List<Case> CASES =
      List.of(
          new Case(
              "Count by month", "month", "COUNT(*)", "origin = '%s'", List.of("JFK", "EWR", "LGA")),
          new Case(
              "Delay by carrier",
              "carrier",
              "COUNT(*), AVG(arr_delay)",
              "origin = 'JFK' AND month >= %s",
              List.of("1", "3", "6")),
          new Case(
              "Flights by month, in a range of days",
              "month",
              "COUNT(*)",
              "day BETWEEN %s AND 25",
              List.of("1", "10", "20")),
          new Case(
              "Count by origin and month",
              "origin, month",
              "COUNT(*)",
              "carrier = '%s' AND dest <> 'ATL' AND day <= 20",
              List.of("UA", "DL", "AA")),
          new Case(
              "Miles by destination",
              "dest",
              "SUM(distance)",
              "month IN (%s, 8)",
              List.of("2", "7", "12")));

  /** Each of its constants goes into the condition in turn. */
  private record Case(
      String name, String keys, String aggregates, String where, List<String> constants) {
    String sql(String table, int run, String having) {
      return "SELECT %s, %s FROM %s WHERE %s GROUP BY %1$s %s ORDER BY %1$s"
          .formatted(
              keys,
              aggregates,
              table,
              where.formatted(constants.get(run % constants.size())),
              having);
    }
  }

  /** Milliseconds of both sides' CPU for one run. */
  private record Cpu(String name, double open, double noisy, double exact) {}

  private final ServiceProcess service;
  private final PlainDatabase plain;
  private final Map<String, TacitClient> clients = new LinkedHashMap<>();
  private long intervals;
  private long covered;
  private double worstMonth;

  private GrantsBenchmark(ServiceProcess service, PlainDatabase plain) {
    this.service = service;
    this.plain = plain;
  }

  public static void main(String[] args) {
    if (args.length != 1 || !Files.exists(Path.of(args[0], "flights.parquet"))) {
      System.err.println("Give a folder that has flights.parquet: bench/run grants FOLDER");
      System.exit(2);
    }
    Report report = new Report();
    report.runAndExit(
        () -> {
          try (Scratch scratch = new Scratch();
              PlainDatabase plain = new PlainDatabase();
              ServiceProcess service = new ServiceProcess(Checkout.LAUNCHER, scratch.directory())) {
            new GrantsBenchmark(service, plain).run(Path.of(args[0], "flights.parquet"), report);
          }
        });
  }

  private void run(Path file, Report report) throws IOException, SQLException {
    plain.execute("CREATE TABLE flights AS FROM " + SqlWriter.quote(file.toString()));
    try (TacitClient provider = service.connect("provider")) {
      provider.loadPublic("flights", file);
    }
    // The budget is raised for the many runs, and the epsilon is the default.
    RowProtection noise =
        new RowProtection.Noisy(
            RowProtection.Noisy.DEFAULT.epsilon(), BigDecimal.valueOf(1000), null, null, Map.of());
    grant("open", new Grant.Terms(true, null));
    grant("noisy", new Grant.Terms(false, PUBLISHED, noise, null));
    grant("exact", new Grant.Terms(false, PUBLISHED, RowProtection.Exact.DEFAULT, null));
    List<Cpu> costs = new ArrayList<>();
    for (Case query : CASES) {
      costs.add(measure(query));
    }
    clients.values().forEach(TacitClient::close);
    report.add(
        new Table<>("CPU of both sides for one run, in ms", costs)
            .text("Query", Cpu::name)
            .number("No restriction", 1, Cpu::open)
            .number("Noise", 1, Cpu::noisy)
            .number("Ratio", 2, row -> row.noisy / row.open)
            .number("Minimum of 10", 1, Cpu::exact)
            .number("Ratio", 2, row -> row.exact / row.open));
    Targets targets = report.targets();
    targets.atMost("The worst count by month is off by", 100 * worstMonth, 1, "%");
    targets.atLeast("Counts and sums within their intervals", 100.0 * covered / intervals, 94, "%");
    targets.atMost(
        "Noise against no restriction, at worst",
        costs.stream().mapToDouble(row -> row.noisy / row.open).max().orElseThrow(),
        1.5,
        "x");
    targets.atMost(
        "A minimum against no restriction, at worst",
        costs.stream().mapToDouble(row -> row.exact / row.open).max().orElseThrow(),
        10,
        "x");
  }

  private void grant(String tenant, Grant.Terms terms) throws IOException {
    TacitAdmin admin = TacitAdmin.connect(service.variables("provider"));
    admin.createTenant(tenant);
    admin.grant("flights", tenant, terms);
    Map<String, String> variables = new HashMap<>(service.variables(tenant));
    variables.put(
        "TACIT_TOKEN",
        requireNonNull(
            admin
                .createToken(tenant, new TokenRequest("analyst", AccessRole.ANALYST, null))
                .secret()));
    clients.put(tenant, TacitClient.connect(variables));
  }

  /** The three take turns, and answers are checked outside the timed runs. */
  private Cpu measure(Case query) throws SQLException {
    Map<String, Double> seconds = new HashMap<>();
    for (int turn = -WARM_UPS / RUNS_OF_TURN; turn < TURNS; turn++) {
      for (Map.Entry<String, TacitClient> client : clients.entrySet()) {
        double before = service.cpuSecondsWithClient();
        List<QueryResult> answers =
            IntStream.range(0, RUNS_OF_TURN)
                .mapToObj(run -> client.getValue().query(query.sql("\"default.flights\"", run, "")))
                .toList();
        seconds.merge(
            client.getKey(), turn < 0 ? 0 : service.cpuSecondsWithClient() - before, Double::sum);
        for (int run = 0; run < RUNS_OF_TURN; run++) {
          check(query, run, client.getKey(), answers.get(run));
        }
      }
    }
    ToDoubleFunction<String> millis =
        tenant -> 1000 * requireNonNull(seconds.get(tenant)) / (TURNS * RUNS_OF_TURN);
    return new Cpu(
        query.name,
        millis.applyAsDouble("open"),
        millis.applyAsDouble("noisy"),
        millis.applyAsDouble("exact"));
  }

  private void check(Case query, int run, String tenant, QueryResult answer) throws SQLException {
    List<List<@Nullable Object>> expected =
        plain.query(
            query.sql("flights", run, tenant.equals("exact") ? "HAVING COUNT(*) >= 10" : ""));
    Privacy privacy = answer.stats().privacy();
    if (privacy == null || privacy.spent().isEmpty()) {
      Verify.verify(
          PlainDatabase.matches(expected, answer), "%s differs for %s", query.name, tenant);
      return;
    }
    int keys = query.keys.split(",", -1).length;
    Map<String, Double> truths = new HashMap<>();
    expected.forEach(
        row ->
            truths.put(
                row.subList(0, keys).toString(),
                ((Number) requireNonNull(row.get(keys))).doubleValue()));
    for (int i = 0; i < answer.rows().size(); i++) {
      Row row = answer.rows().get(i);
      double truth = truths.getOrDefault(row.values().subList(0, keys).toString(), 0.0);
      double error = Math.abs(requireNonNull(row.get(keys, Double.class)) - truth);
      intervals++;
      covered +=
          error
                  <= requireNonNull(requireNonNull(privacy.intervals().get(i).get(keys)).margin())
                      .doubleValue()
              ? 1
              : 0;
      if (query.equals(CASES.get(0))) {
        Verify.verify(answer.rows().size() == expected.size(), "a month is missing");
        worstMonth = Math.max(worstMonth, error / truth);
      }
    }
  }
}
