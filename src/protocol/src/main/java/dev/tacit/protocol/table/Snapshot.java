package dev.tacit.protocol.table;

import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The catalog at one moment. Every step of a query is planned against one snapshot.
 *
 * @param catalog an id of the installation and the tenant, which a backup keeps
 */
public record Snapshot(List<TableInfo> tables, @Nullable String catalog) {
  /** Tables that belong to no service. */
  public Snapshot(List<TableInfo> tables) {
    this(tables, null);
  }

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
