package dev.tacit.sdk.scan;

import dev.tacit.planner.scan.column.CalendarParts;
import dev.tacit.planner.scan.owner.Codebook;
import dev.tacit.planner.scan.owner.Owner;
import dev.tacit.planner.scan.owner.SecretScalars;
import dev.tacit.planner.scan.owner.SignedCondition;
import dev.tacit.planner.scan.pack.Scan;
import dev.tacit.planner.scan.plan.AggregateScan;
import dev.tacit.planner.scan.plan.FailureCheck;
import dev.tacit.planner.scan.plan.Lookup;
import dev.tacit.planner.scan.plan.PlannedStep;
import dev.tacit.planner.scan.plan.RowScan;
import dev.tacit.planner.scan.plan.StepPlan;
import dev.tacit.protocol.encrypted.TableShape;
import dev.tacit.protocol.plan.AccessPath;
import dev.tacit.protocol.plan.Explained;
import dev.tacit.sdk.call.Pacer;
import dev.tacit.sdk.step.DeferredFailure;
import dev.tacit.sdk.step.ExplainedStep;
import dev.tacit.sdk.step.Pages;
import dev.tacit.sdk.step.StepRun;
import dev.tacit.sdk.vault.OpenTable;
import dev.tacit.sdk.vault.Scratch;
import dev.tacit.sql.algebra.Conjuncts;
import dev.tacit.sql.algebra.Evaluator;
import dev.tacit.sql.algebra.Expr.ColumnRef;
import dev.tacit.sql.algebra.Secret;
import dev.tacit.sql.split.Step;
import java.math.BigDecimal;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A step on encrypted tables. */
record ScanStep(
    PlannedStep planned, Supplier<Explained> explainer, ScanRequests exchanges, Scratch scratch)
    implements StepRun {
  /** A row that is opened from its pages takes as long as this many groups. */
  private static final int OPENING_FACTOR = 4;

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

  private Stream<Scan> scans() {
    return planned.scans();
  }

  private Step step() {
    return planned.step();
  }

  private StepPlan plan() {
    return planned.plan();
  }

  @Override
  public AccessPath path() {
    return plan().path();
  }

  @Override
  public long wholeColumnBytes() {
    return plan() instanceof StepPlan.Read read ? read.bytes() : 0;
  }

  @Override
  public Explained optimization() {
    return explainer.get();
  }

  @Override
  public void uploadKeys() {
    scans().forEach(exchanges::uploadKeys);
    plan().fetches().forEach(exchanges.reader()::uploadKeys);
  }

  @Override
  public Stream<String> keys() {
    return Stream.concat(
        scans().map(scan -> scan.table().encryption().keyId()),
        plan().fetches().map(exchanges.reader()::keyId));
  }

  @Override
  public long mostRows() {
    long logged =
        step()
            .block()
            .tables()
            .mapToLong(table -> exchanges.table(table.name()).logSize().added())
            .sum();
    // A lookup has been through its log before its last request.
    return mostStoredRows() + (plan() instanceof Lookup ? 0 : logged * OPENING_FACTOR);
  }

  private long mostStoredRows() {
    if (plan() instanceof StepPlan.Read read) {
      return read.table().rows();
    } else if (plan() instanceof RowScan rows) {
      return (long) rows.cap() * OPENING_FACTOR;
    } else if (plan() instanceof Lookup lookup) {
      return (long)
              (lookup.search().byKey()
                  ? Math.min(lookup.cap(), lookup.search().mostRanges())
                  : lookup.cap())
          * OPENING_FACTOR;
    }
    return ((StepPlan.Aggregates) plan())
        .branches().stream()
            .flatMap(aggregate -> aggregate.sides().stream())
            .mapToLong(AggregateScan.Side::groups)
            .sum();
  }

  @Override
  public int rounds() {
    return (int) (scans().count() + plan().fetches().count());
  }

  @Override
  public Pages pages(IntFunction<Secret> secrets, DeferredFailure deferred) {
    Pacer pacer = exchanges.activity().pacer;
    if (plan() instanceof StepPlan.Read read) {
      return Pages.one(
          () -> pacer.around(() -> ReadRows.download(read, table(read.table()), scratch)));
    } else if (plan() instanceof Lookup lookup) {
      OpenTable table = table(lookup.table());
      Owner owner = new Owner(column -> table.outline(table.shape.indexOf(column.name())), secrets);
      return new LookupRun(step(), lookup, pageRequests(table, deferred), owner);
    }
    Owner owner = pacer.around(() -> owner(secrets));
    planned.checks().forEach(check -> run(check, owner, deferred));
    return plan() instanceof RowScan rows
        ? new RowFetch(step(), rows, exchanges, pageRequests(table(rows.table()), deferred), owner)
        : Pages.one(() -> aggregate(owner, secrets, deferred));
  }

  private PageRequests pageRequests(OpenTable table, DeferredFailure deferred) {
    return new PageRequests(
        exchanges.reader(), table, step().template(), deferred, exchanges.activity());
  }

  private Supplier<List<List<@Nullable Object>>> aggregate(
      Owner owner, IntFunction<Secret> secrets, DeferredFailure deferred) {
    List<AggregateScan> branches = ((StepPlan.Aggregates) plan()).branches();
    AggregateRounds sides = new AggregateRounds(step(), exchanges, owner, deferred);
    if (step().parts().get(0).kind().percentile()) {
      return sides.percentiles(branches.get(0), new Evaluator(secrets));
    }
    List<GroupCombiner> parts = branches.stream().map(sides::combined).toList();
    return () -> parts.stream().flatMap(part -> part.rows().stream()).toList();
  }

  private void run(FailureCheck check, Owner owner, DeferredFailure deferred) {
    AggregateScan count = check.count();
    AggregateRounds rounds = new AggregateRounds(step(), exchanges, owner, deferred);
    GroupCombiner counted = count == null ? null : rounds.combined(count);
    Optional.ofNullable(count).ifPresent(rounds::allowForLogs);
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
    Map<ColumnRef, Codebook> codings = new HashMap<>();
    step()
        .block()
        .walk()
        .filter(ColumnRef.class::isInstance)
        .map(ColumnRef.class::cast)
        .filter(column -> !column.name().equals(TableShape.ROW_NUMBER.name()))
        .forEach(column -> codings.computeIfAbsent(column, this::codebook));
    return new Owner(column -> codings.computeIfAbsent(column, this::codebook), secrets);
  }

  private Codebook codebook(ColumnRef column) {
    OpenTable table = table(column.source());
    return CalendarParts.named(table.shape, column.name())
        .map(part -> table.outline(part.column()).calendar(part.unit()))
        .orElseGet(() -> table.coding(table.shape.indexOf(column.name())));
  }

  private OpenTable table(TableShape shape) {
    return exchanges.table(shape.name());
  }

  private OpenTable table(int source) {
    return exchanges.table(step(), source);
  }

  @Override
  public ExplainedStep explain(Map<String, Long> keys) {
    return new StepExplanation(planned, source -> table(source).shape).explain(keys);
  }
}
