package dev.tacit.sdk.export;

import dev.tacit.protocol.table.TableInfo;
import dev.tacit.sdk.call.Activity;
import dev.tacit.sdk.call.ScratchFailure;
import dev.tacit.sdk.http.Api;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Temporary copies of the Parquet files of one version of a public table. */
final class PublicFiles implements AutoCloseable {
  final List<Path> paths = new ArrayList<>();

  private PublicFiles() {}

  static PublicFiles download(Api api, TableInfo table, Activity activity) {
    PublicFiles files = new PublicFiles();
    boolean whole = false;
    try {
      while (!whole) {
        whole = !files.downloadNext(api, table, activity);
      }
      return files;
    } catch (IOException e) {
      throw ScratchFailure.of(e);
    } finally {
      if (!whole) {
        files.close();
      }
    }
  }

  /** Returns false if there is no further file. */
  private boolean downloadNext(Api api, TableInfo table, Activity activity) throws IOException {
    int number = paths.size();
    byte[] part = api.export(table, number, 0, activity);
    if (part.length == 0) {
      return false;
    }
    paths.add(Files.createTempFile("tacit-export", ".parquet"));
    try (OutputStream out = Files.newOutputStream(paths.get(number))) {
      for (long offset = 0; part.length > 0; part = api.export(table, number, offset, activity)) {
        out.write(part);
        offset += part.length;
      }
    }
    return true;
  }

  @Override
  public void close() {
    paths.forEach(path -> path.toFile().delete());
  }
}
