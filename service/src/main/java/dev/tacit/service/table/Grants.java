package dev.tacit.service.table;

import dev.tacit.protocol.admin.Grant;
import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.table.Policy;
import dev.tacit.protocol.table.RowProtection;
import dev.tacit.protocol.table.TableInfo;
import dev.tacit.service.access.Audit;
import dev.tacit.service.access.Caller;
import dev.tacit.service.access.Tenants;
import dev.tacit.service.store.Records;
import dev.tacit.service.tenant.Tenant;
import dev.tacit.service.web.Bodies;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** Lets one tenant query another's public table, which it sees as {@code OWNER.TABLE}. */
@Component
public class Grants {
  private static final String SELECT =
      "SELECT grantee, owner, lookup_name, version, terms, expires, EXISTS (SELECT 1 FROM declined"
          + " d WHERE d.grantee = g.grantee AND d.owner = g.owner AND d.lookup_name ="
          + " g.lookup_name) FROM grants g WHERE ";
  private static final int MAX_DAYS = 36_500;

  private final Records records;
  private final Catalog catalog;
  private final Tenants tenants;
  private final Audit audit;
  private final Budgets budgets;
  private final Estimates estimates;

  private record Stored(
      String grantee,
      Tenant owner,
      String table,
      long version,
      Grant.Terms terms,
      @Nullable Instant expires,
      boolean declined) {
    boolean holds() {
      return !declined && (expires == null || expires.toEpochMilli() > Records.now());
    }
  }

  Grants(
      Records records,
      Catalog catalog,
      Tenants tenants,
      Audit audit,
      Budgets budgets,
      Estimates estimates) {
    this.budgets = budgets;
    this.estimates = estimates;
    this.records = records;
    this.catalog = catalog;
    this.tenants = tenants;
    this.audit = audit;
  }

  Grant grant(Caller caller, String table, String grantee, Grant.Terms asked) {
    Tenant owner = caller.tenant();
    Bodies.require(
        !tenants.get(grantee).equals(owner),
        "A tenant reads its own tables without a grant. Name another, or use `tacit policy`.");
    Bodies.require(
        asked.published() == null || asked.published().stream().allMatch(Objects::nonNull),
        "A published column is null. Give names.");
    Bodies.require(
        !asked.rows() || asked.protection() == null,
        "A grant of rows protects none. Allow only aggregates, or leave the protection out.");
    Bodies.require(
        asked.days() == null || (asked.days() >= 1 && asked.days() <= MAX_DAYS),
        "A grant lasts from 1 to " + MAX_DAYS + " days. Give such a number, or none.");
    StoredTable rows = catalog.find(owner, table).orElseThrow(() -> TableInfo.unknown(table));
    Policy wanted =
        asked
            .policy(rows.info().columns())
            .and(new Policy(false, rows.info().policy().unpublished()));
    Grant.Terms terms =
        new Grant.Terms(
            asked.rows(),
            asked.published(),
            estimates.complete(wanted, rows).protection(),
            asked.days());
    return tenants.change(
        owner,
        version -> {
          TableInfo info =
              catalog.find(owner, table).orElseThrow(() -> TableInfo.unknown(table)).info();
          Bodies.require(
              info.encryption() == null,
              "Only the holder of its key can read an encrypted table. Grant a public one.");
          Policy.checkNames(
              Objects.requireNonNullElse(terms.published(), List.of()), info.columns());
          RowProtection.requireOneUnit(info.policy().protection(), terms.protection());
          records.update(
              "INSERT INTO grants VALUES (?, ?, ?, ?, ?, ?) ON CONFLICT (grantee, owner,"
                  + " lookup_name) DO UPDATE SET version = excluded.version, terms ="
                  + " excluded.terms, expires = excluded.expires",
              grantee,
              owner.id(),
              Catalog.lookupName(table),
              version,
              Records.json(terms),
              terms.days() == null
                  ? null
                  : Records.now() + Duration.ofDays(terms.days()).toMillis());
          audit.record(caller, "grant", info.name() + " to " + grantee + " " + Records.json(terms));
          return listed(stored(grantee, new TableName(owner, table)).orElseThrow(), "");
        });
  }

  /**
   * Refuses a policy whose noise protects another entity than that of one of the table's grants.
   */
  void requireOneUnit(Tenant owner, TableInfo table) {
    select("owner = ? AND lookup_name = ?", owner.id(), Catalog.lookupName(table.name()))
        .forEach(
            grant ->
                RowProtection.requireOneUnit(
                    table.policy().protection(), grant.terms.protection()));
  }

