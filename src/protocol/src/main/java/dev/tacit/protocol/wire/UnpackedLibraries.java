package dev.tacit.protocol.wire;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The native libraries that DuckDB, SQLite and JLine unpack into the temporary folder. They remove
 * them only at an orderly exit, so each process that is killed would leave its own.
 */
public final class UnpackedLibraries {
  private static final Pattern MAPPED =
      Pattern.compile(
          "(?m) (/.*/(libduckdb_java\\d+|sqlite-[^/\\n"
              + "]*-libsqlitejdbc|jlinenative-[^/\\n"
              + "]*)\\.so)$");

  private UnpackedLibraries() {}

  /** Removes the files of those that this process has loaded. They stay in its memory. */
  public static void unlink() {
    try {
      Matcher mapped =
          MAPPED.matcher(new String(Files.readAllBytes(Path.of("/proc/self/maps")), UTF_8));
      while (mapped.find()) {
        Files.deleteIfExists(Path.of(mapped.group(1)));
        Files.deleteIfExists(Path.of(mapped.group(1) + ".lck"));
      }
    } catch (IOException e) {
      // Only Linux has that list. Elsewhere they go at the exit.
    }
  }
}
