package dev.tacit.sdk.export;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tacit.files.RowWriter;
import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import java.io.IOException;
import java.io.Writer;
import java.nio.channels.FileChannel;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.Locale;

/**
 * The file that an export makes. It appears whole or not at all, and only its owner can read it.
 */
public final class ExportFile {
  private final Path target;
  private final boolean replaces;
  private final boolean parquet;

  /** Refuses a target that cannot be had, before any request. */
  public ExportFile(Path target, boolean replaces) {
    this.target = target;
    this.replaces = replaces;
    String name = target.toString().toLowerCase(Locale.ROOT);
    this.parquet = name.endsWith(".parquet");
    if (!parquet && !name.endsWith(".csv")) {
      throw new TacitException(
          ErrorCode.BAD_REQUEST, "The file's name gives its format. End it in .csv or .parquet.");
    } else if (Files.exists(target) && !Files.isRegularFile(target)) {
      throw new TacitException(
          ErrorCode.BAD_REQUEST, target + " is not a regular file. Choose another name.");
    } else if (!replaces && Files.exists(target, LinkOption.NOFOLLOW_LINKS)) {
      throw exists();
    }
  }

  /** Returns the number of rows. */
  public long write(TableExport export, String table) {
    try {
      // A temporary file is its owner's alone.
      Path partial =
          Files.createTempFile(target.toAbsolutePath().getParent(), ".tacit-export-", ".partial");
      try {
        long rows = fill(partial, export, table);
        try (FileChannel written = FileChannel.open(partial, StandardOpenOption.WRITE)) {
          written.force(true);
        }
        if (replaces) {
          Files.move(partial, target, StandardCopyOption.ATOMIC_MOVE);
        } else {
          Files.move(partial, target);
        }
        return rows;
      } finally {
        Files.deleteIfExists(partial);
      }
    } catch (FileAlreadyExistsException e) {
      throw exists();
    } catch (IOException e) {
      throw new TacitException(
          ErrorCode.CONFIGURATION,
          "Cannot write "
              + target
              + " ("
              + e
              + "). Check that its folder exists, is writable and has free space.",
          e);
    }
  }

  private long fill(Path partial, TableExport export, String table) throws IOException {
    if (parquet) {
      return export.run(table, columns -> RowWriter.parquet(columns, partial));
    }
    try (Writer out = Files.newBufferedWriter(partial, UTF_8)) {
      return export.run(table, columns -> RowWriter.csv(columns, out));
    }
  }

  private TacitException exists() {
    return new TacitException(
        ErrorCode.BAD_REQUEST,
        "The file "
            + target
            + " exists. Choose another name, or overwrite it: --replace, or exportReplacing in"
            + " Java.");
  }
}
