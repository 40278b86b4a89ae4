package dev.tacit.service.access;

import dev.tacit.protocol.admin.AuditEntry;
import dev.tacit.protocol.admin.TenantList;
import dev.tacit.protocol.admin.Token;
import dev.tacit.protocol.admin.TokenRequest;
import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.service.tenant.Tenant;
import dev.tacit.service.web.Bodies;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.media.Content;
import io.swagger.v3.oas.annotations.media.Schema;
import java.io.InputStream;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpStatus;
import org.springframework.security.core.annotation.AuthenticationPrincipal;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.PutMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;

@RestController
@RequestMapping("/v1/admin")
class AccessController {
  private final Tenants tenants;
  private final Tokens tokens;
  private final Audit audit;

  AccessController(Tenants tenants, Tokens tokens, Audit audit) {
    this.tenants = tenants;
    this.tokens = tokens;
    this.audit = audit;
  }

  @GetMapping("/tenants")
  @Operation(summary = "List the tenants")
  TenantList listTenants() {
    return new TenantList(tenants.list());
  }

  @PutMapping("/tenants/{name}")
  @ResponseStatus(HttpStatus.NO_CONTENT)
  @Operation(summary = "Make a tenant, unless it exists")
  void createTenant(@AuthenticationPrincipal Caller caller, @PathVariable String name) {
    tenants.create(caller, name);
  }

  @DeleteMapping("/tenants/{name}")
  @ResponseStatus(HttpStatus.NO_CONTENT)
  @Operation(summary = "Remove a tenant that has no tables")
  void removeTenant(@AuthenticationPrincipal Caller caller, @PathVariable String name) {
    tenants.remove(caller, name);
  }

  @GetMapping("/tokens")
  @Operation(summary = "List a tenant's API tokens, without their secrets")
  Token.Listing listTokens(
      @AuthenticationPrincipal Caller caller,
      @RequestParam(required = false) @Nullable String tenant) {
    return new Token.Listing(tokens.list(managed(caller, tenant)));
  }

  @PostMapping("/tokens")
  @Operation(summary = "Make an API token; its secret is given only now")
  @io.swagger.v3.oas.annotations.parameters.RequestBody(
      required = true,
      content = @Content(schema = @Schema(implementation = TokenRequest.class)))
  Token createToken(
      @AuthenticationPrincipal Caller caller,
      @RequestParam(required = false) @Nullable String tenant,
      InputStream body) {
    return tokens.create(
        caller,
        managed(caller, tenant),
        Bodies.exactJson(body, 4096, "a token request", TokenRequest.class, "name", "role"));
  }

  @DeleteMapping("/tokens/{id}")
  @ResponseStatus(HttpStatus.NO_CONTENT)
  @Operation(summary = "Revoke an API token")
  void revokeToken(
      @AuthenticationPrincipal Caller caller,
      @PathVariable String id,
      @RequestParam(required = false) @Nullable String tenant) {
    tokens.revoke(caller, managed(caller, tenant), id);
  }

  @GetMapping("/audit")
  @Operation(summary = "Read a page of a tenant's audit log, from the entry after an id")
  AuditEntry.Page readAudit(
      @AuthenticationPrincipal Caller caller,
      @RequestParam(defaultValue = "0") long after,
      @RequestParam(required = false) @Nullable String tenant) {
    return new AuditEntry.Page(audit.page(managed(caller, tenant), after));
  }

  private Tenant managed(Caller caller, @Nullable String tenant) {
    if (tenant == null || tenant.equals(caller.tenant().id())) {
      return caller.tenant();
    }
    if (!caller.equals(Caller.OPERATOR)) {
      throw new TacitException(
          ErrorCode.FORBIDDEN,
          "Only the service's admin token manages another tenant. Use it, or name no tenant.");
    }
    return tenants.presentOrRemoved(tenant);
  }
}