  /** It outlasts the grant, so that an owner cannot bring the table back by granting it again. */
  void decline(Caller caller, String table, boolean declined) {
    TableName name = TableName.of(caller.tenant(), table);
    Object[] key = {caller.tenant().id(), name.owner().id(), name.lookupName()};
    records.atomically(
        () -> {
          boolean changed =
              records.update(
                      declined
                          ? "INSERT INTO declined VALUES (?, ?, ?) ON CONFLICT DO NOTHING"
                          : "DELETE FROM declined WHERE grantee = ? AND owner = ? AND lookup_name ="
                              + " ?",
                      key)
                  == 1;
          if (stored(caller.tenant().id(), name).isEmpty() && (declined || !changed)) {
            throw unknown();
          } else if (changed) {
            String action = declined ? "decline-grant" : "accept-grant";
            audit.record(caller, action, table);
            audit.recordFor(name.owner(), caller, action, name.name());
          }
        });
  }

  private static TacitException unknown() {
    return new TacitException(
        ErrorCode.NOT_FOUND, "There is no such grant. List them with `tacit admin grant`.");
  }

  void revoke(Caller caller, String table, String grantee) {
    records.atomically(
        () -> {
          if (records.update(
                  "DELETE FROM grants WHERE grantee = ? AND owner = ? AND lookup_name = ?",
                  grantee,
                  caller.tenant().id(),
                  Catalog.lookupName(table))
              == 0) {
            throw unknown();
          }
          audit.record(caller, "revoke-grant", table + " from " + grantee);
        });
  }

  /** So that a later table of that name is not granted by accident. */
  void revokeAll(Tenant owner, String table) {
    records.update(
        "DELETE FROM grants WHERE owner = ? AND lookup_name = ?",
        owner.id(),
        Catalog.lookupName(table));
    budgets.reset(owner, table);
  }

  Grant.Listing listing(Tenant tenant) {
    return new Grant.Listing(
        select("owner = ? ORDER BY lookup_name, grantee", tenant.id()).stream()
            .map(grant -> listed(grant, ""))
            .toList(),
        select("grantee = ? ORDER BY owner, lookup_name", tenant.id()).stream()
            .map(grant -> listed(grant, grant.owner.id() + "."))
            .toList());
  }

  private Grant listed(Stored grant, String prefix) {
    return new Grant(
        prefix + grant.table,
        grant.grantee,
        grant.terms,
        grant.expires,
        budgets.spent(new Tenant(grant.grantee), new TableName(grant.owner, grant.table)),
        grant.declined);
  }

  List<StoredTable> tablesFor(Tenant grantee) {
    return select("grantee = ? ORDER BY owner, lookup_name", grantee.id()).stream()
        .flatMap(grant -> seen(grant).stream())
        .toList();
  }

  Optional<StoredTable> find(Tenant grantee, TableName table) {
    return stored(grantee.id(), table).flatMap(this::seen);
  }

  private Optional<Stored> stored(String grantee, TableName table) {
    return select(
            "grantee = ? AND owner = ? AND lookup_name = ?",
            grantee,
            table.owner().id(),
            table.lookupName())
        .stream()
        .findFirst();
  }

  /** Both versions are the owner's, so the larger changes whenever the table or the terms do. */
  private Optional<StoredTable> seen(Stored grant) {
    return catalog
        .find(grant.owner, grant.table)
        .filter(table -> grant.holds())
        // The table may have been dropped and made again since the grant was read.
        .filter(
            table ->
                select(
                        "grantee = ? AND owner = ? AND version = ?",
                        grant.grantee,
                        grant.owner.id(),
                        grant.version)
                    .contains(grant))
        .map(
            table ->
                table.as(
                    grant.owner.id() + "." + table.info().name(),
                    Math.max(grant.version, table.info().version()),
                    table.info().policy().and(grant.terms.policy(table.info().columns()))));
  }

  private List<Stored> select(String condition, Object... arguments) {
    return records.list(
        SELECT + condition,
        (row, n) ->
            new Stored(
                row.getString(1),
                new Tenant(row.getString(2)),
                row.getString(3),
                row.getLong(4),
                Records.parse(row.getString(5), Grant.Terms.class),
                row.getObject(6) == null ? null : Instant.ofEpochMilli(row.getLong(6)),
                row.getBoolean(7)),
        arguments);
  }
}
