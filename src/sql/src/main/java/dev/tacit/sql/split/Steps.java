package dev.tacit.sql.split;

import static java.util.Objects.requireNonNull;

import dev.tacit.protocol.plan.Comparison;
import dev.tacit.protocol.plan.Limits;
import dev.tacit.sql.Position;
import dev.tacit.sql.algebra.Block;
import dev.tacit.sql.algebra.Expr;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** The steps and feeds of a query while it is split. What is asked for twice runs once. */
final class Steps {
  private final List<Step> steps = new ArrayList<>();
  private final Map<List<?>, Integer> numbers = new HashMap<>();
  private final List<ComputedSecret> feeds = new ArrayList<>();
  private int sources;

  Steps(Block query) {
    sources = query.leaves().mapToInt(Block.Leaf::id).max().orElse(0);
  }

  int newSource() {
    return ++sources;
  }

  /** Returns the step's number. */
  int add(Step step) {
    List<?> identity =
        List.of(
            step.template(),
            secrets(step.block().walk()),
            step.block().walk().filter(part -> part.constant() && part.holdsSecret()).toList(),
            step.parts().stream().map(Step.Part::sql).toList(),
            step.parts().stream()
                .filter(part -> part.kind().percentile())
                .map(part -> List.of(part.kind(), part.aggregate().args().subList(1, 3)))
                .toList(),
            step.provisional(),
            Optional.ofNullable(step.rows()));
    if (numbers.putIfAbsent(identity, steps.size()) == null) {
      steps.add(step);
    }
    if (steps.size() > Limits.STEPS) {
      throw Limits.tooManySteps();
    }
    return requireNonNull(numbers.get(identity));
  }

  private static List<Integer> secrets(Stream<Expr> nodes) {
    return nodes
        .filter(Expr.Secretive.class::isInstance)
        .map(secret -> ((Expr.Secretive) secret).secret())
        .toList();
  }

  /** A comparison with a feed. Feeds count down from -1, apart from the statement's own secrets. */
  Expr compare(Expr operand, Comparison comparison, ComputedSecret feed) {
    return new Expr.Match(operand, comparison, number(feed), 1, Position.START);
  }

  /** A local value as a secret. */
  Expr hide(Expr value) {
    return new Expr.Hidden(number(new ComputedSecret(value, null)), value.type(), Position.START);
  }

  private int number(ComputedSecret feed) {
    if (!feeds.contains(feed)) {
      feeds.add(feed);
    }
    return ~feeds.indexOf(feed);
  }

  List<Step> all() {
    return List.copyOf(steps);
  }

  List<ComputedSecret> feeds() {
    return List.copyOf(feeds);
  }
}
