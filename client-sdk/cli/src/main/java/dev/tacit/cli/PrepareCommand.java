package dev.tacit.cli;

import static java.util.Objects.requireNonNull;

import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.sdk.Explanation;
import dev.tacit.sdk.PreparedCube;
import dev.tacit.sdk.PreparedQuery;
import dev.tacit.sdk.TacitClient;
import java.io.IOException;
import java.io.Reader;
import java.io.StringReader;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code tacit prepare}. */
@Command(
    name = "prepare",
    description =
        "Build a query's cubes and upload its keys, so that it is quick with any constants; with no"
            + " SQL, do so for the ;-ended queries that are piped in.")
public final class PrepareCommand implements Callable<Integer> {
  private final Terminal terminal;

  @Option(
      names = "--max-rows",
      paramLabel = "N",
      description = "The cap on a table's rows that the query will run with (default: 1000).")
  private @Nullable Integer maxRows;

  @Mixin private PathFlags paths = new PathFlags();

  @Option(names = "--list", description = "List the cubes of encrypted tables.")
  private boolean list;

  @Option(names = "--drop", paramLabel = "ID", description = "Drop one of those.")
  private @Nullable String drop;

  @Parameters(
      arity = "0..1",
      paramLabel = "SQL",
      description = "With any constants; later ones may differ.")
  private @Nullable String sql;

  public PrepareCommand(Terminal terminal) {
    this.terminal = terminal;
  }

  @Override
  public Integer call() throws IOException {
    if (Stream.of(list, drop != null, sql != null).filter(given -> given).count() > 1) {
      throw new TacitException(ErrorCode.BAD_REQUEST, "Give only one of SQL, --list and --drop.");
    }
    List<String> queries = list || drop != null ? List.of() : queries();
    try (TacitClient client = paths.connect(terminal)) {
      if (list) {
        list(client.cubes().list());
      } else if (drop != null) {
        client.cubes().drop(drop);
        terminal.out().println("Dropped cube " + drop);
      } else {
        return prepare(client, queries) ? 0 : 1;
      }
      return 0;
    }
  }

  private List<String> queries() throws IOException {
    List<String> queries = new ArrayList<>();
    if (sql != null || !terminal.interactive()) {
      Reader in = sql == null ? terminal.in() : new StringReader(sql);
      for (Optional<String> next = Statements.next(in);
          next.isPresent();
          next = Statements.next(in)) {
        queries.add(next.get());
      }
    }
    if (queries.isEmpty()) {
      throw new TacitException(
          ErrorCode.BAD_REQUEST, "There is no query to prepare. Give its SQL, or pipe queries in.");
    }
    return queries;
  }

  /** Returns whether every query can run. */
  private boolean prepare(TacitClient client, List<String> queries) {
    long started = System.nanoTime();
    if (maxRows != null) {
      client.setMaxRows(maxRows);
    }
    // A signal ends the process, and closing the client ends its upload on the service.
    Thread cancel = new Thread(client::close);
    Runtime.getRuntime().addShutdownHook(cancel);
    List<PreparedQuery> prepared;
    try {
      prepared = client.cubes().prepare(ChangeReport.ofStatement(terminal), queries);
    } catch (CancellationException e) {
      return false;
    }
    Runtime.getRuntime().removeShutdownHook(cancel);
    double seconds = (System.nanoTime() - started) / 1e9;
    for (int i = 0; i < prepared.size(); i++) {
      boolean alone = prepared.size() == 1;
      report(
          prepared.get(i),
          alone ? "" : "Query " + (i + 1) + ": ",
          alone ? seconds : prepared.get(i).seconds());
    }
    return prepared.stream().allMatch(query -> query.failure() == null);
  }

  private void report(PreparedQuery query, String prefix, double seconds) {
    query.refusals().forEach(refusal -> terminal.err().println("note: " + prefix + refusal));
    Explanation plan = query.explanation();
    if (plan == null) {
      terminal.report(requireNonNull(query.failure()).after(prefix));
      return;
    }
    String paths =
        plan.steps().stream()
            .map(Explanation.Step::path)
            .distinct()
            .collect(Collectors.joining(", "));
    terminal
        .out()
        .printf(
            Locale.ROOT,
            "%sPrepared %s in %.2f s; the service has its %s of keys%s%s%n",
            prefix,
            Sizes.count(plan.steps().size(), "step"),
            seconds,
            Sizes.bytes(plan.keyBytes()),
            plan.encrypted() ? "; path: " + paths : "",
            query.cubes().isEmpty() ? "" : " (" + String.join(", ", query.cubes()) + ")");
  }

  private void list(List<PreparedCube> cubes) {
    if (cubes.isEmpty()) {
      terminal
          .err()
          .println(
              "There is no cube. `tacit prepare SQL` builds those of a query on encrypted tables.");
    }
    for (PreparedCube cube : cubes) {
      terminal
          .out()
          .printf(
              "%s  %s, %s%s%n  %s%n",
              cube.id(),
              cube.layout(),
              Sizes.bytes(cube.bytes()),
              cube.behind() == null ? "" : "; behind, since " + cube.behind(),
              cube.template());
    }
  }
}
