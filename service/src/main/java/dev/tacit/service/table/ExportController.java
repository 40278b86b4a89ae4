package dev.tacit.service.table;

import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.service.access.Audit;
import dev.tacit.service.access.Caller;
import dev.tacit.service.store.Blobs;
import dev.tacit.service.web.Bodies;
import io.swagger.v3.oas.annotations.Operation;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.util.Map;
import org.springframework.http.MediaType;
import org.springframework.http.ResponseEntity;
import org.springframework.security.core.annotation.AuthenticationPrincipal;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

/** Gives a public table's stored files back to those who may write it. */
@RestController
class ExportController {
  /** What a broken connection costs an export. */
  private static final int PART_BYTES = 8_000_000;

  private final Tables tables;
  private final Blobs blobs;
  private final Audit audit;

  ExportController(Tables tables, Blobs blobs, Audit audit) {
    this.tables = tables;
    this.blobs = blobs;
    this.audit = audit;
  }

  @GetMapping("/v1/tables/{name}/export")
  @Operation(
      summary =
          "Get part of a Parquet file of a public table; nothing past its end, or past the last"
              + " file")
  ResponseEntity<byte[]> exportTable(
      @AuthenticationPrincipal Caller caller,
      @PathVariable String name,
      @RequestParam long version,
      @RequestParam(defaultValue = "0") int file,
      @RequestParam(defaultValue = "0") long offset)
      throws IOException {
    if (name.contains(".")) {
      throw new TacitException(
          ErrorCode.FORBIDDEN,
          "A grant allows queries, and no export. Ask a writer of the table's own tenant for the"
              + " file.");
    }
    Bodies.require(
        file >= 0 && offset >= 0, "The file or the offset is negative. Count both from 0.");
    StoredTable table = tables.pinned(caller.tenant(), Map.of(name, version)).get(0);
    Bodies.require(
        table.manifest() == null,
        "Table " + name + " is encrypted. Export it with a Tacit client that has its key.");
    byte[] part = file < table.files().size() ? read(table.files().get(file), offset) : new byte[0];
    if (part.length > 0) {
      audit.record(caller, "export", table.info().name());
    }
    return ResponseEntity.ok().contentType(MediaType.APPLICATION_OCTET_STREAM).body(part);
  }

  private byte[] read(String blob, long offset) throws IOException {
    try (TableFiles files = new TableFiles(blobs);
        RandomAccessFile stored = new RandomAccessFile(files.open(blob).toFile(), "r")) {
      long start = Math.min(offset, stored.length());
      byte[] part = new byte[(int) Math.min(PART_BYTES, stored.length() - start)];
      stored.seek(start);
      stored.readFully(part);
      return part;
    }
  }
}
