package dev.tacit.planner.scan;

import static java.util.Objects.requireNonNull;

import dev.tacit.planner.prepared.CubeRead;
import dev.tacit.planner.prepared.CubeTemplate;
import dev.tacit.planner.scan.plan.PlannedStep;
import dev.tacit.planner.scan.plan.ScanPlan;
import dev.tacit.planner.scan.plan.StepPlan;
import dev.tacit.protocol.plan.Explained;
import dev.tacit.protocol.plan.Optimization;
import dev.tacit.protocol.table.TableInfo;
import dev.tacit.sql.resolve.Resolved;
import dev.tacit.sql.split.Step;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Gives as many of a query's tables as it can to cubes. The query is split as if they were public,
 * and a table goes back to the other paths when a step that reads it has no cube.
 *
 * @param resolver gives the query with a {@link CubeTemplate#standIn} for each of those tables
 * @param others plans the steps on the other encrypted tables
 */
public record CubePaths(
    Function<Set<String>, Resolved> resolver, Function<Resolved, ScanPlan> others) {
  /** Finds a cube for a step that aggregates. */
  public interface Server {
    Optional<CubeRead> serve(Step step, CubeTemplate template);
  }

  /** Empty if no step has a cube. {@code tables} are those to try, as they are stored. */
  public Optional<ScanPlan> plan(List<TableInfo> tables, Server server) {
    Map<String, TableInfo> cubed = new TreeMap<>();
    tables.forEach(table -> cubed.put(table.name(), table));
    Map<String, CubeTemplate> templates = new HashMap<>();
    while (!cubed.isEmpty()) {
      ScanPlan plan = others.apply(resolver.apply(Set.copyOf(cubed.keySet())));
      List<Step> steps = plan.query().steps();
      Map<Integer, PlannedStep> planned = new TreeMap<>(plan.steps());
      Step unserved = null;
      for (int number : inOrder(steps, cubed.keySet())) {
        Step step = steps.get(number);
        List<String> read = tablesOf(step);
        Optional<CubeRead> served =
            step.rows() != null || !cubed.keySet().containsAll(read)
                ? Optional.empty()
                : server.serve(
                    step,
                    templates.computeIfAbsent(
                        step.template(),
                        sql ->
                            new CubeTemplate(
                                sql,
                                read.stream()
                                    .map(name -> requireNonNull(cubed.get(name)))
                                    .toList())));
        if (served.isEmpty()) {
          unserved = step;
          break;
        }
        planned.put(number, new PlannedStep(step, new StepPlan.OnCube(served.get()), List.of()));
      }
      if (unserved == null) {
        return planned.size() == plan.steps().size()
            ? Optional.empty()
            : Optional.of(
                new ScanPlan(
                    plan.query(),
                    planned,
                    number -> explain(plan, requireNonNull(planned.get(number)), number),
                    plan.lastResort()));
      }
      tablesOf(unserved).forEach(cubed::remove);
    }
    return Optional.empty();
  }

  /** Whether cubes of those tables could serve every step. */
  public boolean couldServe(List<TableInfo> tables) {
    Set<String> names = tables.stream().map(TableInfo::name).collect(Collectors.toSet());
    return others.apply(resolver.apply(names)).query().steps().stream()
        .allMatch(step -> step.rows() == null && names.containsAll(tablesOf(step)));
  }

  /**
   * First those that no cube serves, and then those with the most columns, whose cubes may serve
   * the rest.
   */
  private static List<Integer> inOrder(List<Step> steps, Set<String> cubed) {
    return IntStream.range(0, steps.size())
        .boxed()
        .filter(number -> !Collections.disjoint(tablesOf(steps.get(number)), cubed))
        .sorted(
            Comparator.<Integer, Boolean>comparing(number -> steps.get(number).rows() == null)
                .thenComparingInt(number -> -columns(steps.get(number))))
        .toList();
  }

  private static int columns(Step step) {
    return step.parameters().size()
        + step.keys().size()
        + (step.ranked() || step.unnamedKey() != null ? 1 : 0);
  }

  private static List<String> tablesOf(Step step) {
    return step.block().tables().map(TableInfo::name).distinct().sorted().toList();
  }

  private static Explained explain(ScanPlan others, PlannedStep step, int number) {
    if (!(step.plan() instanceof StepPlan.OnCube cube)) {
      return others.explainer().apply(number);
    }
    CubeRead read = cube.read();
    String node =
        "Cube(id=[%s], layout=[%s], depth=[%d])"
            .formatted(read.cube.id(), read.cube.definition().layout().kind(), read.depth());
    return new Explained(List.of(new Optimization(node, List.of(), read.depth())), read.depth());
  }
}
