package dev.tacit.service.table;

import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.runtime.blob.BlobFile;
import dev.tacit.service.store.Blobs;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** The Parquet files of some public tables, which stay on this machine until it is closed. */
public final class TableFiles implements AutoCloseable {
  private final Blobs blobs;
  private final List<BlobFile> opened = new ArrayList<>();

  public TableFiles(Blobs blobs) {
    this.blobs = blobs;
  }

  /** The SQL that reads a table. */
  public String relation(StoredTable table) {
    return Database.relation(
        table.info().columns(), table.files().stream().map(this::open).toList());
  }

  Path open(String blob) {
    BlobFile file =
        blobs
            .open(blob)
            .orElseThrow(
                () ->
                    new TacitException(
                        ErrorCode.CONFIGURATION,
                        "The table's file "
                            + blob
                            + " is missing from the service's storage. Restore it, or load the"
                            + " table again with --replace."));
    opened.add(file);
    return file.path();
  }

  @Override
  public void close() {
    opened.forEach(BlobFile::close);
  }
}
