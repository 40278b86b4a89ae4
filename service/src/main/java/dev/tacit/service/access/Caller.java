package dev.tacit.service.access;

import dev.tacit.protocol.admin.AccessRole;
import dev.tacit.service.store.Ids;
import dev.tacit.service.tenant.Tenant;

/**
 * Who sent a request.
 *
 * @param subject {@code token:NAME}, {@code oidc:SUBJECT}, or one of the service's own
 */
public record Caller(Tenant tenant, String subject, AccessRole role) {
  /** The holder of the admin token, who also manages tenants. */
  public static final Caller OPERATOR = new Caller(Tenant.DEFAULT, "operator", AccessRole.ADMIN);

  /** The service itself, at work for a tenant. */
  public static Caller service(Tenant tenant) {
    return new Caller(tenant, "service", AccessRole.ADMIN);
  }

  /** Names the identity, in a form that suits a folder. */
  public String id() {
    return Ids.of(tenant.id(), subject);
  }
}
