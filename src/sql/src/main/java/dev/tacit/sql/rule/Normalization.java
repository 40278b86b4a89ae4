package dev.tacit.sql.rule;

import java.util.List;
import java.util.function.UnaryOperator;
import org.apache.calcite.plan.RelOptRule;
import org.apache.calcite.plan.RelRule;
import org.apache.calcite.rel.core.RelFactories;
import org.apache.calcite.rel.rules.JoinExtractFilterRule;
import org.apache.calcite.rel.rules.UnionMergeRule;
import org.apache.calcite.rel.rules.UnionToDistinctRule;
import org.apache.calcite.tools.RelBuilder;

/** The rules for a query as Calcite converts it, which leave it fewer forms to take. */
public final class Normalization {
  /** Calcite's simplifier knows its own types and casts, which are not PostgreSQL's. */
  public static final UnaryOperator<RelBuilder.Config> LITERAL_BUILDER =
      builder ->
          builder
              .withSimplify(false)
              .withBloat(-1)
              .withPushJoinCondition(false)
              .withAggregateUnique(true)
              .withPruneInputOfAggregate(false);

  public static final List<RelOptRule> RULES =
      List.of(
          // Each union is then a UNION ALL, and a chain of them is one.
          stock(UnionToDistinctRule.Config.DEFAULT),
          stock(UnionMergeRule.Config.DEFAULT),
          // Each inner join is then a product, and its condition may stand anywhere above it.
          stock(JoinExtractFilterRule.Config.DEFAULT));

  private Normalization() {}

  private static RelOptRule stock(RelRule.Config rule) {
    return rule.withRelBuilderFactory(
            (cluster, schema) ->
                RelFactories.LOGICAL_BUILDER.create(cluster, schema).transform(LITERAL_BUILDER))
        .toRule();
  }
}
