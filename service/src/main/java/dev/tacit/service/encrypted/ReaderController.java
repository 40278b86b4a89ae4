package dev.tacit.service.encrypted;

import static java.util.Objects.requireNonNull;

import dev.tacit.protocol.encrypted.FileName;
import dev.tacit.protocol.encrypted.Held;
import dev.tacit.protocol.encrypted.Manifest;
import dev.tacit.protocol.encrypted.Versions;
import dev.tacit.protocol.plan.Limits;
import dev.tacit.protocol.wire.Bundle;
import dev.tacit.service.access.Caller;
import dev.tacit.service.store.Blobs;
import dev.tacit.service.table.Logs;
import dev.tacit.service.web.Bodies;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.media.Content;
import io.swagger.v3.oas.annotations.media.Schema;
import java.io.IOException;
import java.io.InputStream;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpStatus;
import org.springframework.http.MediaType;
import org.springframework.http.ResponseEntity;
import org.springframework.security.core.annotation.AuthenticationPrincipal;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;

@RestController
@RequestMapping("/v1/readers")
class ReaderController {
  private final Readers readers;
  private final Blobs blobs;
  private final Logs logs;

  ReaderController(Readers readers, Blobs blobs, Logs logs) {
    this.logs = logs;
    this.readers = readers;
    this.blobs = blobs;
  }

  @PostMapping
  @Operation(
      summary =
          "Hold versions of encrypted tables for a statement, or all of them for a transaction")
  @io.swagger.v3.oas.annotations.parameters.RequestBody(
      required = true,
      content = @Content(schema = @Schema(implementation = Versions.class)))
  Held openReader(@AuthenticationPrincipal Caller caller, InputStream body) {
    return readers.open(
        caller.tenant(), Bodies.json(body, Limits.SQL_CHARACTERS, "a reader", Versions.class));
  }

  @GetMapping("/{reader}/tables/{table}/log")
  @Operation(summary = "Get sealed records of a table's log")
  ResponseEntity<byte[]> readLog(
      @AuthenticationPrincipal Caller caller,
      @PathVariable String reader,
      @PathVariable String table,
      @RequestParam int first,
      @RequestParam int end) {
    long version = readers.find(caller.tenant(), reader, table).info().version();
    return ResponseEntity.ok()
        .contentType(MediaType.parseMediaType(Bundle.MEDIA_TYPE))
        .body(Bundle.write(logs.read(caller.tenant(), version, first, end)));
  }

  @GetMapping("/{reader}/tables/{table}")
  @Operation(summary = "Get a table's manifest")
  Manifest readManifest(
      @AuthenticationPrincipal Caller caller,
      @PathVariable String reader,
      @PathVariable String table) {
    return requireNonNull(readers.find(caller.tenant(), reader, table).manifest());
  }

  @GetMapping("/{reader}/tables/{table}/columns/{column}/dictionary")
  @Operation(summary = "Get a text column's sealed dictionary")
  ResponseEntity<byte[]> readDictionary(
      @AuthenticationPrincipal Caller caller,
      @PathVariable String reader,
      @PathVariable String table,
      @PathVariable int column)
      throws IOException {
    return ResponseEntity.ok()
        .contentType(MediaType.APPLICATION_OCTET_STREAM)
        .body(chunks(caller, reader, table).dictionary(column));
  }

  @GetMapping("/{reader}/tables/{table}/sealed/{index}")
  @Operation(summary = "Get a sealed blob of a prepared cube")
  ResponseEntity<byte[]> readSealed(
      @AuthenticationPrincipal Caller caller,
      @PathVariable String reader,
      @PathVariable String table,
      @PathVariable int index)
      throws IOException {
    return ResponseEntity.ok()
        .contentType(MediaType.APPLICATION_OCTET_STREAM)
        .body(chunks(caller, reader, table).sealed(index));
  }

  @GetMapping("/{reader}/tables/{table}/columns/{column}/pages")
  @Operation(summary = "Get sealed pages of a column's values, or with `run` of its index")
  ResponseEntity<byte[]> readPages(
      @AuthenticationPrincipal Caller caller,
      @PathVariable String reader,
      @PathVariable String table,
      @PathVariable int column,
      @RequestParam(required = false) @Nullable Integer run,
      @RequestParam long first,
      @RequestParam int count) {
    FileName file = run == null ? FileName.cells(column) : new FileName(column, run);
    return ResponseEntity.ok()
        .contentType(MediaType.APPLICATION_OCTET_STREAM)
        .body(chunks(caller, reader, table).pages(file, first, count));
  }

  @GetMapping("/{reader}/tables/{table}/columns/{column}/chunks/{chunk}")
  @Operation(
      summary = "Get the ciphertexts of a column's values in a table of format 1, to upgrade it")
  ResponseEntity<byte[]> readChunk(
      @AuthenticationPrincipal Caller caller,
      @PathVariable String reader,
      @PathVariable String table,
      @PathVariable int column,
      @PathVariable int chunk)
      throws IOException {
    return ResponseEntity.ok()
        .contentType(MediaType.parseMediaType(Bundle.MEDIA_TYPE))
        .body(Bundle.write(chunks(caller, reader, table).readable(chunk, column)));
  }

  @DeleteMapping("/{reader}")
  @ResponseStatus(HttpStatus.NO_CONTENT)
  @Operation(summary = "Let go of the versions")
  void closeReader(@AuthenticationPrincipal Caller caller, @PathVariable String reader) {
    readers.close(caller.tenant(), reader);
  }

  private Chunks chunks(Caller caller, String reader, String table) {
    return new Chunks(blobs, caller.tenant(), readers.find(caller.tenant(), reader, table));
  }
}
