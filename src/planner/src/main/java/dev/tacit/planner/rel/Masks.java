package dev.tacit.planner.rel;

import dev.tacit.circuit.Balancing;
import java.util.List;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.RelWriter;

/** Its input under some conditions, each of which is 1 or 0 for every row. */
public abstract class Masks extends CircuitNode {
  /** Whether each mask multiplies the result of those before it, as filters in a row would. */
  public final boolean chained;

  protected Masks(RelNode input, boolean chained) {
    super(input);
    this.chained = chained;
  }

  /** That of each mask. */
  protected abstract List<Integer> depths();

  /** The same masks, not chained. */
  protected abstract Masks independent();

  @Override
  protected final int depth(int below) {
    int own =
        chained
            ? depths().stream().reduce((a, b) -> Math.max(a, b) + 1).orElse(0)
            : Balancing.depth(depths().stream().mapToInt(Integer::intValue));
    return below == 0 ? own : Math.max(below, own) + 1;
  }

  @Override
  protected void describe(RelWriter writer) {
    writer.itemIf("chained", true, chained && depths().size() > 1);
  }
}
