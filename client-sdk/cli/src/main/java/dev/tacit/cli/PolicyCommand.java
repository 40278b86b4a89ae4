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
import picocli.CommandLine.Mixin;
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

  @Mixin private ProtectionFlags protection = new ProtectionFlags();

  @Parameters(paramLabel = "TABLE")
  private String table = "";

  private static final class Answers {
    @Option(
        names = "--aggregates-only",
        description = "Allow only aggregates, with noise unless --exact is given.")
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
        answers.aggregatesOnly
            || answers.rows
            || protection.given()
            || !unpublished.isEmpty()
            || !published.isEmpty();
    try (TacitClient client = terminal.connect()) {
      Policy policy = changes ? client.changePolicy(table, this::changed) : client.policy(table);
      print(policy, terminal.out());
      if (changes) {
        ProtectionFlags.warn(policy, ProtectionFlags.columns(client, table), terminal);
      }
    }
  }

  static void print(Policy policy, PrintWriter out) {
    out.println("Queries: " + ProtectionFlags.describe(policy.protection()));
    out.println(
        "Unpublished columns: "
            + (policy.unpublished().isEmpty() ? "none" : String.join(", ", policy.unpublished())));
  }

  private Policy changed(TableInfo current) {
    Policy added = new Policy(false, unpublished);
    Policy.checkNames(published, current.columns());
    if (!published.stream().allMatch(added::publishes)) {
      throw new TacitException(
          ErrorCode.BAD_REQUEST,
          "--publish and --unpublished name the same column. Give it to only one.");
    }
    Policy kept =
        new Policy(
            false,
            current.policy().unpublished().stream()
                .filter(name -> published.stream().noneMatch(name::equalsIgnoreCase))
                .toList(),
            protection.protection(
                answers.aggregatesOnly, answers.rows ? null : current.policy().protection()));
    boolean hidesAll =
        answers.aggregatesOnly
            && !current.policy().aggregatesOnly()
            && current.policy().unpublished().isEmpty()
            && unpublished.isEmpty();
    return kept.and(
        hidesAll ? new Policy(false, ProtectionFlags.allBut(published, current.columns())) : added);
  }
}
