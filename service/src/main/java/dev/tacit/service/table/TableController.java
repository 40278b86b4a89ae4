package dev.tacit.service.table;

import dev.tacit.protocol.table.LoadMode;
import dev.tacit.protocol.table.Snapshot;
import dev.tacit.protocol.table.TableInfo;
import dev.tacit.protocol.wire.LoadReceipt;
import dev.tacit.service.access.Tenant;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.media.Content;
import java.io.IOException;
import java.io.InputStream;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpStatus;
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
  @io.swagger.v3.oas.annotations.parameters.RequestBody(
      required = true,
      content = @Content(mediaType = "application/vnd.apache.parquet"))
  LoadReceipt loadTable(
      @RequestAttribute(Tenant.ATTRIBUTE) Tenant tenant,
      @PathVariable String name,
      @RequestParam(defaultValue = "CREATE") LoadMode mode,
      @RequestParam(required = false) @Nullable String batchId,
      InputStream body)
      throws IOException {
    return tables.load(tenant, name, mode, batchId, body);
  }

  @DeleteMapping("/{name}")
  @ResponseStatus(HttpStatus.NO_CONTENT)
  @Operation(summary = "Drop a table")
  void dropTable(@RequestAttribute(Tenant.ATTRIBUTE) Tenant tenant, @PathVariable String name) {
    tables.drop(tenant, name);
  }
}
