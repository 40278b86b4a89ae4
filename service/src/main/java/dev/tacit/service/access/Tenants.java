package dev.tacit.service.access;

import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.service.store.Records;
import dev.tacit.service.tenant.Tenant;
import dev.tacit.service.web.Bodies;
import java.util.List;
import java.util.Optional;
import java.util.function.LongFunction;
import org.springframework.stereotype.Component;

/** The tenants of the service. */
@Component
public class Tenants {
  private final Records records;
  private final Audit audit;

  public Tenants(Records records, Audit audit) {
    this.records = records;
    this.audit = audit;
  }

  List<String> list() {
    return records.texts("SELECT id FROM tenants WHERE removed = 0").stream().sorted().toList();
  }

  Optional<Tenant> find(String name) {
    return Tenant.validName(name)
        ? records.find(
            "SELECT id FROM tenants WHERE id = ? AND removed = 0",
            (row, n) -> new Tenant(name),
            name)
        : Optional.empty();
  }

  public Tenant get(String name) {
    return find(name).orElseThrow(Tenants::unknown);
  }

  /** A removed tenant's audit log can still be read; {@link #change} refuses to change it. */
  Tenant presentOrRemoved(String name) {
    return Optional.of(name)
        .filter(Tenant::validName)
        .flatMap(
            id ->
                records.find("SELECT id FROM tenants WHERE id = ?", (row, n) -> new Tenant(id), id))
        .orElseThrow(Tenants::unknown);
  }

  void create(Caller caller, String name) {
    Bodies.require(
        Tenant.validName(name),
        "A tenant's name is up to 63 lower-case letters, digits and underscores, and starts with a"
            + " letter. Choose another.");
    records.atomically(
        () -> {
          if (records.update("INSERT INTO tenants (id) VALUES (?) ON CONFLICT DO NOTHING", name)
              == 1) {
            audit.record(caller, "create-tenant", name);
          }
          Bodies.require(
              find(name).isPresent(),
              "A removed tenant had that name, and names are not used twice. Choose another.");
        });
  }

  void remove(Caller caller, String name) {
    Tenant tenant = get(name);
    Bodies.require(
        !tenant.equals(Tenant.DEFAULT),
        "The default tenant is the admin token's, and stays. Name another.");
    change(
        tenant,
        version -> {
          Bodies.require(
              records
                  .number("SELECT version FROM stored_tables WHERE tenant = ? LIMIT 1", name)
                  .isEmpty(),
              "The tenant has tables. Drop them first.");
          records.update("UPDATE tenants SET removed = 1 WHERE id = ?", name);
          records.update("DELETE FROM tokens WHERE tenant = ?", name);
          records.update("DELETE FROM leases WHERE tenant = ?", name);
          records.update("DELETE FROM sequences WHERE tenant = ?", name);
          records.update("DELETE FROM grants WHERE grantee = ?", name);
          records.update("DELETE FROM declined WHERE grantee = ? OR owner = ?", name, name);
          audit.record(caller, "remove-tenant", name);
          return tenant;
        });
  }

  /**
   * Runs one of a tenant's changes, in one transaction and alone among all replicas, and gives it a
   * version higher than any before. Versions follow the clock, so that a catalog restored from a
   * backup repeats none that a client has cached.
   */
  public <T> T change(Tenant tenant, LongFunction<T> work) {
    return records.transaction(
        () -> {
          long now = Records.now();
          if (records.update(
                  "UPDATE tenants SET last_version = CASE WHEN last_version < ? THEN ? ELSE"
                      + " last_version + 1 END WHERE id = ? AND removed = 0",
                  now,
                  now,
                  tenant.id())
              == 0) {
            throw unknown();
          }
          return work.apply(
              records
                  .number("SELECT last_version FROM tenants WHERE id = ?", tenant.id())
                  .orElseThrow());
        });
  }

  private static TacitException unknown() {
    return new TacitException(
        ErrorCode.NOT_FOUND,
        "There is no such tenant. The holder of the admin token makes one with `tacit admin tenant"
            + " NAME`.");
  }
}
