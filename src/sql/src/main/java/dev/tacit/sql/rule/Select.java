package dev.tacit.sql.rule;

import dev.tacit.protocol.plan.Limits;
import dev.tacit.protocol.table.TableInfo;
import dev.tacit.sql.algebra.Block;
import dev.tacit.sql.algebra.Expr;
import dev.tacit.sql.algebra.SqlWriter;
import dev.tacit.sql.algebra.TableKind;
import dev.tacit.sql.optimizer.PlanNode;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.RelWriter;
import org.apache.calcite.rel.logical.LogicalUnion;

/**
 * A block in a plan. It is one operator, since a step takes its joins, filters and sums together.
 */
final class Select extends PlanNode {
  final Block block;
  final TableKind kind;

  /** How many blocks the first one has become. */
  private final AtomicInteger blocks;

  Select(RelOptCluster cluster, Block block, TableKind kind) {
    this(cluster, block, kind, new AtomicInteger(1));
  }

  private Select(RelOptCluster cluster, Block block, TableKind kind, AtomicInteger blocks) {
    super(cluster, List.of());
    this.block = block;
    this.kind = kind;
    this.blocks = blocks;
  }

  /** The plan of some blocks whose rows add up to this one's. */
  RelNode with(List<Block> parts) {
    if (blocks.addAndGet(parts.size() - 1) > Limits.STEPS) {
      throw Limits.tooManySteps();
    }
    List<RelNode> nodes =
        parts.stream().<RelNode>map(part -> new Select(getCluster(), part, kind, blocks)).toList();
    return nodes.size() == 1 ? nodes.get(0) : LogicalUnion.create(nodes, true);
  }

  /** The blocks of such a plan. */
  static Stream<Block> blocks(RelNode plan) {
    return plan instanceof Select select
        ? Stream.of(select.block)
        : plan.getInputs().stream().flatMap(Select::blocks);
  }

  @Override
  protected void describe(RelWriter writer) {
    writer.item("sql", new Writer().select(block));
  }

  private static final class Writer extends SqlWriter {
    @Override
    protected String table(TableInfo table) {
      return name(table.name());
    }

    @Override
    protected String stepRows(Block.Fetched rows) {
      return "step" + rows.step();
    }

    @Override
    protected String secret(Expr.Secretive secret) {
      return (secret instanceof Expr.Match match
              ? operand(match.operand()) + " " + match.comparison() + " ?"
              : "?")
          + secret.secret();
    }
  }
}
