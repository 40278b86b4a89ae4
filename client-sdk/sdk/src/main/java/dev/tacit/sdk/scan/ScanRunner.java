package dev.tacit.sdk.scan;

import static java.util.Objects.requireNonNull;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.tacit.planner.algebra.Block;
import dev.tacit.planner.algebra.Expr;
import dev.tacit.planner.algebra.Secret;
import dev.tacit.planner.scan.Aggregate;
import dev.tacit.planner.scan.Owner;
import dev.tacit.planner.scan.Scan;
import dev.tacit.planner.scan.ScanPlanner;
import dev.tacit.planner.split.Query;
import dev.tacit.planner.split.Step;
import dev.tacit.protocol.table.TableInfo;
import dev.tacit.sdk.Explanation;
import dev.tacit.sdk.query.Activity;
import dev.tacit.sdk.query.StepRows;
import dev.tacit.sdk.vault.Coding;
import dev.tacit.sdk.vault.OpenTable;
import dev.tacit.sdk.vault.Store;
import dev.tacit.sdk.vault.Vault;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Runs queries on encrypted tables. It plans them itself, so it acts on nothing that the service
 * chose.
 */
public final class ScanRunner {
  private static final long CACHED_NODES = 1_000_000;

  private final Vault vault;
  private final Cache<Query, List<List<Aggregate>>> plans =
      Caffeine.newBuilder()
          .weakKeys()
          .maximumWeight(CACHED_NODES)
          .<Query, List<List<Aggregate>>>weigher(
              (query, plan) -> scans(plan).mapToInt(scan -> scan.circuit().nodes().size()).sum())
          .build();

  public ScanRunner(Vault vault) {
    this.vault = vault;
  }

  public List<StepRows> run(Query query, List<Secret> secrets, Activity activity) {
    List<Supplier<StepRows>> steps = new ArrayList<>();
    Exchanges exchanges;
    try (Store.Reader reader = vault.read(tables(query), activity)) {
      Map<String, OpenTable> tables = open(query, reader);
      List<List<Aggregate>> plan = plan(query, tables);
      activity.expect((int) scans(plan).filter(scan -> scan.table().rows() > 0).count());
      Owner owner = owner(query.steps(), tables, secrets);
      exchanges = new Exchanges(reader, tables, activity);
      for (int i = 0; i < plan.size(); i++) {
        Step step = query.steps().get(i);
        List<Combiner> parts =
            plan.get(i).stream()
                .map(
                    aggregate ->
                        new Combiner(
                            aggregate,
                            owner,
                            aggregate.sides().stream()
                                .map(side -> exchanges.run(step, aggregate, side, owner))
                                .toList()))
                .toList();
        steps.add(
            () -> new StepRows(parts.stream().flatMap(part -> part.groups().stream()).toList()));
      }
    }
    exchanges.raiseDeferred();
    return steps.stream().map(Supplier::get).toList();
  }

  public Explanation explain(Query query, Activity activity) {
    try (Store.Reader reader = vault.read(tables(query), activity)) {
      return ScanExplainer.explain(query, plan(query, open(query, reader)));
    }
  }

  private static List<TableInfo> tables(Query query) {
    return query.steps().stream().flatMap(step -> step.block().tables()).distinct().toList();
  }

  private Map<String, OpenTable> open(Query query, Store.Reader reader) {
    Map<String, OpenTable> tables = new HashMap<>();
    tables(query).forEach(table -> tables.put(table.name(), vault.open(reader, table)));
    return tables;
  }

  private List<List<Aggregate>> plan(Query query, Map<String, OpenTable> tables) {
    return plans.get(
        query,
        key ->
            ScanPlanner.plan(
                query,
                tables.values().stream()
                    .collect(Collectors.toMap(table -> table.shape.name(), table -> table.shape)),
                vault.keys::ring));
  }

  /**
   * Fetches the dictionary of every column that the templates name, before any secret is looked at.
   */
  private static Owner owner(
      List<Step> steps, Map<String, OpenTable> tables, List<Secret> secrets) {
    Map<Expr.ColumnRef, Coding> codings = new HashMap<>();
    for (Step step : steps) {
      Map<Integer, String> names =
          step.block()
              .from()
              .parts()
              .map(Block.Stored.class::cast)
              .collect(Collectors.toMap(Block.Stored::id, stored -> stored.table().name()));
      step.block()
          .walk()
          .filter(Expr.ColumnRef.class::isInstance)
          .map(Expr.ColumnRef.class::cast)
          .forEach(
              column -> {
                OpenTable table = requireNonNull(tables.get(names.get(column.source())));
                codings.computeIfAbsent(
                    column, key -> table.coding(table.shape.indexOf(column.name())));
              });
    }
    return new Owner(column -> requireNonNull(codings.get(column)), secrets);
  }

  static Stream<Scan> scans(List<List<Aggregate>> plan) {
    return plan.stream().flatMap(List::stream).flatMap(Aggregate::scans);
  }
}
