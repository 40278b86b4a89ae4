package dev.tacit.planner.scan;

import static java.util.Objects.requireNonNull;

import dev.tacit.planner.algebra.Block;
import dev.tacit.planner.algebra.Expr;
import dev.tacit.planner.algebra.SqlWriter;
import dev.tacit.planner.split.Query;
import dev.tacit.planner.split.Splitter;
import dev.tacit.planner.split.Step;
import dev.tacit.planner.split.Storage;
import dev.tacit.planner.sql.Resolved;
import dev.tacit.planner.view.View;
import dev.tacit.planner.view.Views;
import dev.tacit.protocol.circuit.Ring;
import dev.tacit.protocol.encrypted.TableRings;
import dev.tacit.protocol.encrypted.TableShape;
import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.plan.Limits;
import dev.tacit.protocol.table.Encryption;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Plans a query on encrypted tables, or refuses it with the statement that would let it run. */
public final class ScanPlanner {
  private final Resolved resolved;
  private final Setting setting;
  private final Views views;
  private final @Nullable Integer maxRows;
  // Why each source is listed.
  private final Map<Integer, Unfit> listed = new HashMap<>();

  /**
   * Takes what a plan depends on, all of which is public.
   *
   * @param shapes by name, of the query's encrypted tables and of the views
   * @param maxRows the row cap, or null if the user gave none
   * @param rings gives the ring of a name
   */
  public ScanPlanner(
      Resolved resolved,
      Map<String, TableShape> shapes,
      List<View> views,
      @Nullable Integer maxRows,
      Function<String, Ring> rings,
      Set<DepthRule> rules) {
    this.resolved = resolved;
    this.setting =
        new Setting(shapes, rings, rules, listed.keySet(), Objects.requireNonNullElse(maxRows, 0));
    this.views = new Views(views);
    this.maxRows = maxRows;
  }

  public ScanPlan plan() {
    while (true) {
      Query query =
          Splitter.split(
              resolved,
              new Storage(
                  setting.shapes(), views, Set.copyOf(listed.keySet()), ScanPlanner::masks));
      try {
        return new ScanPlan(query, steps(query));
      } catch (Unfit unfit) {
        if (listed.putIfAbsent(unfit.source, unfit) != null) {
          throw unfit.refusal;
        }
      }
    }
  }

  private static boolean masks(TableShape table, Expr condition) {
    try {
      new Conditions(new StoredColumns(table)).mask(new Claim(condition, true));
      return true;
    } catch (TacitException e) {
      return !Unfit.covers(e);
    }
  }

  private Map<Integer, StepPlan> steps(Query query) {
    Map<String, TableShape> shapes = setting.shapes();
    Map<String, TableShape> assumed = new TreeMap<>(shapes);
    while (true) {
      try {
        Map<Integer, StepPlan> steps = new TreeMap<>();
        for (int i = 0; i < query.steps().size(); i++) {
          if (query.steps().get(i).encrypted()) {
            steps.put(
                i,
                step(
                    query.steps().get(i),
                    new Setting(
                        assumed,
                        setting.rings(),
                        setting.rules(),
                        setting.listed(),
                        setting.givenRows())));
          }
        }
        if (!assumed.equals(shapes)) {
          throw deepen(
              assumed.values().stream()
                  .filter(table -> !table.equals(shapes.get(table.name())))
                  .toList(),
              shapes);
        }
        ScanLimits.require(
            steps.values().stream().flatMap(StepPlan::scans).mapToDouble(Scan::cpuSeconds).sum(),
            Limits.CPU_SECONDS,
            "seconds of CPU");
        return steps;
      } catch (Contraction.TooDeep e) {
        // Planning on with a deeper table finds the depth that really is enough, noise included.
        assumed.put(
            e.table, deeper(requireNonNull(assumed.get(e.table)), e.atLeast, setting.rings()));
      }
    }
  }

  private StepPlan step(Step step, Setting assumed) {
    Step.Rows rows = step.rows();
    if (rows == null) {
      return new StepPlanner(step.block(), assumed).plan();
    }
    Block.Stored source = (Block.Stored) step.block().from();
    Unfit unfit = listed.get(source.id());
    int cap =
        Objects.requireNonNullElse(
            maxRows, rows.answer() ? Limits.DEFAULT_ROWS : Limits.LISTED_ROWS);
    String overflow = "More than " + cap + " rows of " + source.table().name() + " match. ";
    if (unfit == null) {
      overflow +=
          step.provisional()
              ? "The client joins or filters them further. Narrow the query, or raise --max-rows."
              : "Add a LIMIT, or raise --max-rows.";
    } else {
      String remedy =
          Remedies.after(unfit, resolved.block(), setting.shape(source.table().name()), setting);
      // Without a condition this would download the table, which only the user may ask for.
      if (maxRows == null
          && rows.top() == null
          && step.block().where().stream().allMatch(condition -> condition.sources().isEmpty())) {
        throw new TacitException(unfit.refusal.code(), remedy);
      }
      overflow += "The client fetches them because no scan can do their part: " + remedy;
    }
    String error = overflow;
    return Unfit.blaming(source.id(), () -> new RowPlanner(step.block(), assumed))
        .plan(rows.top(), cap, error);
  }

  private static TableShape deeper(TableShape table, int depth, Function<String, Ring> rings) {
    Ring ring =
        TableRings.find(TableRings.security(rings.apply(table.encryption().ring())), depth)
            .orElseThrow(
                () ->
                    new TacitException(
                        ErrorCode.LIMIT_EXCEEDED,
                        "The query needs depth "
                            + depth
                            + " or more on "
                            + table.name()
                            + ", which no parameters of its security have. Use fewer or narrower"
                            + " conditions and factors."));
    return new TableShape(
        table.name(),
        table.rows(),
        new Encryption(table.encryption().keyId(), ring.name(), depth),
        table.columns(),
        table.sources());
  }

  private static TacitException deepen(List<TableShape> needed, Map<String, TableShape> actual) {
    return new TacitException(
        ErrorCode.LIMIT_EXCEEDED,
        needed.stream()
                .map(
                    table ->
                        "The query needs depth "
                            + table.encryption().depth()
                            + ", and "
                            + table.name()
                            + " has depth "
                            + requireNonNull(actual.get(table.name())).encryption().depth()
                            + ". ")
                .collect(Collectors.joining())
            + "Run: "
            + needed.stream()
                .map(
                    table ->
                        "ALTER TABLE "
                            + SqlWriter.name(table.name())
                            + " SET (depth = "
                            + table.encryption().depth()
                            + ")")
                .collect(Collectors.joining("; ")));
  }
}
