package dev.tacit.protocol.table;

import java.util.List;
import java.util.Optional;

/** The catalog at one moment. Every step of a query is planned against one snapshot. */
public record Snapshot(List<TableInfo> tables) {
  public Optional<TableInfo> find(String name) {
    return tables.stream().filter(table -> table.name().equalsIgnoreCase(name)).findFirst();
  }
}
