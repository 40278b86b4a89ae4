package dev.tacit.sdk;

import static dev.tacit.sdk.http.AdminApi.path;

import dev.tacit.protocol.admin.AuditEntry;
import dev.tacit.protocol.admin.Grant;
import dev.tacit.protocol.admin.Link;
import dev.tacit.protocol.admin.TenantList;
import dev.tacit.protocol.admin.Token;
import dev.tacit.protocol.admin.TokenRequest;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.sdk.http.AdminApi;
import dev.tacit.sdk.http.Environment;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Manages a service: tenants, tokens, grants, linked tables and the audit log. It holds no key.
 * Every method fails with {@link TacitException}.
 *
 * <p>Where a method takes a tenant, null is the caller's own; only the service's admin token may
 * name another.
 */
public final class TacitAdmin {
  private final AdminApi api;

  private TacitAdmin(AdminApi api) {
    this.api = api;
  }

  /** Connects as {@link TacitClient#connect()} does. */
  public static TacitAdmin connect() {
    return connect(System.getenv());
  }

  public static TacitAdmin connect(Map<String, String> variables) {
    return new TacitAdmin(new AdminApi(new Environment(variables).api()));
  }

  public List<String> tenants() {
    return api.get("/admin/tenants", TenantList.class).tenants();
  }

  /** Does nothing if the tenant exists. */
  public void createTenant(String name) {
    api.put(path("/admin/tenants/%s", name));
  }

  /**
   * Removes a tenant that has no tables, with its tokens and keys. Its name cannot be used again.
   */
  public void removeTenant(String name) {
    api.delete(path("/admin/tenants/%s", name));
  }

  public List<Token> tokens(@Nullable String tenant) {
    return api.get("/admin/tokens" + of("?", tenant), Token.Listing.class).tokens();
  }

  /** The only time that the token's secret is given. */
  public Token createToken(@Nullable String tenant, TokenRequest request) {
    return api.post("/admin/tokens" + of("?", tenant), request, Token.class);
  }

  public void revokeToken(@Nullable String tenant, String id) {
    api.delete(path("/admin/tokens/%s", id) + of("?", tenant));
  }

  /** The grants that the caller's tenant has made. */
  public List<Grant> grants() {
    return api.get("/admin/grants", Grant.Listing.class).grants();
  }

  /** Those made to it, with their tables as {@code OWNER.TABLE}. */
  public List<Grant> grantsReceived() {
    return api.get("/admin/grants", Grant.Listing.class).received();
  }

  /**
   * Hides a granted table from the caller's tenant, whatever its owner grants later, until it is
   * accepted.
   */
  public void declineGrant(String table) {
    api.put(path("/admin/declined/%s", table));
  }

  /** Undoes {@link #declineGrant}. */
  public void acceptGrant(String table) {
    api.delete(path("/admin/declined/%s", table));
  }

  /** Lets another tenant query a public table as {@code OWNER.TABLE}, or replaces the terms. */
  public Grant grant(String table, String tenant, Grant.Terms terms) {
    return api.put(path("/admin/grants/%s/%s", table, tenant), terms, Grant.class);
  }

  public void revokeGrant(String table, String tenant) {
    api.delete(path("/admin/grants/%s/%s", table, tenant));
  }

  /** The next entries after that id, from the oldest; none once the log is read to its end. */
  public List<AuditEntry> audit(@Nullable String tenant, long after) {
    return api.get("/admin/audit?after=" + after + of("&", tenant), AuditEntry.Page.class)
        .entries();
  }

  /** Makes a public table that follows a PostgreSQL table, and copies it for the first time. */
  public Link.Status link(String table, Link link) {
    return api.put(path("/tables/%s/link", table), link, Link.Status.class);
  }

  public Link.Status linkStatus(String table) {
    return api.get(path("/tables/%s/link", table), Link.Status.class);
  }

  /** Reads a linked table's source now. */
  public Link.Status refresh(String table) {
    return api.post(path("/tables/%s/link/refresh", table), Map.of(), Link.Status.class);
  }

  private static String of(String separator, @Nullable String tenant) {
    return tenant == null ? "" : separator + path("tenant=%s", tenant);
  }
}
