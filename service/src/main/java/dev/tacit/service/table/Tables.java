package dev.tacit.service.table;

import dev.tacit.protocol.table.Snapshot;
import dev.tacit.protocol.table.TableInfo;
import dev.tacit.service.config.Capacities;
import dev.tacit.service.config.ServiceSettings;
import dev.tacit.service.store.Ids;
import dev.tacit.service.store.Installation;
import dev.tacit.service.tenant.Tenant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.springframework.stereotype.Component;

/** The tables that a tenant can query: its own, and those granted to it. */
@Component
public class Tables {
  private final Catalog catalog;
  private final Grants grants;
  private final Freshness freshness;
  private final Installation installation;
  private final ServiceSettings settings;

  Tables(
      Catalog catalog,
      Grants grants,
      Freshness freshness,
      Installation installation,
      ServiceSettings settings) {
    this.installation = installation;
    this.settings = settings;
    this.catalog = catalog;
    this.grants = grants;
    this.freshness = freshness;
  }

  public Snapshot snapshot(Tenant tenant) {
    return snapshot(tenant, false);
  }

  /** A {@code writer} may export its tenant's tables, and so sees how many rows they have. */
  Snapshot snapshot(Tenant tenant, boolean writer) {
    Catalog.Listing own = catalog.listing(tenant);
    return new Snapshot(
        Stream.concat(
                own.tables().stream().map(table -> shown(table.info(), writer)),
                grants.tablesFor(tenant).stream().map(table -> table.info().coarse()))
            .toList(),
        Ids.of(installation.id(), tenant.id()),
        own.logs(),
        Capacities.of(settings));
  }

  TableInfo get(Tenant tenant, String name, boolean writer) {
    return shown(
        find(tenant, name).orElseThrow(() -> TableInfo.unknown(name)).info(),
        writer && !name.contains("."));
  }

  private static TableInfo shown(TableInfo table, boolean writer) {
    return writer ? table.coarse().withRows(table.rows()) : table.coarse();
  }

  /** The tables at the given versions, which must be the current ones, as plans may know them. */
  public List<StoredTable> pinned(Tenant tenant, Map<String, Long> versions) {
    List<StoredTable> tables = new ArrayList<>();
    versions.forEach(
        (name, version) -> {
          StoredTable table =
              find(tenant, name)
                  .filter(found -> Objects.equals(found.info().version(), version))
                  .orElseThrow(() -> TableInfo.changed(name));
          TableName own = TableName.of(tenant, name);
          freshness.require(own.owner(), own.name(), table);
          tables.add(table.coarse());
        });
    return tables;
  }

  private Optional<StoredTable> find(Tenant tenant, String name) {
    return name.contains(".")
        ? grants.find(tenant, TableName.of(tenant, name))
        : catalog.find(tenant, name);
  }
}
