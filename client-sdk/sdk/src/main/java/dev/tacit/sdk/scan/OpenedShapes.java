package dev.tacit.sdk.scan;

import static java.util.Objects.requireNonNull;

import dev.tacit.protocol.encrypted.LogSize;
import dev.tacit.protocol.encrypted.TableShape;
import dev.tacit.protocol.table.Snapshot;
import dev.tacit.protocol.table.TableInfo;
import dev.tacit.sdk.prepared.CubeState;
import dev.tacit.sdk.vault.OpenTable;
import dev.tacit.sql.resolve.Resolved;
import dev.tacit.sql.view.View;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * What a plan needs of a query's tables, views and cubes, as they were when they were last opened.
 * It is all public, but for the definitions.
 */
record OpenedShapes(Map<TableInfo, Known> tables) {
  /** One of them. {@code cube} is null for a table or a view. */
  record Known(
      TableShape shape,
      @Nullable String definition,
      LogSize log,
      CubeState.Source source,
      @Nullable CubeState cube) {
    static Known of(TableInfo listed, OpenTable open) {
      return new Known(
          open.shape,
          open.definition,
          open.logSize().coarse(),
          CubeState.Source.of(open),
          listed.cube() ? CubeState.of(listed, open) : null);
    }
  }

  Map<String, TableShape> shapes() {
    return tables.values().stream()
        .filter(table -> table.cube == null)
        .collect(Collectors.toMap(table -> table.shape.name(), Known::shape));
  }

  /** Those that are not empty. */
  Map<String, LogSize> logs() {
    return tables.values().stream()
        .filter(table -> table.log.slots() > 0)
        .collect(Collectors.toMap(table -> table.shape.name(), Known::log));
  }

  List<View> views(List<TableInfo> listed, Snapshot snapshot) {
    return listed.stream()
        .flatMap(
            view ->
                View.of(
                    view,
                    Resolved.ofView(
                            requireNonNull(requireNonNull(tables.get(view)).definition), snapshot)
                        .block())
                    .stream())
        .toList();
  }

  List<CubeState> cubes() {
    return tables.values().stream()
        .map(Known::cube)
        .filter(Objects::nonNull)
        .sorted(Comparator.comparing(cube -> cube.listed().name()))
        .toList();
  }

  List<CubeState> currentCubes() {
    return cubes().stream().filter(cube -> whyBehind(cube).isEmpty()).toList();
  }

  Optional<String> whyBehind(CubeState cube) {
    return cube.whyBehind(
        name ->
            tables.values().stream()
                .filter(table -> table.shape.name().equals(name))
                .map(Known::source)
                .findFirst()
                .orElse(null));
  }
}
