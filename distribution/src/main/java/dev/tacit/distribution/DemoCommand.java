package dev.tacit.distribution;

import static java.util.Objects.requireNonNull;

import dev.tacit.cli.ChangeReport;
import dev.tacit.cli.ExplainCommand;
import dev.tacit.cli.Format;
import dev.tacit.cli.Sizes;
import dev.tacit.cli.Terminal;
import dev.tacit.protocol.table.LoadMode;
import dev.tacit.reference.Tpch;
import dev.tacit.sdk.Explanation;
import dev.tacit.sdk.LoadOptions;
import dev.tacit.sdk.LoadResult;
import dev.tacit.sdk.QueryResult;
import dev.tacit.sdk.TacitClient;
import dev.tacit.service.TacitService;
import dev.tacit.service.config.ServiceSettings;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.time.LocalDate;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.function.Supplier;
import org.springframework.util.FileSystemUtils;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** {@code tacit demo}. */
@Command(
    name = "demo",
    description =
        "Start a service, run private TPC-H queries on public and encrypted tables, and stop.")
final class DemoCommand implements Callable<Integer> {
  private final Terminal terminal;

  @Option(
      names = "--scale",
      paramLabel = "FACTOR",
      description = "TPC-H's scale factor (default: 0.1, which is 600,572 rows).")
  private double scale = 0.1;

  DemoCommand(Terminal terminal) {
    this.terminal = terminal;
  }

  @Override
  public Integer call() throws IOException {
    if (!(scale >= 0.001 && scale <= 100)) {
      terminal.err().println("--scale is from 0.001 to 100.");
      return 2;
    }
    Path scratch = Files.createTempDirectory("tacit-demo");
    ServiceSettings settings = ServiceSettings.local(scratch.resolve("service"));
    terminal.err().println("Starting a service in " + scratch);
    try (TacitService service = TacitService.start(settings);
        TacitClient client =
            TacitClient.connect(
                    service.uri(),
                    Files.readString(settings.tokenFile()),
                    scratch.resolve("client"))
                // The server does all the work that is shown.
                .withMaxRead(0)) {
      for (String table : Tpch.TABLES) {
        terminal.err().println("Generating and loading " + table);
        terminal
            .err()
            .printf(
                Locale.ROOT,
                "  %,d rows%n",
                client.loadPublic(table, Tpch.generate(table, scale, scratch)).rows());
      }
      Random random = new SecureRandom();
      Map<String, String> others = Tpch.queries(random);
      Tpch.queries(random)
          .forEach(
              (name, sql) ->
                  show(
                      client,
                      "TPC-H " + name + " on public tables",
                      "analyst",
                      sql,
                      requireNonNull(others.get(name))));
      showEncrypted(client, scratch, random);
      showLookup(client, scratch, random);
      showPrepared(client, random);
    } finally {
      FileSystemUtils.deleteRecursively(scratch);
    }
    return 0;
  }

  /** A twentieth of the rows, which keeps the demo short. */
  private double encryptedScale() {
    return Math.max(0.001, scale / 20);
  }

  private void showEncrypted(TacitClient client, Path scratch, Random random) throws IOException {
    PrintWriter out = terminal.out();
    out.printf("%n=== An encrypted table%n%n");
    out.flush();
    Path file = Tpch.generate("lineitem", encryptedScale(), scratch);
    LoadResult loaded =
        client.loadEncrypted(
            "lineitem",
            file,
            Tpch.ENCRYPTED_LINEITEM.mode(LoadMode.REPLACE).listener(ChangeReport.ofLoad(terminal)));
    out.printf(
        Locale.ROOT,
        "The owner encrypts %,d rows of lineitem. The service gets no value, range or dictionary"
            + " entry.%n",
        loaded.rows());
    Map<String, String> queries = Tpch.queries(random);
    Map<String, String> others = Tpch.queries(random);
    List.of("Q1", "Q6")
        .forEach(
            name ->
                show(
                    client,
                    "TPC-H " + name + " on the encrypted table",
                    "owner",
                    requireNonNull(queries.get(name)),
                    requireNonNull(others.get(name))));
  }

  private void showLookup(TacitClient client, Path scratch, Random random) throws IOException {
    long rows =
        client
            .loadEncrypted(
                "orders",
                Tpch.generate("orders", encryptedScale(), scratch),
                LoadOptions.DEFAULT.noPlanes().mode(LoadMode.REPLACE))
            .rows();
    terminal
        .out()
        .printf(
            Locale.ROOT,
            "%nThe owner encrypts %,d orders as sealed columns alone. The service will not learn"
                + " which one is fetched.%n",
            rows);
    // TPC-H uses the first 8 of every 32 keys.
    Supplier<String> byKey =
        () ->
            "SELECT o_orderkey, o_orderdate, o_totalprice, o_orderpriority\nFROM orders\nWHERE"
                + " o_orderkey = "
                + (32 * random.nextLong(rows / 8) + 1);
    show(client, "A lookup by key in an encrypted table", "owner", byKey.get(), byKey.get());
  }

  private void showPrepared(TacitClient client, Random random) {
    PrintWriter out = terminal.out();
    out.printf(
        "%nThe owner prepares a query on those orders once. Its time then follows its columns'"
            + " domains, and not the rows.%n");
    out.flush();
    Supplier<String> since =
        () ->
            "SELECT o_orderpriority, COUNT(*), SUM(o_totalprice)\n"
                + "FROM orders\n"
                + "WHERE o_orderdate >= DATE '"
                + LocalDate.of(1993, 1, 1).plusDays(random.nextInt(1500))
                + "'\nGROUP BY o_orderpriority ORDER BY o_orderpriority";
    client.cubes().prepare(ChangeReport.ofLoad(terminal), List.of(since.get()));
    show(client, "A prepared query on an encrypted table", "owner", since.get(), since.get());
  }

  private void show(
      TacitClient client, String title, String asker, String sql, String withOtherConstants) {
    PrintWriter out = terminal.out();
    out.printf("%n=== %s%n%nThe %s asks:%n%s%n", title, asker, sql.indent(2));
    out.flush();
    QueryResult result = client.query(sql);
    out.println("The service sees this template, and ciphertexts at 128-bit security:");
    for (Explanation.Step step : client.explain(sql).steps()) {
      out.println("  " + step.template());
      step.rounds().forEach(round -> out.println("  [" + ExplainCommand.describe(round) + "]"));
    }
    out.printf("%nThe %s decrypts:%n", asker);
    Format.TABLE.print(result, out);
    out.printf("%nFirst run, with its set-up:  %s%n", Sizes.summary(result));
    out.printf(
        "Again, with other constants: %s%n", Sizes.summary(client.query(withOtherConstants)));
    out.flush();
  }
}
