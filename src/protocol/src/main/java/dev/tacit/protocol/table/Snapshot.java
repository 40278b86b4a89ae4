package dev.tacit.protocol.table;

import java.util.List;
import java.util.Optional;

/** The catalog at one moment. Every step of a query is planned against one snapshot. */
public record Snapshot(List<TableInfo> tables) {
  /**
   * Whether a view was built from the present versions of its tables. Any other table is current.
   */
  public boolean isCurrent(TableInfo view) {
    return view.sources().entrySet().stream()
        .allMatch(
            source ->
                find(source.getKey())
                    .filter(table -> table.version() == source.getValue())
                    .isPresent());
  }

  /** The materialized views that read a table. */
  public List<TableInfo> viewsOf(String table) {
    return tables.stream()
        .filter(view -> view.sources().keySet().stream().anyMatch(table::equalsIgnoreCase))
        .toList();
  }

  public Optional<TableInfo> find(String name) {
    return tables.stream().filter(table -> table.name().equalsIgnoreCase(name)).findFirst();
  }
}
