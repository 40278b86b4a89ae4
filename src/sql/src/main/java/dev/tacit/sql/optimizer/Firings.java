package dev.tacit.sql.optimizer;

import dev.tacit.protocol.limit.Deadline;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BiConsumer;
import org.apache.calcite.plan.MulticastRelOptListener;
import org.apache.calcite.rel.RelNode;

/** Notes the rules that fire, and holds them to the time limit. */
final class Firings extends MulticastRelOptListener {
  private final Set<String> names = new LinkedHashSet<>();
  private final BiConsumer<String, RelNode> observer;

  Firings(BiConsumer<String, RelNode> observer) {
    this.observer = observer;
  }

  List<String> names() {
    return List.copyOf(names);
  }

  @Override
  public void ruleAttempted(RuleAttemptedEvent event) {
    Deadline.check();
  }

  @Override
  public void ruleProductionSucceeded(RuleProductionEvent event) {
    if (event.isBefore() && event.getRel() != null) {
      String name = event.getRuleCall().getRule().toString();
      names.add(name);
      observer.accept(name, event.getRel());
    }
  }
}
