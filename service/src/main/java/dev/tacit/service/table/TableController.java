package dev.tacit.service.table;

import dev.tacit.protocol.table.LoadMode;
import dev.tacit.protocol.table.Policy;
import dev.tacit.protocol.table.Snapshot;
import dev.tacit.protocol.table.TableInfo;
import dev.tacit.protocol.wire.LoadReceipt;
import dev.tacit.service.access.Tenant;
import dev.tacit.service.web.Bodies;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.Parameter;
import io.swagger.v3.oas.annotations.enums.ParameterIn;
import io.swagger.v3.oas.annotations.media.ArraySchema;
import io.swagger.v3.oas.annotations.media.Content;
import io.swagger.v3.oas.annotations.media.Schema;
import jakarta.servlet.http.HttpServletRequest;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpStatus;
import org.springframework.http.MediaType;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PutMapping;
import org.springframework.web.bind.annotation.RequestAttribute;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;

@RestController
@RequestMapping("/v1/tables")
class TableController {
  private static final int POLICY_BYTES = 1 << 20;

  private final Tables tables;

  TableController(Tables tables) {
    this.tables = tables;
  }

  @GetMapping
  @Operation(summary = "List the tables, with their columns and versions")
  Snapshot listTables(@RequestAttribute(Tenant.ATTRIBUTE) Tenant tenant) {
    return tables.snapshot(tenant);
  }

  @GetMapping("/{name}")
  @Operation(summary = "Describe a table")
  TableInfo describeTable(
      @RequestAttribute(Tenant.ATTRIBUTE) Tenant tenant, @PathVariable String name) {
    return tables.get(tenant, name).info();
  }

  @PutMapping("/{name}")
  @Operation(summary = "Create, append to or replace a public table")
  @Parameter(
      name = "unpublished",
      in = ParameterIn.QUERY,
      description = "A column whose values are never sent to a client. Repeat it for each.",
      array = @ArraySchema(schema = @Schema(type = "string")))
  @io.swagger.v3.oas.annotations.parameters.RequestBody(
      required = true,
      content = @Content(mediaType = "application/vnd.apache.parquet"))
  LoadReceipt loadTable(
      @RequestAttribute(Tenant.ATTRIBUTE) Tenant tenant,
      @PathVariable String name,
      @RequestParam(defaultValue = "CREATE") LoadMode mode,
      @RequestParam(required = false) @Nullable String batchId,
      @RequestParam(defaultValue = "false") boolean aggregatesOnly,
      HttpServletRequest request,
      InputStream body)
      throws IOException {
    // Spring's own binding would split a lone name at its commas.
    String[] unpublished = request.getParameterValues("unpublished");
    Policy policy =
        new Policy(aggregatesOnly, unpublished == null ? List.of() : List.of(unpublished));
    return tables.load(tenant, name, mode, batchId, policy, body);
  }

  @PutMapping(path = "/{name}/policy", consumes = MediaType.APPLICATION_JSON_VALUE)
  @Operation(summary = "Replace the policy of a public table")
  @io.swagger.v3.oas.annotations.parameters.RequestBody(
      required = true,
      content = @Content(schema = @Schema(implementation = Policy.class)))
  TableInfo setPolicy(
      @RequestAttribute(Tenant.ATTRIBUTE) Tenant tenant,
      @PathVariable String name,
      @RequestParam(required = false) @Nullable Long version,
      InputStream body) {
    return tables.setPolicy(
        tenant, name, version, Bodies.json(body, POLICY_BYTES, "a policy", Policy.class));
  }

  @DeleteMapping("/{name}")
  @ResponseStatus(HttpStatus.NO_CONTENT)
  @Operation(summary = "Drop a table")
  void dropTable(@RequestAttribute(Tenant.ATTRIBUTE) Tenant tenant, @PathVariable String name) {
    tables.drop(tenant, name);
  }
}
