package dev.tacit.sdk.prepared;

import static java.util.Objects.requireNonNull;

import dev.tacit.circuit.Costs;
import dev.tacit.planner.prepared.CubeDefinition;
import dev.tacit.planner.prepared.CubeExchange;
import dev.tacit.planner.prepared.CubeRead;
import dev.tacit.planner.prepared.SlicedLayout;
import dev.tacit.protocol.circuit.Ring;
import dev.tacit.protocol.plan.AccessPath;
import dev.tacit.protocol.plan.Explained;
import dev.tacit.protocol.plan.Formula;
import dev.tacit.protocol.wire.Json;
import dev.tacit.sdk.call.Activity;
import dev.tacit.sdk.cube.GateRun;
import dev.tacit.sdk.cube.Reply;
import dev.tacit.sdk.cube.Rounds;
import dev.tacit.sdk.step.DeferredFailure;
import dev.tacit.sdk.step.ExplainedStep;
import dev.tacit.sdk.step.Pages;
import dev.tacit.sdk.step.StepRun;
import dev.tacit.sdk.vault.CubeBlobs;
import dev.tacit.sdk.vault.OpenTable;
import dev.tacit.sdk.vault.Store;
import dev.tacit.sdk.vault.TableSource;
import dev.tacit.sql.algebra.Evaluator;
import dev.tacit.sql.algebra.Expr;
import dev.tacit.sql.algebra.Secret;
import dev.tacit.sql.split.Step;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A step that a prepared cube serves.
 *
 * @param tables those of the statement, with the cube
 */
public record CubeStep(
    Step step,
    CubeRead read,
    Supplier<Explained> explainer,
    TableSource.OpenTables tables,
    CubeBlobs blobs,
    Activity activity)
    implements StepRun {
  private static final long NANOS_PER_TEST = 3000;
  private static final long NANOS_PER_SLICE = 100_000;

  /** A group or a row of a log takes as long as this many values of a step. */
  private static final int WORK_PER_RESULT = 3;

  private OpenTable cube() {
    return tables.get(read.cube.name());
  }

  /** That of the one table whose log the cube follows. No other has any. */
  private OpenTable logged() {
    return tables.get(read.step.tables.get(0).name());
  }

  @Override
  public AccessPath path() {
    return AccessPath.CUBE;
  }

  @Override
  public Explained optimization() {
    return explainer.get();
  }

  @Override
  public int rounds() {
    return read.rounds();
  }

  @Override
  public Stream<String> keys() {
    return Stream.of(cube().key.id());
  }

  @Override
  public long mostRows() {
    return WORK_PER_RESULT * (read.results() + logged().logSize().slots());
  }

  @Override
  public void uploadKeys() {
    tables.reader().get().uploadKeys(cube().key, read.request.circuit().keys());
  }

  @Override
  public Pages pages(IntFunction<Secret> secrets, DeferredFailure deferred) {
    return Pages.one(() -> exchange(secrets, deferred));
  }

  private Supplier<List<List<@Nullable Object>>> exchange(
      IntFunction<Secret> secrets, DeferredFailure deferred) {
    Store.Reader reader = tables.reader().get();
    CubeExchange meaning =
        new CubeExchange(read, activity.pacer.around(() -> blobs.outline(cube())));
    List<Secret> parameters =
        step.parameters().stream()
            .map(parameter -> secrets.apply(parameter.match().secret()))
            .toList();
    IntFunction<Secret> numbered = number -> parameters.get(number - 1);
    Evaluator evaluator = new Evaluator(numbered);
    Map<Formula.Leaf, int[]> tabulated = new HashMap<>();
    meaning
        .tests()
        .forEach(
            (leaf, test) -> {
              activity.pacer.allow(leaf.axis().extent(), NANOS_PER_TEST);
              tabulated.put(
                  leaf,
                  deferred.attempt(
                      () -> meaning.tabulate(leaf.axis(), test, evaluator),
                      new int[leaf.axis().extent()]));
            });
    Rounds rounds =
        new Rounds(
            meaning.plan(),
            parameters,
            tabulated,
            new CubeScans(read, meaning, cube().key, reader),
            deferred,
            activity);
    if (read.gated()) {
      GateRun gate = new GateRun(step, rounds, secrets);
      return () -> gate.rows().stream().map(row -> withKeys(row, meaning)).toList();
    }
    activity.pacer.allow(read.rounds(), NANOS_PER_SLICE);
    List<BigInteger> slices = meaning.slices(numbered);
    List<Reply> replies = new ArrayList<>();
    for (int round = 0; round < read.rounds(); round++) {
      replies.add(rounds.run(0, slices.stream().skip(round).limit(1).toList(), List.of()));
    }
    return () -> totals(replies, meaning, evaluator).rows(new Evaluator(secrets));
  }

  /** A gate's row begins with the number of its group. */
  private List<@Nullable Object> withKeys(List<@Nullable Object> decided, CubeExchange meaning) {
    List<@Nullable Object> columns =
        meaning.columns(((BigDecimal) requireNonNull(decided.get(0))).intValue());
    List<@Nullable Object> row = Evaluator.PUBLIC.evaluateAll(read.onCells.keys(), columns);
    row.addAll(decided.subList(1, decided.size()));
    return row;
  }

  private StepTotals totals(List<Reply> replies, CubeExchange meaning, Evaluator evaluator) {
    StepTotals totals = new StepTotals(step, read.step);
    Expr ranked = read.onCells.ranked();
    for (Reply reply : replies) {
      meaning.decode(
          reply::slotSum,
          (columns, sums) -> {
            if (read.residual().stream()
                .allMatch(condition -> evaluator.holds(condition, columns))) {
              totals.add(
                  evaluator.evaluateAll(read.onCells.keys(), columns),
                  ranked == null ? null : evaluator.evaluate(ranked, columns),
                  read.onCells.totals(columns, sums));
            }
          });
    }
    if (logged().logSize().slots() > 0) {
      totals.correct(logged().corrections(), evaluator);
    }
    return totals;
  }

  @Override
  public ExplainedStep explain(Map<String, Long> keys) {
    Ring ring = read.cube.ring();
    read.request
        .circuit()
        .keys()
        .forEach(purpose -> keys.put(cube().key.id() + purpose, ring.keyBytes(purpose)));
    CubeDefinition definition = read.cube.definition();
    long sent = Json.write(read.request).length + read.requestBytes();
    ExplainedStep.Exchange round =
        new ExplainedStep.Exchange(
            definition.layout().kind() + " cube " + read.cube.id(),
            ring.name(),
            read.depth(),
            1,
            read.price() + Costs.exchange(sent + read.replyBytes()),
            sent,
            read.replyBytes());
    String results =
        read.gated()
            ? "a verdict on each of up to %,d groups, and only those aggregates that the answer"
                + " shows"
            : definition.layout() instanceof SlicedLayout
                ? "up to %,d cells that meet its equalities, from which it finishes the step itself"
                : "counts and sums over the matching rows, in up to %,d groups";
    return new ExplainedStep(
        step.template(),
        path(),
        Collections.nCopies(read.rounds(), round),
        definition.outlineBytes(),
        List.of(
            "the distinct values of the cube's columns",
            String.format(Locale.ROOT, results, read.results())));
  }
}
