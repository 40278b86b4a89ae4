package dev.tacit.sql.optimizer;

import org.apache.calcite.plan.RelOptRule;
import org.apache.calcite.plan.RelRule;
import org.apache.calcite.rel.core.RelFactories;
import org.apache.calcite.tools.RelBuilderFactory;
import org.jspecify.annotations.Nullable;

/** One of Tacit's own rules. Its name is that of its class. */
public abstract class Rule extends RelRule<RelRule.Config> {
  protected Rule(OperandTransform pattern) {
    super(new Settings(pattern, RelFactories.LOGICAL_BUILDER, null));
  }

  /** Calcite generates this for its own rules, with an annotation processor. */
  private record Settings(
      @Override OperandTransform operandSupplier,
      @Override RelBuilderFactory relBuilderFactory,
      @Override @Nullable String description)
      implements RelRule.Config {
    @Override
    public RelOptRule toRule() {
      throw new UnsupportedOperationException("a rule is made by its constructor");
    }

    @Override
    public Settings withOperandSupplier(OperandTransform pattern) {
      return new Settings(pattern, relBuilderFactory, description);
    }

    @Override
    public Settings withRelBuilderFactory(RelBuilderFactory factory) {
      return new Settings(operandSupplier, factory, description);
    }

    @Override
    public Settings withDescription(@Nullable String name) {
      return new Settings(operandSupplier, relBuilderFactory, name);
    }
  }
}
