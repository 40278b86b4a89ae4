package dev.tacit.service.table;

import dev.tacit.service.tenant.Tenant;

/** A table as its owner knows it. */
public record TableName(Tenant owner, String name) {
  /** Of the name that a tenant writes: a granted table is {@code OWNER.TABLE}. */
  public static TableName of(Tenant tenant, String written) {
    int dot = written.indexOf('.');
    return new TableName(
        dot < 0 ? tenant : new Tenant(Catalog.lookupName(written.substring(0, dot))),
        written.substring(dot + 1));
  }

  String lookupName() {
    return Catalog.lookupName(name);
  }
}
