package dev.tacit.service.table;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.service.store.Records;
import dev.tacit.service.tenant.Tenant;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.springframework.stereotype.Component;

/** The versions of each tenant's own tables. Names are matched without regard to case. */
@Component
public class Catalog {
  private final Records records;

  // A version never changes, so this is right on every replica.
  private final Cache<Version, Parsed> parsed =
      Caffeine.newBuilder()
          .maximumWeight(Runtime.getRuntime().maxMemory() / 16)
          .expireAfterAccess(Duration.ofMinutes(2))
          .weigher((Version version, Parsed table) -> table.characters)
          .build();

  private record Version(Tenant tenant, long number) {}

  private record Parsed(StoredTable table, int characters) {}

  public Catalog(Records records) {
    this.records = records;
  }

  /** No name has a NUL, which PostgreSQL would refuse. */
  public static String lookupName(String name) {
    return name.toLowerCase(Locale.ROOT).replace('\0', '?');
  }

  public List<StoredTable> list(Tenant tenant) {
    return current(tenant, "SELECT version FROM stored_tables WHERE tenant = ?", tenant.id());
  }

  public Optional<StoredTable> find(Tenant tenant, String name) {
    return current(
            tenant,
            "SELECT version FROM stored_tables WHERE tenant = ? AND lookup_name = ?",
            tenant.id(),
            lookupName(name))
        .stream()
        .findFirst();
  }

  /** A version that is current or pinned. */
  public Optional<StoredTable> version(Tenant tenant, long number) {
    Version version = new Version(tenant, number);
    Optional<Parsed> found = Optional.ofNullable(parsed.getIfPresent(version));
    if (found.isEmpty()) {
      found =
          records.find(
              "SELECT definition FROM table_versions WHERE tenant = ? AND version = ?",
              (row, n) -> parse(row.getString(1)),
              tenant.id(),
              number);
      found.ifPresent(table -> parsed.put(version, table));
    }
    return found.map(Parsed::table);
  }

  /** The caller holds the tenant's lock. */
  void put(Tenant tenant, StoredTable table) {
    String name = lookupName(table.info().name());
    long version = table.info().version();
    records.update(
        "INSERT INTO table_versions VALUES (?, ?, ?, ?)",
        tenant.id(),
        version,
        name,
        Records.json(table));
    records.update(
        "INSERT INTO stored_tables (tenant, lookup_name, version) VALUES (?, ?, ?) ON CONFLICT"
            + " (tenant, lookup_name) DO UPDATE SET version = excluded.version"
            + (table.copy() == null ? ", checked = NULL, refresh_at = NULL" : ""),
        tenant.id(),
        name,
        version);
  }

  void remove(Tenant tenant, String name) {
    records.update(
        "DELETE FROM stored_tables WHERE tenant = ? AND lookup_name = ?",
        tenant.id(),
        lookupName(name));
  }

  long count(Tenant tenant) {
    return records
        .number("SELECT COUNT(*) FROM stored_tables WHERE tenant = ?", tenant.id())
        .orElseThrow();
  }

  /** Reads again if a version is replaced and collected between the two lookups. */
  private List<StoredTable> current(Tenant tenant, String sql, Object... arguments) {
    for (List<Long> before = List.of(); ; ) {
      List<Long> versions = records.list(sql, (row, n) -> row.getLong(1), arguments);
      List<StoredTable> tables =
          versions.stream()
              .flatMap(number -> version(tenant, number).stream())
              .sorted(Comparator.comparing(table -> lookupName(table.info().name())))
              .toList();
      if (tables.size() == versions.size()) {
        return tables;
      }
      if (versions.equals(before)) {
        throw new TacitException(
            ErrorCode.CONFIGURATION,
            "The catalog lacks a table's definition. Restore it from a backup.");
      }
      before = versions;
    }
  }

  private static Parsed parse(String definition) {
    StoredTable table = Records.parse(definition, StoredTable.class);
    if (table.format() != StoredTable.FORMAT) {
      throw new TacitException(
          ErrorCode.CONFIGURATION,
          "The catalog has a table of format "
              + table.format()
              + ", which this build does not read. Upgrade Tacit.");
    }
    return new Parsed(table, definition.length());
  }
}
