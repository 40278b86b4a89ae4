package dev.tacit.service.table;

import dev.tacit.protocol.admin.Grant;
import dev.tacit.service.access.Caller;
import dev.tacit.service.web.Bodies;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.media.Content;
import io.swagger.v3.oas.annotations.media.Schema;
import java.io.InputStream;
import org.springframework.http.HttpStatus;
import org.springframework.security.core.annotation.AuthenticationPrincipal;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PutMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;

@RestController
@RequestMapping("/v1/admin")
class GrantController {
  private final Grants grants;

  GrantController(Grants grants) {
    this.grants = grants;
  }

  @GetMapping("/grants")
  @Operation(summary = "List the grants that this tenant has made, and those made to it")
  Grant.Listing listGrants(@AuthenticationPrincipal Caller caller) {
    return grants.listing(caller.tenant());
  }

  @PutMapping("/grants/{table}/{tenant}")
  @Operation(summary = "Let another tenant query a public table, or change its terms")
  @io.swagger.v3.oas.annotations.parameters.RequestBody(
      required = true,
      content = @Content(schema = @Schema(implementation = Grant.Terms.class)))
  Grant grantTable(
      @AuthenticationPrincipal Caller caller,
      @PathVariable String table,
      @PathVariable String tenant,
      InputStream body) {
    return grants.grant(
        caller,
        table,
        tenant,
        Bodies.exactJson(
            body,
            TableController.POLICY_BYTES,
            "a grant's terms",
            Grant.Terms.class,
            "rows",
            "published"));
  }

  @DeleteMapping("/grants/{table}/{tenant}")
  @ResponseStatus(HttpStatus.NO_CONTENT)
  @Operation(summary = "Revoke a grant")
  void revokeGrant(
      @AuthenticationPrincipal Caller caller,
      @PathVariable String table,
      @PathVariable String tenant) {
    grants.revoke(caller, table, tenant);
  }

  @PutMapping("/declined/{table}")
  @ResponseStatus(HttpStatus.NO_CONTENT)
  @Operation(summary = "Decline a grant, by its OWNER.TABLE")
  void declineGrant(@AuthenticationPrincipal Caller caller, @PathVariable String table) {
    grants.decline(caller, table, true);
  }

  @DeleteMapping("/declined/{table}")
  @ResponseStatus(HttpStatus.NO_CONTENT)
  @Operation(summary = "Accept a grant that was declined")
  void acceptGrant(@AuthenticationPrincipal Caller caller, @PathVariable String table) {
    grants.decline(caller, table, false);
  }
}
