package dev.tacit.sql.split;

import dev.tacit.protocol.table.DataType;
import dev.tacit.sql.algebra.Block;
import dev.tacit.sql.algebra.Builtin;
import dev.tacit.sql.algebra.Expr;
import dev.tacit.sql.algebra.Typing;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * One step in the making, and the local block that reads it. The step is grouped by, or returns,
 * whatever the client needs in order to finish.
 */
final class StepBuilder {
  private final Splitter splitter;
  private final Pushdown cut;
  private final int id;
  private final Exports exports;
  private final List<Expr> residual;
  private final List<Block.Source> local;

  /** A step that is not {@code grouped} marks each row on which a value fails by itself. */
  StepBuilder(Splitter splitter, Pushdown cut, boolean grouped) {
    this.splitter = splitter;
    this.cut = cut;
    this.id = splitter.steps.newSource();
    this.exports = new Exports(splitter.reach(), cut.remoteIds, id, grouped && cut.checks.needed());
    this.residual = export(cut.residual);
    this.local = cut.local.stream().map(this::export).toList();
  }

  /** A lateral source reads the step's keys. */
  private Block.Source export(Block.Source source) {
    return Collections.disjoint(source.alone().outerSources(), cut.remoteIds)
        ? source
        : source.alone().map(exports::export).from();
  }

  /** The expressions on the step's keys. All keys come before the first call of {@link #part}. */
  List<Expr> export(List<Expr> expressions) {
    return expressions.stream().map(exports::export).toList();
  }

  boolean owns(Expr.ColumnRef column) {
    return column.source() == id;
  }

  boolean keyed() {
    return !exports.values().isEmpty();
  }

  boolean hasKey(Expr value) {
    return exports.values().contains(value);
  }

  /** The column of the step's aggregate of that number. */
  Expr part(int index, Expr.Aggregation aggregate) {
    return Expr.ColumnRef.to(id, exports.values().size() + index, aggregate);
  }

  /** The column of a noisy step with so many parts that says whether the group surely has a row. */
  Expr evidence(int parts) {
    return Expr.ColumnRef.to(
        id, exports.values().size() + 3 * parts, new Expr.Literal(true, DataType.BOOLEAN));
  }

  Block rows(Step.Rows rows, List<Expr> outputs) {
    List<Expr> columns = keyed() ? exports.values() : List.of(Typing.integer(1));
    return read(
        TemplateWriter.rows(remote().select(columns), rows, cut.provisional()), false, outputs);
  }

  /**
   * The count of each key, which {@code outputs} gets.
   *
   * @param repeated whether each key stands that many times
   */
  Block counted(boolean repeated, Function<Expr, List<Expr>> outputs) {
    if (cut.remote.isEmpty()) {
      return join(local.stream(), outputs.apply(Typing.integer(1)));
    }
    Restriction.of(remote())
        .ifPresent(
            restriction -> {
              throw Restriction.ofRows(restriction.table());
            });
    List<Expr.Aggregation> count = List.of(Typing.rowCount());
    Expr counts = part(0, count.get(0));
    Block rows = read(step(List.of(), count, count), repeated, outputs.apply(counts));
    // A step without keys has its row even if nothing matches.
    return keyed()
        ? rows
        : rows.and(List.of(Typing.call(Builtin.GREATER, counts, Typing.integer(0))));
  }

  /**
   * Aggregates by key.
   *
   * @param unnamed none or one more key, whose values stay on the service
   * @param asked what the template says
   * @param parts what the client makes of it
   */
  Block aggregate(
      List<Expr> unnamed,
      List<Expr.Aggregation> asked,
      List<Expr.Aggregation> parts,
      List<Expr> outputs) {
    return read(step(unnamed, asked, parts), false, outputs);
  }

  private Step step(
      List<Expr> unnamed, List<Expr.Aggregation> asked, List<Expr.Aggregation> parts) {
    List<Expr> keys = Stream.concat(exports.values().stream(), unnamed.stream()).toList();
    Block block = remote().aggregate(keys, asked);
    Optional<Block> rolledUp = splitter.rules.useRollup(block);
    return TemplateWriter.aggregate(
        rolledUp.orElse(block),
        rolledUp.map(Block::aggregates).orElse(parts),
        !unnamed.isEmpty(),
        cut.provisional());
  }

  private Block remote() {
    return new Block(
        cut.remote.stream().reduce(Block.Joined::cross).orElseThrow(), cut.where, List.of(), null);
  }

  private Block read(Step step, boolean repeated, List<Expr> outputs) {
    Block.Source fetched =
        splitter.remember(new Block.Fetched(id, splitter.steps.add(step), repeated));
    return join(Stream.concat(Stream.of(fetched), local.stream()), outputs);
  }

  private Block join(Stream<Block.Source> sources, List<Expr> outputs) {
    return new Block(
        Stream.concat(cut.checks.source(), sources).reduce(Block.Joined::cross).orElseThrow(),
        splitter.local(residual),
        splitter.local(outputs),
        null);
  }
}
