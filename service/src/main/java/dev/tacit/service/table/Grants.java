package dev.tacit.service.table;

import dev.tacit.protocol.admin.Grant;
import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.table.Policy;
import dev.tacit.protocol.table.TableInfo;
import dev.tacit.service.access.Audit;
import dev.tacit.service.access.Caller;
import dev.tacit.service.access.Tenants;
import dev.tacit.service.store.Records;
import dev.tacit.service.tenant.Tenant;
import dev.tacit.service.web.Bodies;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.springframework.stereotype.Component;

/** Lets one tenant query another's public table, which it sees as {@code OWNER.TABLE}. */
@Component
public class Grants {
  private static final String SELECT =
      "SELECT grantee, owner, lookup_name, version, terms FROM grants WHERE ";

  private final Records records;
  private final Catalog catalog;
  private final Tenants tenants;
  private final Audit audit;

  private record Stored(
      String grantee, Tenant owner, String table, long version, Grant.Terms terms) {}

  public Grants(Records records, Catalog catalog, Tenants tenants, Audit audit) {
    this.records = records;
    this.catalog = catalog;
    this.tenants = tenants;
    this.audit = audit;
  }

  Grant grant(Caller caller, String table, String grantee, Grant.Terms terms) {
    Tenant owner = caller.tenant();
    Bodies.require(
        !tenants.get(grantee).equals(owner),
        "A tenant reads its own tables without a grant. Name another, or use `tacit policy`.");
    Bodies.require(
        terms.published() == null || terms.published().stream().allMatch(Objects::nonNull),
        "A published column is null. Give names.");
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
          records.update(
              "INSERT INTO grants VALUES (?, ?, ?, ?, ?) ON CONFLICT (grantee, owner, lookup_name)"
                  + " DO UPDATE SET version = excluded.version, terms = excluded.terms",
              grantee,
              owner.id(),
              Catalog.lookupName(table),
              version,
              Records.json(terms));
          audit.record(caller, "grant", info.name() + " to " + grantee + " " + Records.json(terms));
          return new Grant(Catalog.lookupName(table), grantee, terms);
        });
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
            throw new TacitException(
                ErrorCode.NOT_FOUND, "There is no such grant. List them with `tacit admin grant`.");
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
  }

  List<Grant> madeBy(Tenant owner) {
    return select("owner = ? ORDER BY lookup_name, grantee", owner.id()).stream()
        .map(grant -> new Grant(grant.table, grant.grantee, grant.terms))
        .toList();
  }

  List<StoredTable> tablesFor(Tenant grantee) {
    return select("grantee = ? ORDER BY owner, lookup_name", grantee.id()).stream()
        .flatMap(grant -> seen(grant).stream())
        .toList();
  }

  Optional<StoredTable> find(Tenant grantee, Tenant owner, String table) {
    return select(
            "grantee = ? AND owner = ? AND lookup_name = ?",
            grantee.id(),
            owner.id(),
            Catalog.lookupName(table))
        .stream()
        .findFirst()
        .flatMap(this::seen);
  }

  /** Both versions are the owner's, so the larger changes whenever the table or the terms do. */
  private Optional<StoredTable> seen(Stored grant) {
    return catalog
        .find(grant.owner, grant.table)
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
                Records.parse(row.getString(5), Grant.Terms.class)),
        arguments);
  }
}
