package dev.tacit.service.table;

import dev.tacit.protocol.table.Snapshot;
import dev.tacit.protocol.table.TableInfo;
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

  Tables(Catalog catalog, Grants grants, Freshness freshness, Installation installation) {
    this.installation = installation;
    this.catalog = catalog;
    this.grants = grants;
    this.freshness = freshness;
  }

  public Snapshot snapshot(Tenant tenant) {
    Catalog.Listing own = catalog.listing(tenant);
    return new Snapshot(
        Stream.concat(own.tables().stream(), grants.tablesFor(tenant).stream())
            .map(StoredTable::info)
            .toList(),
        Ids.of(installation.id(), tenant.id()),
        own.logs());
  }

  StoredTable get(Tenant tenant, String name) {
    return find(tenant, name).orElseThrow(() -> TableInfo.unknown(name));
  }

  /** The tables at the given versions, which must be the current ones. */
  public List<StoredTable> pinned(Tenant tenant, Map<String, Long> versions) {
    List<StoredTable> tables = new ArrayList<>();
    versions.forEach(
        (name, version) -> {
          StoredTable table =
              find(tenant, name)
                  .filter(found -> Objects.equals(found.info().version(), version))
                  .orElseThrow(() -> TableInfo.changed(name));
          freshness.require(owner(tenant, name), ownName(name), table);
          tables.add(table);
        });
    return tables;
  }

  private Optional<StoredTable> find(Tenant tenant, String name) {
    return name.contains(".")
        ? grants.find(tenant, owner(tenant, name), ownName(name))
        : catalog.find(tenant, name);
  }

  private static Tenant owner(Tenant tenant, String name) {
    return name.contains(".")
        ? new Tenant(Catalog.lookupName(name.substring(0, name.indexOf('.'))))
        : tenant;
  }

  private static String ownName(String name) {
    return name.substring(name.indexOf('.') + 1);
  }
}
