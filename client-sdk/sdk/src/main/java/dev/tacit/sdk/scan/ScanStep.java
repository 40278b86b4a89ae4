package dev.tacit.sdk.scan;

import dev.tacit.circuit.Costs;
import dev.tacit.planner.scan.column.GroupKey;
import dev.tacit.planner.scan.owner.Owner;
import dev.tacit.planner.scan.owner.SecretScalars;
import dev.tacit.planner.scan.owner.SignedCondition;
import dev.tacit.planner.scan.pack.Scan;
import dev.tacit.planner.scan.plan.AggregateScan;
import dev.tacit.planner.scan.plan.FailureCheck;
import dev.tacit.planner.scan.plan.RowScan;
import dev.tacit.planner.scan.plan.StepPlan;
import dev.tacit.protocol.encrypted.ScanRequest;
import dev.tacit.protocol.encrypted.TableShape;
import dev.tacit.protocol.plan.Explained;
import dev.tacit.protocol.wire.Json;
import dev.tacit.sdk.step.DeferredFailure;
import dev.tacit.sdk.step.ExplainedStep;
import dev.tacit.sdk.step.Pages;
import dev.tacit.sdk.step.StepRun;
import dev.tacit.sdk.vault.Coding;
import dev.tacit.sdk.vault.OpenTable;
import dev.tacit.sql.algebra.Block;
import dev.tacit.sql.algebra.Conjuncts;
import dev.tacit.sql.algebra.Evaluator;
import dev.tacit.sql.algebra.Expr.ColumnRef;
import dev.tacit.sql.algebra.OrderStatistic;
import dev.tacit.sql.algebra.Secret;
import dev.tacit.sql.split.Step;
import java.math.BigDecimal;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A step on encrypted tables. */
record ScanStep(
    Step step,
    StepPlan plan,
    List<FailureCheck> checks,
    Supplier<Explained> explainer,
    Map<String, OpenTable> tables,
    ScanRequests exchanges)
    implements StepRun {
  /**
   * An older CPU takes the whole price of a scan, and a current one half. The estimate lies
   * between.
   */
  private static final double SHARE_OF_PRICE = 0.7;

  /** A row that is solved from a sketch takes as long as this many groups. */
  private static final int SOLVING_FACTOR = 2;

  /** Refuses, before any scan, a computed value that the stored ranges put out of reach. */
  void check() {
    List<SecretScalars> families =
        scans()
            .filter(scan -> scan.ring().forWords())
            .flatMap(scan -> scan.inputs().stream())
            .flatMap(List::stream)
            .filter(Objects::nonNull)
            .map(Scan.Scalar::family)
            .distinct()
            .toList();
    if (!families.isEmpty()) {
      Owner owner =
          owner(
              secret -> {
                throw new IllegalStateException("a check read a secret");
              });
      families.forEach(family -> family.check(owner));
    }
  }

  /** One for each round. */
  private Stream<Scan> scans() {
    return Stream.concat(
            checks.stream().flatMap(FailureCheck::scans),
            Collections.nCopies(descents(), plan).stream().flatMap(StepPlan::scans))
        .filter(scan -> scan.table().rows() > 0);
  }

  /** Each place of a percentile descends by itself. */
  private int descents() {
    return step.ranked()
        ? step.parts().stream().mapToInt(part -> OrderStatistic.places(part.kind())).sum()
        : 1;
  }

  @Override
  public Explained optimization() {
    return explainer.get();
  }

  @Override
  public void uploadKeys() {
    scans().forEach(exchanges::uploadKeys);
  }

  @Override
  public Stream<String> keys() {
    return scans().map(scan -> scan.table().encryption().keyId());
  }

  @Override
  public long mostRows() {
    return plan instanceof RowScan rows
        ? Math.min(rows.cap(), rows.table().rows()) * SOLVING_FACTOR
        : ((StepPlan.Aggregates) plan)
            .branches().stream()
                .flatMap(aggregate -> aggregate.sides().stream())
                .mapToLong(AggregateScan.Side::groups)
                .sum();
  }

  @Override
  public int rounds() {
    return (int) scans().count();
  }

  @Override
  public Pages pages(IntFunction<Secret> secrets, DeferredFailure deferred) {
    Owner owner = exchanges.activity().pacer.around(() -> owner(secrets));
    checks.forEach(check -> run(check, owner, deferred));
    if (plan instanceof RowScan rows) {
      return new RowFetch(step, rows, exchanges, owner, deferred);
    }
    return Pages.one(() -> aggregate(owner, secrets, deferred));
  }

  private Supplier<List<List<@Nullable Object>>> aggregate(
      Owner owner, IntFunction<Secret> secrets, DeferredFailure deferred) {
    List<AggregateScan> branches = ((StepPlan.Aggregates) plan).branches();
    AggregateRounds sides = new AggregateRounds(step, exchanges, owner, deferred);
    if (step.parts().get(0).kind().percentile()) {
      return sides.percentiles(branches.get(0), new Evaluator(secrets));
    }
    List<GroupCombiner> parts = branches.stream().map(sides::combined).toList();
    return () -> parts.stream().flatMap(part -> part.rows().stream()).toList();
  }

  private void run(FailureCheck check, Owner owner, DeferredFailure deferred) {
    AggregateScan count = check.count();
    GroupCombiner counted =
        count == null
            ? null
            : new AggregateRounds(step, exchanges, owner, deferred).combined(count);
    deferred.attempt(
        () -> {
          if (counted == null
              ? new SignedCondition(Conjuncts.all(check.failure().conditions()), true).holds(owner)
              : counted.rows().stream()
                  .anyMatch(row -> row.get(0) instanceof BigDecimal rows && rows.signum() != 0)) {
            throw check.failure().error();
          }
          return true;
        },
        false);
  }

  /** Fetches the dictionary of every column that the template names, whatever the secrets. */
  private Owner owner(IntFunction<Secret> secrets) {
    Map<ColumnRef, Coding> codings = new HashMap<>();
    step.block()
        .walk()
        .filter(ColumnRef.class::isInstance)
        .map(ColumnRef.class::cast)
        .forEach(
            column -> {
              OpenTable table = table(column.source());
              codings.computeIfAbsent(
                  column, key -> table.coding(table.shape.indexOf(column.name())));
            });
    return new Owner(column -> Objects.requireNonNull(codings.get(column)), secrets);
  }

  private OpenTable table(int source) {
    return step.block()
        .from()
        .parts()
        .filter(leaf -> leaf.id() == source)
        .map(leaf -> tables.get(((Block.Stored) leaf).table().name()))
        .findFirst()
        .orElseThrow();
  }

  @Override
  public ExplainedStep explain(Map<String, Long> keys) {
    scans()
        .forEach(
            scan ->
                scan.circuit()
                    .keys()
                    .forEach(
                        purpose ->
                            keys.put(
                                scan.table().encryption().keyId() + purpose,
                                scan.ring().keyBytes(purpose))));
    List<ExplainedStep.Exchange> rounds = scans().map(this::round).toList();
    return new ExplainedStep(
        step.template(),
        rounds,
        0,
        plan instanceof RowScan rows
            ? List.of(describe(rows))
            : ((StepPlan.Aggregates) plan)
                .branches().stream()
                    .flatMap(aggregate -> aggregate.sides().stream())
                    .map(this::describe)
                    .distinct()
                    .toList());
  }

  private ExplainedStep.Exchange round(Scan scan) {
    ScanRequest request = scan.request(step.template());
    long sent = Json.write(request).length + request.inputBytes(scan.ring());
    long received = request.replyBytes(scan.ring(), scan.table().chunks(scan.ring()));
    return new ExplainedStep.Exchange(
        "scan of " + name(scan.table()),
        scan.ring().name(),
        scan.depth(),
        1,
        SHARE_OF_PRICE * scan.cpuSeconds() + Costs.exchange(sent + received),
        sent,
        received);
  }

  private static String name(TableShape table) {
    return (table.sources().isEmpty() ? "" : "materialized view ") + table.name();
  }

  private String describe(RowScan rows) {
    return "up to "
        + rows.cap()
        + " matching rows of "
        + name(rows.table())
        + (step.paged() ? " for each page" : "")
        + (Objects.requireNonNull(step.rows()).answer() && !step.provisional()
            ? ""
            : ", from which it finishes the query itself");
  }

  private String describe(AggregateScan.Side side) {
    return (side.descended() == null
            ? "counts and sums"
            : "counts by the digits of " + side.descended().name())
        + " over the matching rows of "
        + name(table(side.source()).shape)
        + (side.keys().isEmpty()
            ? ""
            : side.keys().stream()
                .map(GroupKey::name)
                .collect(
                    Collectors.joining(
                        ", ",
                        ", for each of the " + side.groups() + " possible groups of (",
                        ")")));
  }
}
