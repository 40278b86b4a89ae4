package dev.tacit.planner.rel;

import java.util.List;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.rel.RelWriter;

/** Every row of an encrypted table, or every cell of a cube. */
public final class Rows extends CircuitNode {
  private final String source;

  public Rows(RelOptCluster cluster, String source) {
    super(cluster, List.of());
    this.source = source;
  }

  @Override
  protected int depth(int below) {
    return 0;
  }

  @Override
  protected void describe(RelWriter writer) {
    writer.item("of", source);
  }
}
