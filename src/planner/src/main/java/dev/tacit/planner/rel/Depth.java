package dev.tacit.planner.rel;

import org.apache.calcite.linq4j.tree.Types;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.metadata.Metadata;
import org.apache.calcite.rel.metadata.MetadataDef;
import org.apache.calcite.rel.metadata.MetadataHandler;
import org.apache.calcite.rel.metadata.RelMetadataQuery;

/** Calcite metadata: the products on the longest path to a node's values. */
public interface Depth extends Metadata {
  MetadataDef<Depth> DEF =
      MetadataDef.of(Depth.class, Handler.class, Types.lookupMethod(Depth.class, "getDepth"));

  int getDepth();

  static int of(RelNode node) {
    return DepthHandler.DISPATCH.getDepth(node, node.getCluster().getMetadataQuery());
  }

  /** What Calcite asks of a provider of this metadata. */
  interface Handler extends MetadataHandler<Depth> {
    int getDepth(RelNode node, RelMetadataQuery query);

    @Override
    default MetadataDef<Depth> getDef() {
      return DEF;
    }
  }
}
