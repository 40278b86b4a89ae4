package dev.tacit.service.table;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.table.LogHead;
import dev.tacit.service.store.Lease;
import dev.tacit.service.store.Records;
import dev.tacit.service.tenant.Tenant;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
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

  /** Tables, and where their logs ended at the same moment. */
  public record Listing(List<StoredTable> tables, Map<String, LogHead> logs) {}

  private record Entry(long version, LogHead log) {}

  private record Parsed(StoredTable table, int characters) {}

  public Catalog(Records records) {
    this.records = records;
  }

  /** No name has a NUL, which PostgreSQL would refuse. */
  public static String lookupName(String name) {
    return name.toLowerCase(Locale.ROOT).replace('\0', '?');
  }

  public List<StoredTable> list(Tenant tenant) {
    return listing(tenant).tables;
  }

  public Listing listing(Tenant tenant) {
    return current(tenant, "", tenant.id());
  }

  public Optional<StoredTable> find(Tenant tenant, String name) {
    return listing(tenant, name).tables.stream().findFirst();
  }

  /** Of one table, or of none. */
  Listing listing(Tenant tenant, String name) {
    return current(tenant, " AND lookup_name = ?", tenant.id(), lookupName(name));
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

  /** Keeps a version, for the upload's life unless it becomes the current one. */
  void add(Tenant tenant, StoredTable table, @Nullable Lease upload) {
    records.update(
        "INSERT INTO table_versions VALUES (?, ?, ?, ?, ?) ON CONFLICT DO NOTHING",
        tenant.id(),
        table.info().version(),
        lookupName(table.info().name()),
        Records.json(table),
        upload == null ? null : upload.id());
  }

  /** A version that the upload has staged. */
  Optional<StoredTable> staged(Lease upload, long version) {
    return records
        .number(
            "SELECT version FROM table_versions WHERE tenant = ? AND version = ? AND upload = ?",
            upload.tenant().id(),
            version,
            upload.id())
        .flatMap(found -> version(upload.tenant(), found));
  }

  /** Makes a version the current one. The caller holds the tenant's lock. */
  void put(Tenant tenant, StoredTable table) {
    String name = lookupName(table.info().name());
    long version = table.info().version();
    add(tenant, table, null);
    records.update(
        "UPDATE table_versions SET upload = NULL WHERE tenant = ? AND version = ?",
        tenant.id(),
        version);
    records.update(
        "INSERT INTO stored_tables (tenant, lookup_name, version) VALUES (?, ?, ?) ON CONFLICT"
            + " (tenant, lookup_name) DO UPDATE SET version = excluded.version, log_records = 0,"
            + " log_last = '', log_bytes = 0"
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
  private Listing current(Tenant tenant, String narrowing, Object... arguments) {
    for (List<Entry> before = List.of(); ; ) {
      List<Entry> versions =
          records.list(
              "SELECT version, log_records, log_last FROM stored_tables WHERE tenant = ?"
                  + narrowing,
              (row, n) -> new Entry(row.getLong(1), new LogHead(row.getInt(2), row.getString(3))),
              arguments);
      List<StoredTable> tables = new ArrayList<>();
      Map<String, LogHead> logs = new TreeMap<>();
      for (Entry entry : versions) {
        version(tenant, entry.version)
            .ifPresent(
                table -> {
                  tables.add(table);
                  if (entry.log.records() > 0) {
                    logs.put(table.info().name(), entry.log);
                  }
                });
      }
      if (tables.size() == versions.size()) {
        tables.sort(Comparator.comparing(table -> lookupName(table.info().name())));
        return new Listing(tables, logs);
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
