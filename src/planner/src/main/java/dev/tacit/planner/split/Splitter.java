package dev.tacit.planner.split;

import static java.util.Objects.requireNonNull;

import dev.tacit.planner.algebra.Block;
import dev.tacit.planner.algebra.ComparedTypes;
import dev.tacit.planner.algebra.Expr;
import dev.tacit.planner.algebra.Expr.Aggregation;
import dev.tacit.planner.sql.Resolved;
import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.table.TableInfo;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Splits a query into steps and a finish. It never looks at the value of a secret. */
public final class Splitter {
  private final Block aggregation;
  private final boolean encrypted;
  private final List<Expr> stepKeys = new ArrayList<>();
  private final Parts parts = new Parts();

  private Splitter(Block aggregation) {
    this.aggregation = aggregation;
    Map<Boolean, List<TableInfo>> kinds =
        aggregation
            .tables()
            .collect(Collectors.partitioningBy(table -> table.encryption() != null));
    List<TableInfo> readable = kinds.getOrDefault(false, List.of());
    this.encrypted = !kinds.getOrDefault(true, List.of()).isEmpty();
    if (encrypted && !readable.isEmpty()) {
      throw new TacitException(
          ErrorCode.UNSUPPORTED,
          "A query cannot read both public and encrypted tables. Load "
              + readable.get(0).name()
              + " with --encrypted too.");
    }
  }

  public static Query split(Resolved resolved) {
    return new Splitter(resolved.aggregation()).query(resolved);
  }

  private Query query(Resolved resolved) {
    List<Expr> groupBy = requireNonNull(aggregation.groupBy());
    List<Expr> keys = groupBy.stream().map(this::key).toList();
    if (!keys.isEmpty() || aggregation.outputs().isEmpty()) {
      // The count tells which groups exist, and the service needs it first.
      parts.rowCount();
    }
    List<Expr> aggregates = new ArrayList<>();
    for (Expr output :
        aggregation.outputs().subList(groupBy.size(), aggregation.outputs().size())) {
      if (((Aggregation) output).distinct()) {
        throw new TacitException(
            ErrorCode.UNSUPPORTED,
            "DISTINCT inside an aggregate is not supported. Add its column to GROUP BY and count"
                + " the rows of the answer.");
      }
      aggregates.add(parts.rewrite((Aggregation) output));
    }

    List<Step> steps = new ArrayList<>();
    List<Aggregation> additive =
        parts.all().stream().filter(part -> !part.kind().extreme()).toList();
    if (!additive.isEmpty()) {
      steps.add(step(additive));
    }
    parts.all().stream()
        .filter(part -> part.kind().extreme())
        .forEach(part -> steps.add(step(List.of(part))));

    ComparedTypes comparedTypes =
        ComparedTypes.in(
            Stream.concat(
                aggregation.walk(),
                resolved.stages().stream()
                    .flatMap(stage -> stage.expressions().stream())
                    .flatMap(Expr::walk)));
    return new Query(
        steps,
        resolved.tables(),
        keys,
        aggregates,
        resolved.stages(),
        resolved.columns(),
        comparedTypes,
        encrypted);
  }

  /**
   * A public table is grouped by a key's largest parts that hold no secret; the client does the
   * rest.
   */
  private Expr key(Expr key) {
    if (key.constant()) {
      return key;
    }
    if (!encrypted && key.holdsSecret() && !(key instanceof Expr.Subquery)) {
      return key.map(this::key);
    }
    if (!stepKeys.contains(key)) {
      stepKeys.add(key);
    }
    return new Expr.Field(stepKeys.indexOf(key), key.type());
  }

  private Step step(List<Aggregation> aggregates) {
    Block block = aggregation.aggregate(stepKeys, aggregates);
    if (!encrypted) {
      SecretPlacement.check(block);
    }
    TemplateWriter writer = new TemplateWriter();
    return new Step(
        writer.select(block),
        writer.parameters(),
        stepKeys.stream().map(writer::expression).toList(),
        aggregates.stream()
            .map(
                part ->
                    new Step.Part(parts.all().indexOf(part), part.kind(), writer.expression(part)))
            .toList(),
        block);
  }
}
