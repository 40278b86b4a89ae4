package dev.tacit.sdk.change;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import dev.tacit.planner.prepared.CubeCells;
import dev.tacit.planner.prepared.CubeDefinition;
import dev.tacit.planner.prepared.CubeDraft;
import dev.tacit.planner.prepared.CubeTemplate;
import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.table.TableInfo;
import dev.tacit.sdk.call.Activity;
import dev.tacit.sdk.log.Corrections;
import dev.tacit.sdk.log.NumberedRow;
import dev.tacit.sdk.prepared.CubeState;
import dev.tacit.sdk.transaction.Transaction;
import dev.tacit.sdk.vault.CubeBlobs;
import dev.tacit.sdk.vault.OpenTable;
import dev.tacit.sdk.vault.Vault;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Keeps prepared cubes in step with their tables, and lists and drops them. */
public final class CubeUpkeep {
  /** Why one cube cannot be built, while its tables and the others are sound. */
  static final Set<ErrorCode> REFUSALS =
      Set.of(ErrorCode.LIMIT_EXCEEDED, ErrorCode.UNSUPPORTED, ErrorCode.ARITHMETIC);

  private CubeUpkeep() {}

  /** Folds the logs of those tables in a commit of its own, after which their cubes follow. */
  static void fold(
      Vault vault, Collection<String> tables, ChangeProgress progress, Activity activity) {
    Autocommit.run(
        vault,
        progress,
        activity,
        work -> tables.stream().map(table -> Fold.run(work, table)).toList());
  }

  /** Makes a cube fit for a query. */
  static void renew(Vault vault, String name, Activity activity) {
    vault
        .store
        .snapshot(activity)
        .find(name)
        .ifPresent(cube -> fold(vault, cube.sources().keySet(), ChangeProgress.IGNORED, activity));
    Autocommit.run(
        vault,
        ChangeProgress.IGNORED,
        activity,
        work -> {
          follow(work, List.of(name), List.of())
              .values()
              .forEach(
                  refusal -> {
                    throw refusal;
                  });
          return true;
        });
  }

  static boolean hasOtherRows(Workspace work, CubeState cube) {
    return cube.whyBehind(
            name ->
                work.find(name).map(table -> CubeState.Source.of(table.withoutLog())).orElse(null))
        .isPresent();
  }

  /**
   * Builds anew those of the cubes whose tables have other stored rows, and returns the refusals by
   * id.
   */
  static Map<String, TacitException> follow(
      Workspace work, List<String> names, List<Transaction.Folded> folds) {
    return rebuild(
        work,
        states(work, names).stream().filter(cube -> hasOtherRows(work, cube)).toList(),
        folds);
  }

  /** Builds the cubes anew under the keys that their tables have now. */
  static Map<String, TacitException> rotate(Workspace work, List<String> names) {
    return rebuild(work, states(work, names), List.of());
  }

  private static List<CubeState> states(Workspace work, List<String> names) {
    return names.stream()
        .flatMap(name -> work.snapshot().find(name).stream())
        .filter(work.vault::hasKey)
        .map(cube -> CubeState.of(cube, work.open(cube)))
        .toList();
  }

  private static Map<String, TacitException> rebuild(
      Workspace work, List<CubeState> cubes, List<Transaction.Folded> folds) {
    Map<CubeState, CubeTemplate> templates = new LinkedHashMap<>();
    for (CubeState cube : cubes) {
      cube.template(work.snapshot())
          .ifPresentOrElse(
              template -> templates.put(cube, template),
              () -> {
                work.transaction.drop(cube.listed());
                work.progress.note(
                    "Cube "
                        + cube.listed().cubeId()
                        + " is dropped, since its tables no longer have its columns.");
              });
    }
    Map<String, TacitException> refusals = new LinkedHashMap<>();
    try (CubeSources sources =
        new CubeSources(
            work,
            templates.entrySet().stream()
                .filter(cube -> changes(work, cube.getKey(), folds).isEmpty())
                .map(cube -> cube.getValue().whole())
                .toList())) {
      templates.forEach(
          (cube, template) -> {
            work.progress.note("Building the cube " + cube.listed().cubeId() + " again.");
            CubeDefinition before = cube.definition();
            try {
              CubeCells cells =
                  changes(work, cube, folds)
                      .map(changes -> changed(work, cube, template, changes))
                      .orElseGet(() -> sources.cells(template));
              CubeDraft draft =
                  CubeDraft.of(
                      cells,
                      CubeWriter.choices(
                          work, template, before.gate(), true, CubeDraft.Choices.ALL_KINDS),
                      before);
              new CubeWriter(work, sources, draft, before).write();
            } catch (TacitException e) {
              if (!REFUSALS.contains(e.code())) {
                throw e;
              }
              refusals.put(
                  cube.listed().cubeId(),
                  e.after("Cube " + cube.listed().cubeId() + " cannot be built again. "));
            }
          });
    }
    return refusals;
  }

  /**
   * How its one table has changed, if that is known and the cube keeps the records to add it to.
   */
  private static Optional<Corrections> changes(
      Workspace work, CubeState cube, List<Transaction.Folded> folds) {
    if (cube.definition().recordBytes() == 0) {
      return Optional.empty();
    }
    Map.Entry<String, String> source = cube.builtFrom().entrySet().iterator().next();
    String rows = work.open(source.getKey()).lineage.rows();
    return rows.equals(source.getValue())
        ? Optional.of(Corrections.of(List.of(), 0))
        : folds.stream()
            .filter(fold -> fold.before().equals(source.getValue()) && fold.after().equals(rows))
            .map(Transaction.Folded::changes)
            .findFirst();
  }

  private static CubeCells changed(
      Workspace work, CubeState cube, CubeTemplate template, Corrections changes) {
    OpenTable stored = work.open(cube.listed());
    return CubeCells.changed(
        template,
        cube.definition().sizes(),
        work.vault.cubes.outline(stored),
        CubeBlobs.records(stored),
        Lists.transform(changes.added(), NumberedRow::values),
        changes.removed().values());
  }

  /** Those that the keyring opens. */
  public static List<ListedCube> list(Workspace work) {
    return states(
            work,
            work.snapshot().tables().stream().filter(TableInfo::cube).map(TableInfo::name).toList())
        .stream()
        .map(
            cube -> {
              OpenTable stored = work.open(cube.listed());
              CubeDefinition definition = cube.definition();
              long planes = requireNonNull(stored.manifest.cube()).planeBytes(stored.key.ring());
              return new ListedCube(
                  cube.listed().cubeId(),
                  definition.template(),
                  definition.layout().kind(),
                  planes + definition.outlineBytes() + definition.recordBytes(),
                  cube.whyBehind(name -> work.find(name).map(CubeState.Source::of).orElse(null))
                      .orElse(null));
            })
        .toList();
  }

  public static void drop(Workspace work, String id) {
    work.transaction.drop(
        work.snapshot()
            .find(TableInfo.CUBE_PREFIX + id)
            .orElseThrow(
                () ->
                    new TacitException(
                        ErrorCode.NOT_FOUND,
                        "There is no cube of that id. `tacit prepare --list` lists them.")));
  }
}
