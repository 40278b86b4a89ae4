package dev.tacit.protocol.table;

import com.google.common.collect.Maps;
import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.SqlState;
import dev.tacit.protocol.error.TacitException;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The catalog at one moment. Every step of a query is planned against one snapshot.
 *
 * @param catalog an id of the installation and the tenant, which a backup keeps
 * @param logs by the name of each encrypted table whose log is not empty
 */
public record Snapshot(
    List<TableInfo> tables,
    @Nullable String catalog,
    Map<String, LogHead> logs,
    Capacity capacity) {
  public Snapshot {
    capacity = Objects.requireNonNullElse(capacity, Capacity.DEFAULT);
    logs = Objects.requireNonNullElse(logs, Map.of());
  }

  public Snapshot(List<TableInfo> tables, @Nullable String catalog, Map<String, LogHead> logs) {
    this(tables, catalog, logs, Capacity.DEFAULT);
  }

  /** Tables that belong to no service. */
  public Snapshot(List<TableInfo> tables) {
    this(tables, null, Map.of());
  }

  public TableInfo require(String name) {
    return find(name).orElseThrow(() -> TableInfo.unknown(name));
  }

  public LogHead log(String table) {
    return logs.getOrDefault(table, LogHead.EMPTY);
  }

  /** With that version of a table in place of any other. */
  public Snapshot with(TableInfo table, LogHead log) {
    Snapshot others = without(table.name());
    Map<String, LogHead> ends = new HashMap<>(others.logs);
    if (log.records() > 0) {
      ends.put(table.name(), log);
    }
    return new Snapshot(
        Stream.concat(others.tables.stream(), Stream.of(table))
            .sorted(Comparator.comparing(TableInfo::name, String.CASE_INSENSITIVE_ORDER))
            .toList(),
        catalog,
        ends,
        capacity);
  }

  public Snapshot without(String name) {
    return new Snapshot(
        tables.stream().filter(table -> !table.name().equalsIgnoreCase(name)).toList(),
        catalog,
        Map.copyOf(Maps.filterKeys(logs, table -> !table.equalsIgnoreCase(name))),
        capacity);
  }

  /** Whether a materialized view lacks what the log of one of its tables has. */
  public boolean hasLogsUnder(TableInfo view) {
    return view.sources().keySet().stream().anyMatch(logs::containsKey);
  }

  /** The tables as a query must take them: a log may have a NULL where no stored row has. */
  public Snapshot withLogs() {
    return new Snapshot(
        tables.stream()
            .filter(table -> !table.cube())
            .map(table -> logs.containsKey(table.name()) ? table.allNullable() : table)
            .toList(),
        catalog,
        logs,
        capacity);
  }

  /** The materialized views that read a table. */
  public List<TableInfo> viewsOf(String table) {
    return builtFrom(table).stream().filter(TableInfo::view).toList();
  }

  public List<TableInfo> cubesOf(String table) {
    return builtFrom(table).stream().filter(TableInfo::cube).toList();
  }

  /** The cubes that read no other tables than those. */
  public List<TableInfo> cubesWithin(Set<String> names) {
    return tables.stream()
        .filter(table -> table.cube() && names.containsAll(table.sources().keySet()))
        .toList();
  }

  /** The materialized views and the cubes that read a table. */
  public List<TableInfo> builtFrom(String table) {
    return tables.stream()
        .filter(view -> view.sources().keySet().stream().anyMatch(table::equalsIgnoreCase))
        .toList();
  }

  /** The views of either kind that name a table or a view. */
  public List<TableInfo> dependentsOf(String table) {
    return Stream.concat(
            viewsOf(table).stream(),
            tables.stream()
                .filter(
                    view ->
                        view.reads() != null
                            && view.reads().stream().anyMatch(table::equalsIgnoreCase)))
        .toList();
  }

  /** Refuses to let a table go while views name it. */
  public void requireNoDependents(String table) {
    List<TableInfo> views = dependentsOf(table);
    if (!views.isEmpty()) {
      throw new TacitException(
              ErrorCode.BAD_REQUEST,
              (views.stream().allMatch(TableInfo::view)
                      ? "Materialized views hold rows of "
                      : "Views depend on ")
                  + table
                  + ". Run: "
                  + views.stream()
                      .map(
                          view ->
                              "DROP "
                                  + (view.view() ? "MATERIALIZED " : "")
                                  + "VIEW \""
                                  + view.name()
                                  + '"')
                      .collect(Collectors.joining("; ")))
          .as(SqlState.DEPENDENT_OBJECTS);
    }
  }

  public Optional<TableInfo> find(String name) {
    return tables.stream().filter(table -> table.name().equalsIgnoreCase(name)).findFirst();
  }
}
