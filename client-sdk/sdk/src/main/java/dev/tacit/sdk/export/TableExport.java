package dev.tacit.sdk.export;

import dev.tacit.files.FileOptions;
import dev.tacit.files.RowWriter;
import dev.tacit.files.TableFile;
import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.table.Column;
import dev.tacit.protocol.table.Snapshot;
import dev.tacit.protocol.table.TableInfo;
import dev.tacit.sdk.call.Activity;
import dev.tacit.sdk.change.LiveRows;
import dev.tacit.sdk.change.Maintenance;
import dev.tacit.sdk.http.Api;
import dev.tacit.sdk.vault.Vault;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Gives every row of one version of a table to a writer. */
public final class TableExport {
  private final Api api;
  private final Vault vault;
  private final Activity activity;
  private long written;

  /** Opens the output, once the service has agreed to give the table. */
  public interface Output {
    RowWriter open(List<Column> columns) throws IOException;
  }

  public TableExport(Api api, Vault vault, Activity activity) {
    this.api = api;
    this.vault = vault;
    this.activity = activity;
  }

  /** Returns the number of rows. An IOException is the output's. */
  public long run(String name, Output output) throws IOException {
    Snapshot snapshot = api.snapshot(activity);
    TableInfo table =
        snapshot
            .find(name)
            .orElseThrow(
                () ->
                    new TacitException(
                        ErrorCode.UNKNOWN_TABLE,
                        "There is no table " + name + ". `tacit tables` lists them."));
    try {
      if (table.encryption() == null) {
        vault.pins.accept(table, activity);
        fromFiles(table, output);
      } else if (table.virtual()) {
        throw new TacitException(
            ErrorCode.UNSUPPORTED,
            name
                + " is a view that stores no rows. Query it in pages, or export a table made"
                + " of it by CREATE TABLE AS.");
      } else {
        if (snapshot.hasLogsUnder(table) || !vault.isCurrent(table, snapshot, vault, activity)) {
          Maintenance.renew(vault, name, false, activity);
        }
        LiveRows.read(vault, name, activity, rows -> fromPages(rows, output));
      }
    } catch (UncheckedIOException e) {
      throw Objects.requireNonNull(e.getCause());
    }
    return written;
  }

  private long fromPages(LiveRows table, Output output) {
    try (RowWriter writer = output.open(table.columns())) {
      table.rows().forEach(row -> add(writer, row));
      writer.finish();
      return written;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } catch (TacitException e) {
      // To start again would repeat the rows that are out.
      throw e.code() != ErrorCode.STALE_PLAN
          ? e
          : new TacitException(
              ErrorCode.UNAVAILABLE,
              "The export lay idle until the service let go of the table's version. Export it"
                  + " again.",
              e);
    }
  }

  /** All files come before any row goes out, so a slow output cannot outlast the version. */
  private void fromFiles(TableInfo table, Output output) throws IOException {
    try (PublicFiles files = PublicFiles.download(api, table, activity);
        RowWriter writer = output.open(table.columns())) {
      for (Path file : files.paths) {
        TableFile.open(file, FileOptions.DEFAULT.appendingTo(table.columns()))
            .forEachRow(row -> add(writer, Arrays.asList(row)));
      }
      if (written != table.rows()) {
        throw new TacitException(
            ErrorCode.BAD_REPLY,
            "The service sent "
                + written
                + " rows of a table that it lists with "
                + table.rows()
                + ". Check its storage, and export again.");
      }
      writer.finish();
    }
  }

  private void add(RowWriter writer, List<@Nullable Object> row) {
    activity.checkWanted();
    try {
      writer.add(row);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    written++;
  }
}
