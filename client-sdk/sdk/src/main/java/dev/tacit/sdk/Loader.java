package dev.tacit.sdk;

import dev.tacit.files.Content;
import dev.tacit.files.ParquetWriter;
import dev.tacit.files.TableFile;
import dev.tacit.protocol.table.Column;
import dev.tacit.protocol.table.LoadMode;
import dev.tacit.protocol.table.TableInfo;
import dev.tacit.protocol.wire.LoadReceipt;
import dev.tacit.sdk.call.Activity;
import dev.tacit.sdk.call.ScratchFailure;
import dev.tacit.sdk.http.Api;
import dev.tacit.sdk.trust.Pins;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** Reads a file on the client, and uploads it as Parquet with its types settled. */
final class Loader {
  private Loader() {}

  static LoadResult inspect(Content source, LoadOptions options) {
    return unloaded(open(source, options, List.of()));
  }

  private static TableFile open(Content source, LoadOptions options, List<Column> shape) {
    TableFile file = TableFile.open(source, options.file.appendingTo(shape));
    options.policy.check(file.columns());
    return file;
  }

  private static LoadResult unloaded(TableFile file) {
    return new LoadResult(file.rows(), file.columns(), false, file.notes());
  }

  static LoadResult loadPublic(
      Api api, Pins pins, String table, Content source, LoadOptions options) {
    options.requirePublic();
    // Asking first spares a long read and upload that the service would refuse.
    Activity activity = new Activity();
    Optional<TableInfo> existing = api.snapshot(activity).find(table);
    if (existing.isPresent() && options.mode == LoadMode.CREATE && options.batchId == null) {
      throw existing.get().alreadyExists();
    }
    if (existing.isPresent() && options.mode == LoadMode.APPEND) {
      existing.get().requirePublic();
      pins.accept(existing.get(), activity);
    }
    List<Column> shape =
        options.mode == LoadMode.APPEND
            ? existing.orElseThrow(() -> TableInfo.unknown(table)).columns()
            : List.of();
    TableFile file = open(source, options, shape);
    if (options.dryRun) {
      return unloaded(file);
    }
    try {
      Path scratch = Files.createTempDirectory("tacit-load");
      Path parquet = scratch.resolve("table.parquet");
      try {
        ParquetWriter.write(file, parquet);
        LoadReceipt receipt =
            api.load(table, options.mode, options.batchId, options.policy, parquet);
        pins.loaded(table, receipt.table().version(), activity);
        return new LoadResult(
            file.rows(), receipt.table().columns(), receipt.applied(), file.notes());
      } finally {
        Files.deleteIfExists(parquet);
        Files.delete(scratch);
      }
    } catch (IOException e) {
      throw ScratchFailure.of(e);
    }
  }
}
