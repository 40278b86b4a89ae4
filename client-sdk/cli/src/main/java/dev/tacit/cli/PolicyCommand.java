package dev.tacit.cli;

import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.table.Policy;
import dev.tacit.protocol.table.TableInfo;
import dev.tacit.sdk.TacitClient;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.ArgGroup;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code tacit policy}. */
@Command(
    name = "policy",
    description = "Show or change what a public table keeps from its clients.",
    sortOptions = false)
public final class PolicyCommand implements Runnable {
  private final Terminal terminal;

  @ArgGroup private Answers answers = new Answers();

  @Option(
      names = "--unpublished",
      split = ",",
      paramLabel = "A",
      description =
          "Never send these columns' values to a client: no dictionary, range, group key, MIN, MAX"
              + " or row value. They can still be joined, summed, counted, and compared by equality"
              + " or a range of numbers.")
  private List<String> unpublished = new ArrayList<>();

  @Option(
      names = "--publish",
      split = ",",
      paramLabel = "A",
      description = "Let clients have these columns' values again.")
  private List<String> published = new ArrayList<>();

  @Parameters(paramLabel = "TABLE")
  private String table = "";

  private static final class Answers {
    @Option(
        names = "--aggregates-only",
        description = "Refuse queries that return the table's rows.")
    boolean aggregatesOnly;

    @Option(names = "--rows", description = "Allow queries that return the table's rows.")
    boolean rows;
  }

  public PolicyCommand(Terminal terminal) {
    this.terminal = terminal;
  }

  @Override
  public void run() {
    boolean changes =
        answers.aggregatesOnly || answers.rows || !unpublished.isEmpty() || !published.isEmpty();
    try (TacitClient client = terminal.connect()) {
      print(
          changes ? client.changePolicy(table, this::changed) : client.policy(table),
          terminal.out());
    }
  }

  static void print(Policy policy, PrintWriter out) {
    out.println(
        "Queries: " + (policy.aggregatesOnly() ? "aggregates only" : "rows and aggregates"));
    out.println(
        "Unpublished columns: "
            + (policy.unpublished().isEmpty() ? "none" : String.join(", ", policy.unpublished())));
  }

  private Policy changed(TableInfo current) {
    Policy added = new Policy(answers.aggregatesOnly, unpublished);
    Policy.checkNames(published, current.columns());
    if (!published.stream().allMatch(added::publishes)) {
      throw new TacitException(
          ErrorCode.BAD_REQUEST,
          "--publish and --unpublished name the same column. Give it to only one.");
    }
    Policy kept =
        new Policy(
            current.policy().aggregatesOnly() && !answers.rows,
            current.policy().unpublished().stream()
                .filter(name -> published.stream().noneMatch(name::equalsIgnoreCase))
                .toList());
    return kept.and(added);
  }
}
