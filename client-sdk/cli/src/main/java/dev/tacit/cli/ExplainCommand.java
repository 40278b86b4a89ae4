package dev.tacit.cli;

import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.sdk.Explanation;
import dev.tacit.sdk.TacitClient;
import java.io.PrintWriter;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code tacit explain}. */
@Command(
    name = "explain",
    description = "Show what the service would get, what it costs, and what each side learns.")
public final class ExplainCommand implements Runnable {
  private final Terminal terminal;

  @Option(
      names = "--max-rows",
      paramLabel = "N",
      description = "The cap on a table's rows, for a query without LIMIT (default: 1000).")
  private @Nullable Integer maxRows;

  @Mixin private PathFlags paths = new PathFlags();

  @Option(
      names = "--plan",
      description =
          "First show the optimized plan, the rules that fired, and the depth they saved.")
  private boolean plan;

  @Option(
      names = "--stream",
      description = "Explain it as `tacit sql --stream` runs it. The rounds are those of one page.")
  private boolean stream;

  @Parameters(paramLabel = "SQL")
  private String sql = "";

  public ExplainCommand(Terminal terminal) {
    this.terminal = terminal;
  }

  @Override
  public void run() {
    if (plan && stream) {
      throw new TacitException(
          ErrorCode.BAD_REQUEST,
          "--plan shows a query without pages. Leave out --plan or --stream.");
    }
    PrintWriter out = terminal.out();
    try (TacitClient client = paths.connect(terminal)) {
      if (maxRows != null) {
        client.setMaxRows(maxRows);
      }
      if (plan) {
        out.println(client.explainPlan(sql));
      }
      Explanation explanation = stream ? client.explainStream(sql) : client.explain(sql);
      for (int i = 0; i < explanation.steps().size(); i++) {
        Explanation.Step step = explanation.steps().get(i);
        out.printf(
            "Step %d of %d%n  Template: %s%n", i + 1, explanation.steps().size(), step.template());
        out.println("  Path: " + step.path());
        if (step.planBytes() > 0) {
          out.println(
              (step.path().equals("cube") ? "  Outline: " : "  Plan: ")
                  + Sizes.bytes(step.planBytes())
                  + ", downloaded once");
        }
        for (int round = 0; round < step.rounds().size(); round++) {
          out.println("  Round " + (round + 1) + ": " + describe(step.rounds().get(round)));
        }
        out.println("  The client learns:");
        step.clientLearns().forEach(fact -> out.println("    - " + fact));
      }
      explanation.notes().forEach(out::println);
      out.println("Keys: " + Sizes.bytes(explanation.keyBytes()) + ", uploaded once");
      if (!explanation.encrypted()) {
        out.println(
            "Ranges and distinct values are those of the rows that pass the template's public"
                + " conditions, or of all rows if the table is aggregates only.");
      }
      out.print(
          explanation.encrypted()
              ? "The service learns the templates, the tables' shapes, these sizes and the timing"
              : "The service learns the templates, these sizes and the timing");
      if (explanation.serviceLearns().isEmpty()) {
        out.println(
            (explanation.encrypted() ? ": no stored value, " : ": ")
                + "no secret, no match and no answer.");
      } else {
        out.println(", and from the pages:");
        explanation.serviceLearns().forEach(fact -> out.println("  - " + fact));
      }
    }
  }

  /** One round, in a line. */
  public static String describe(Explanation.Round round) {
    if (round.moduli() == 0) {
      return String.format(
          Locale.ROOT,
          "%s, %s of whole columns down; about %.2f s of CPU",
          round.strategy(),
          Sizes.bytes(round.replyBytes()),
          round.cpuSeconds());
    }
    return String.format(
        Locale.ROOT,
        "%s, depth %d on %s, %d %s; %s up, %s down; about %.2f s of CPU",
        round.strategy(),
        round.depth(),
        round.parameters(),
        round.moduli(),
        round.moduli() == 1 ? "modulus" : "moduli",
        Sizes.bytes(round.requestBytes()),
        Sizes.bytes(round.replyBytes()),
        round.cpuSeconds());
  }
}
