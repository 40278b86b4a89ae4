package dev.tacit.sdk;

import dev.tacit.protocol.table.LoadMode;
import dev.tacit.sdk.file.FileOptions;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** How to read a file and what to do with its table. Each method returns a changed copy. */
public final class LoadOptions {
  /** Creates the table from all columns, with types from the whole file. */
  public static final LoadOptions DEFAULT =
      new LoadOptions(LoadMode.CREATE, null, false, FileOptions.DEFAULT);

  final LoadMode mode;
  final @Nullable String batchId;
  final boolean dryRun;
  final FileOptions file;

  private LoadOptions(LoadMode mode, @Nullable String batchId, boolean dryRun, FileOptions file) {
    this.mode = mode;
    this.batchId = batchId;
    this.dryRun = dryRun;
    this.file = file;
  }

  public LoadOptions mode(LoadMode newMode) {
    return new LoadOptions(newMode, batchId, dryRun, file);
  }

  /** Names the load, so that a repeat of it is ignored. */
  public LoadOptions batchId(String id) {
    return new LoadOptions(mode, id, dryRun, file);
  }

  /** Reads and checks the file, and sends none of it. */
  public LoadOptions dryRun() {
    return new LoadOptions(mode, batchId, true, file);
  }

  /** Loads only these columns. */
  public LoadOptions columns(List<String> names) {
    return with(
        new FileOptions(
            List.copyOf(names), file.types(), file.nulls(), file.dateFormat(), List.of()));
  }

  /** Gives a column a SQL type, such as {@code VARCHAR} or {@code DECIMAL(12,2)}. */
  public LoadOptions type(String column, String sqlType) {
    Map<String, String> types = new LinkedHashMap<>(file.types());
    types.put(column, sqlType);
    return with(new FileOptions(file.columns(), types, file.nulls(), file.dateFormat(), List.of()));
  }

  /** Reads this text as NULL, as well as the empty field. */
  public LoadOptions nullText(String text) {
    return with(
        new FileOptions(
            file.columns(),
            file.types(),
            Stream.concat(file.nulls().stream(), Stream.of(text)).toList(),
            file.dateFormat(),
            List.of()));
  }

  /** Reads dates with a strptime format, such as {@code %m/%d/%Y}. */
  public LoadOptions dateFormat(String format) {
    return with(new FileOptions(file.columns(), file.types(), file.nulls(), format, List.of()));
  }

  private LoadOptions with(FileOptions options) {
    return new LoadOptions(mode, batchId, dryRun, options);
  }
}
