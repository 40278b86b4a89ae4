package dev.tacit.sdk.prepared;

import static java.util.Objects.requireNonNull;

import dev.tacit.planner.prepared.CubeDefinition;
import dev.tacit.planner.prepared.CubeTemplate;
import dev.tacit.planner.prepared.StoredCube;
import dev.tacit.protocol.encrypted.CubeFiles;
import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.table.Snapshot;
import dev.tacit.protocol.table.TableInfo;
import dev.tacit.sdk.vault.OpenTable;
import dev.tacit.sdk.vault.TableKeys;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeSet;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * What planning needs of a cube that has been opened.
 *
 * @param builtFrom as in {@link OpenTable}
 */
public record CubeState(
    TableInfo listed,
    CubeDefinition definition,
    List<CubeFiles.Band> bands,
    Map<String, String> builtFrom) {
  /** What a cube depends on of a table: the id of its stored rows, and whether it has a log. */
  public record Source(String rows, boolean logged) {
    public static Source of(OpenTable table) {
      return new Source(table.lineage.rows(), table.logSize().slots() > 0);
    }
  }

  public static CubeState of(TableInfo listed, OpenTable cube) {
    return new CubeState(
        listed,
        CubeDefinition.parse(requireNonNull(cube.definition)),
        requireNonNull(cube.manifest.cube()).bands(),
        cube.builtFrom);
  }

  /** Why it may not be read; empty if it may. {@code tables} gives null for one that is gone. */
  public Optional<String> whyBehind(Function<String, @Nullable Source> tables) {
    for (String name : new TreeSet<>(builtFrom.keySet())) {
      Source table = tables.apply(name);
      if (table == null || !table.rows.equals(builtFrom.get(name))) {
        return Optional.of(name + " has changed since it was built");
      } else if (table.logged && !definition.followsLog()) {
        return Optional.of(
            "the latest changes to "
                + name
                + " are still in its log, which a cube with "
                + (definition.linear() ? "a gate" : "a join or a subquery")
                + " cannot follow");
      }
    }
    return Optional.empty();
  }

  /** Empty if its tables no longer have the columns that it read. */
  public Optional<CubeTemplate> template(Snapshot snapshot) {
    List<TableInfo> tables =
        builtFrom.keySet().stream()
            .sorted()
            .flatMap(name -> snapshot.find(name).stream())
            .filter(table -> table.encryption() != null)
            .toList();
    try {
      return Optional.of(new CubeTemplate(definition.template(), tables));
    } catch (TacitException e) {
      if (e.code().httpStatus() >= 500
          || e.code() == ErrorCode.CANCELLED
          || e.code() == ErrorCode.LIMIT_EXCEEDED) {
        throw e;
      }
      return Optional.empty();
    }
  }

  public Optional<StoredCube> stored(Snapshot snapshot, TableKeys keys) {
    return template(snapshot)
        .map(
            template ->
                new StoredCube(
                    listed.name(),
                    definition,
                    template,
                    keys.ring(requireNonNull(listed.encryption()).ring()),
                    bands));
  }
}
