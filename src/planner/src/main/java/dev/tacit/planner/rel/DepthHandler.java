package dev.tacit.planner.rel;

import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.metadata.MetadataDef;
import org.apache.calcite.rel.metadata.MetadataHandler;
import org.apache.calcite.rel.metadata.ProxyingMetadataHandlerProvider;
import org.apache.calcite.rel.metadata.ReflectiveRelMetadataProvider;
import org.apache.calcite.rel.metadata.RelMetadataQuery;

/** Provides {@link Depth}. Calcite picks the method by the node's class. */
public final class DepthHandler implements MetadataHandler<Depth> {
  static final Depth.Handler DISPATCH =
      new ProxyingMetadataHandlerProvider(
              ReflectiveRelMetadataProvider.reflectiveSource(
                  new DepthHandler(), Depth.Handler.class))
          .handler(Depth.Handler.class);

  private DepthHandler() {}

  @Override
  public MetadataDef<Depth> getDef() {
    return Depth.DEF;
  }

  public int getDepth(CircuitNode node, RelMetadataQuery query) {
    return node.depth(
        node.getInputs().stream()
            .mapToInt(input -> DISPATCH.getDepth(input, query))
            .max()
            .orElse(0));
  }

  /**
   * A planner's stand-in for a node, or for a set of equivalent ones, has the depth of the best.
   */
  public int getDepth(RelNode standIn, RelMetadataQuery query) {
    return DISPATCH.getDepth(standIn.stripped(), query);
  }
}
