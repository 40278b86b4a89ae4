package dev.tacit.sdk.cube;

import static java.util.Objects.requireNonNull;

import dev.tacit.protocol.plan.Domain;
import dev.tacit.protocol.plan.Formula;
import dev.tacit.protocol.plan.Gate;
import dev.tacit.protocol.plan.Measure;
import dev.tacit.protocol.plan.Plan;
import dev.tacit.protocol.plan.Retrieval;
import dev.tacit.protocol.plan.Round;
import dev.tacit.protocol.table.RowProtection;
import dev.tacit.protocol.table.TableInfo;
import dev.tacit.sql.algebra.Block;
import dev.tacit.sql.algebra.Expr;
import dev.tacit.sql.split.ComputedSecret;
import dev.tacit.sql.split.Query;
import dev.tacit.sql.split.Step;
import dev.tacit.sql.split.Verdict;
import java.math.BigDecimal;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** Says what a step on public tables discloses to the client. */
final class Disclosures {
  private final Query query;
  private final Step step;
  private final Plan plan;
  private final Set<String> learned = new LinkedHashSet<>();

  Disclosures(Query query, Step step, Plan plan) {
    this.query = query;
    this.step = step;
    this.plan = plan;
  }

  List<String> disclosures(int maxRows) {
    Retrieval retrieval = plan.retrieval();
    if (plan.safeguard() != null) {
      restricted();
    } else if (retrieval == null) {
      groups();
    } else {
      rows(retrieval, step.rowCap(maxRows).orElseThrow());
    }
    if (step.provisional()) {
      learned.add(
          "all that before the query's remaining conditions and joins, which the client applies");
    }
    finishedBy(Block.Windowed.class, "window functions and DISTINCT ON");
    finishedBy(Block.Series.class, "series and the repeats of INTERSECT ALL or EXCEPT ALL");
    finishedBy(Block.Recursive.class, "recursion");
    for (Round round : plan.rounds()) {
      round.tabulations().stream()
          .flatMap(tabulation -> tabulation.formula().leaves())
          .flatMap(Formula.Leaf::atoms)
          .filter(atom -> !atom.chosen())
          .filter(
              atom ->
                  plan.safeguard() == null
                      || step.parameters()
                          .get(atom.parameter() - 1)
                          .match()
                          .operand()
                          .walk()
                          .allMatch(this::isPublished))
          .forEach(
              atom ->
                  compared(
                      round.dimensions().get(atom.dimension()),
                      step.parameters().get(atom.parameter() - 1)));
      if (!round.layout().widths().isEmpty()) {
        learned.add("roughly how many combinations of the compared values each group has");
      }
      if (round.measures().stream().anyMatch(measure -> measure.role() == Measure.Role.FAULTS)) {
        learned.add("how many matching rows divide by zero or overflow a cast");
      }
    }
    for (int i = 0; i < step.parameters().size(); i++) {
      String parameter = "$" + (i + 1);
      query
          .feed(step.parameters().get(i).match().secret())
          .map(ComputedSecret::steps)
          .filter(read -> !read.isEmpty())
          .ifPresent(
              read ->
                  learned.add(
                      read.stream()
                          .map(number -> "step " + (number + 1))
                          .collect(
                              Collectors.joining(
                                  " and ",
                                  "nothing more from "
                                      + parameter
                                      + ", which it makes from the result of ",
                                  ""))));
    }
    return List.copyOf(learned);
  }

  /**
   * The client learns all the rows that go into such a source, and not only those that come out.
   */
  private void finishedBy(Class<? extends Block.Leaf> source, String work) {
    if (query
        .finish()
        .leaves()
        .filter(source::isInstance)
        .flatMap(leaf -> leaf.alone().leaves())
        .anyMatch(
            leaf ->
                leaf instanceof Block.Fetched rows
                    && query.steps().get(rows.step()).equals(step))) {
      learned.add("all that before the query's " + work + ", which the client computes");
    }
  }

  private void restricted() {
    TableInfo table = step.restricted().orElseThrow();
    learned.add(
        step.parts().stream().map(Step.Part::sql).collect(Collectors.joining(", "))
            + " over the matching rows"
            + (step.keys().isEmpty() ? "" : " of each (" + keys() + ")")
            + table
                .policy()
                .noise()
                .map(
                    noise ->
                        (step.ranked() ? ", as counts of ranges of values" : "")
                            + ", with noise; each run spends epsilon "
                            + noise.epsilon().toPlainString())
                .orElseGet(
                    () ->
                        ", with their counts, where those are at least "
                            + ((RowProtection.Exact) requireNonNull(table.policy().protection()))
                                .minGroup()));
    for (int i = 0; i < step.keys().size(); i++) {
      learned.add(describe(plan.keys().get(i), step.keys().get(i).sql()));
    }
  }

