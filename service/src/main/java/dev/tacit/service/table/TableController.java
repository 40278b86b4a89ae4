package dev.tacit.service.table;

import dev.tacit.protocol.admin.AccessRole;
import dev.tacit.protocol.admin.Link;
import dev.tacit.protocol.table.LoadMode;
import dev.tacit.protocol.table.Policy;
import dev.tacit.protocol.table.Snapshot;
import dev.tacit.protocol.table.TableInfo;
import dev.tacit.protocol.wire.LoadReceipt;
import dev.tacit.protocol.wire.LoadRequest;
import dev.tacit.service.access.Caller;
import dev.tacit.service.web.Bodies;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.Parameter;
import io.swagger.v3.oas.annotations.enums.ParameterIn;
import io.swagger.v3.oas.annotations.media.ArraySchema;
import io.swagger.v3.oas.annotations.media.Content;
import io.swagger.v3.oas.annotations.media.Schema;
import jakarta.servlet.http.HttpServletRequest;
import java.io.InputStream;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpStatus;
import org.springframework.http.MediaType;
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
@RequestMapping("/v1/tables")
class TableController {
  static final int POLICY_BYTES = 1 << 20;

  private final Tables tables;
  private final TableChanges changes;
  private final Uploads uploads;
  private final PublicLoads loads;
  private final Links links;
  private final Catalog catalog;
  private final Estimates estimates;

  TableController(
      Tables tables,
      TableChanges changes,
      Uploads uploads,
      PublicLoads loads,
      Links links,
      Catalog catalog,
      Estimates estimates) {
    this.catalog = catalog;
    this.estimates = estimates;
    this.tables = tables;
    this.changes = changes;
    this.uploads = uploads;
    this.loads = loads;
    this.links = links;
  }

  @GetMapping
  @Operation(summary = "List the tables, with their columns and versions")
  Snapshot listTables(@AuthenticationPrincipal Caller caller) {
    return tables.snapshot(caller.tenant(), writes(caller));
  }

  private static boolean writes(Caller caller) {
    return caller.role() != AccessRole.ANALYST;
  }

  @GetMapping("/{name}")
  @Operation(summary = "Describe a table")
  TableInfo describeTable(@AuthenticationPrincipal Caller caller, @PathVariable String name) {
    return tables.get(caller.tenant(), name, writes(caller));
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
      content = {
        @Content(mediaType = "application/vnd.apache.parquet"),
        @Content(mediaType = MediaType.APPLICATION_OCTET_STREAM_VALUE)
      })
  LoadReceipt loadTable(
      @AuthenticationPrincipal Caller caller,
      @PathVariable String name,
      @RequestParam(defaultValue = "CREATE") LoadMode mode,
      @RequestParam(required = false) @Nullable String batchId,
      @RequestParam(defaultValue = "false") boolean aggregatesOnly,
      HttpServletRequest request,
      InputStream body) {
    // Spring's own binding would split a lone name at its commas.
    String[] unpublished = request.getParameterValues("unpublished");
    Policy policy =
        new Policy(aggregatesOnly, unpublished == null ? List.of() : List.of(unpublished));
    return uploads.within(
        caller.tenant(),
        upload ->
            loads.load(
                caller, upload, new LoadRequest(name, mode, batchId, policy, List.of()), body));
  }

  @PutMapping(path = "/{name}/policy", consumes = MediaType.APPLICATION_JSON_VALUE)
  @Operation(summary = "Replace the policy of a public table")
  @io.swagger.v3.oas.annotations.parameters.RequestBody(
      required = true,
      content = @Content(schema = @Schema(implementation = Policy.class)))
  TableInfo setPolicy(
      @AuthenticationPrincipal Caller caller,
      @PathVariable String name,
      @RequestParam(required = false) @Nullable Long version,
      InputStream body) {
    Policy policy =
        Bodies.exactJson(
            body, POLICY_BYTES, "a policy", Policy.class, "aggregatesOnly", "unpublished");
    StoredTable table =
        catalog.find(caller.tenant(), name).orElseThrow(() -> TableChanges.notOwned(name));
    return changes.setPolicy(caller, name, version, estimates.complete(policy, table));
  }

  @PutMapping("/{name}/link")
  @Operation(summary = "Make a public table that follows a table of a PostgreSQL source")
  @io.swagger.v3.oas.annotations.parameters.RequestBody(
      required = true,
      content = @Content(schema = @Schema(implementation = Link.class)))
  Link.Status linkTable(
      @AuthenticationPrincipal Caller caller, @PathVariable String name, InputStream body) {
    return links.link(caller, name, Bodies.json(body, 4096, "a link", Link.class));
  }

  @GetMapping("/{name}/link")
  @Operation(summary = "Describe a table's link")
  Link.Status describeLink(@AuthenticationPrincipal Caller caller, @PathVariable String name) {
    return links.status(caller.tenant(), name);
  }

  @PostMapping("/{name}/link/refresh")
  @Operation(summary = "Read a linked table's source now")
  Link.Status refreshLink(@AuthenticationPrincipal Caller caller, @PathVariable String name) {
    return links.refresh(caller, name);
  }

  @DeleteMapping("/{name}")
  @ResponseStatus(HttpStatus.NO_CONTENT)
  @Operation(summary = "Drop a table")
  void dropTable(@AuthenticationPrincipal Caller caller, @PathVariable String name) {
    changes.drop(caller, name);
  }
}