  private void groups() {
    String keys = keys();
    String where =
        keys.isEmpty()
            ? "the matching rows"
            : "the matching rows of each (" + keys + "), before HAVING, PREDICT and LIMIT";
    String parts = step.parts().stream().map(Step.Part::sql).collect(Collectors.joining(", "));
    Plan.Descent descent = plan.descent();
    Verdict verdict = step.verdict();
    if (verdict != null && plan.gate() != null) {
      verdict(verdict, plan.gate());
    } else if (descent == null) {
      learned.add(
          parts
              + " over "
              + where
              + (step.unnamedKey() == null
                  ? ""
                  : ", apart for each value of " + step.unnamedKey() + ", but not that value"));
    } else {
      learned.add(
          "for "
              + parts
              + ": up to "
              + descent.radix()
              + " counts a round over "
              + where
              + ", by rank among the distinct values; the last round gives the matching values"
              + " among "
              + descent.radix()
              + " neighbouring ones");
      learned.add(describe(descent.values(), "the argument of " + parts));
    }
    if (verdict != null && plan.gate() == null) {
      learned.add(
          "those before HAVING and PREDICT, which the client applies: that is cheaper, or no gate"
              + " fits");
    }
    for (int i = 0; i < step.keys().size(); i++) {
      learned.add(describe(plan.keys().get(i), step.keys().get(i).sql()));
    }
    if (!step.block().total()) {
      learned.add("that at most " + plan.groups() + " groups can match, whatever the constants");
    }
  }

  private void verdict(Verdict verdict, Gate gate) {
    learned.add(
        (verdict.labels().isEmpty()
                ? "only which groups pass"
                : "only the labels of the groups that pass")
            + ", which the service decides in the same round, at "
            + verdict.request().corners()
            + " hidden combinations of thresholds; LIMIT and any condition on the keys come after,"
            + " on the client");
    if (!gate.tabulated()) {
      learned.add("every group's aggregates instead, far sooner, with the gate off");
    }
    verdict
        .shown()
        .forEach(part -> learned.add(step.parts().get(part).sql() + " of the groups that pass"));
    for (int i = 0; i < gate.ranges().size(); i++) {
      Gate.Range range = gate.ranges().get(i);
      if (gate.tabulated() && verdict.compared().get(i).tests().isEmpty()) {
        continue;
      }
      learned.add(
          "that "
              + step.parts().get(verdict.compared().get(i).part()).sql()
              + " is under "
              + BigDecimal.valueOf((long) range.low() + range.size(), range.scale()).toPlainString()
              + " in every group");
    }
  }

  private void rows(Retrieval retrieval, int cap) {
    Step.Rows rows = requireNonNull(step.rows());
    boolean ordered = rows.top() != null && !rows.top().keys().isEmpty();
    boolean pages = rows.top() != null && requireNonNull(rows.top().limit()) > cap;
    learned.add(
        keys()
            + " of "
            + (ordered && !pages ? "the first " : "up to ")
            + cap
            + " matching rows"
            + (pages ? " for each page" : ""));
    learned.add(
        "that "
            + retrieval.rows()
            + " rows are chosen from, and that the longest has about "
            + retrieval.words() * Retrieval.WORD_BYTES
            + " bytes");
    learned.add(
        !ordered
            ? "how many rows match"
            : retrieval.buckets() == 0
                ? "where each match stands in that order"
                : "how many rows match in stretches of that order, and where up to "
                    + (cap + retrieval.leaf() - 1)
                    + (pages
                        ? " more matches stand in it for each page"
                        : " first matches stand in it"));
    if (rows.distinct()) {
      learned.add("with how many combinations of the compared values each matching row occurs");
    }
  }

  /** The domain of an unpublished column of a restricted table is that of its type. */
  private boolean isPublished(Expr part) {
    return !(part instanceof Expr.ColumnRef column)
        || step.restricted().orElseThrow().policy().publishes(column.name());
  }

  private String keys() {
    return step.keys().stream().map(Step.Key::sql).collect(Collectors.joining(", "));
  }

  private void compared(Domain domain, Step.Parameter parameter) {
    List<? extends Domain> domains =
        domain instanceof Domain.Product product ? product.parts() : List.of(domain);
    for (int i = 0; i < domains.size(); i++) {
      learned.add(describe(domains.get(i), parameter.operands().get(i)));
    }
  }

  private static String describe(Domain domain, String subject) {
    String nulls = domain.nullable() ? ", and that it may be NULL" : "";
    if (domain instanceof Domain.Hashed hashed) {
      return hashed.table() == null
          ? "about how many distinct values " + subject + " has" + nulls
          : "salted hashes of the " + domain.size() + " distinct values of " + subject + nulls;
    }
    return (domain instanceof Domain.Range || domain instanceof Domain.Floats
            ? "bounds and the spacing of "
            : "the " + domain.size() + " distinct values of ")
        + subject
        + nulls;
  }
}
