package dev.tacit.cli;

import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.wire.PrivateFiles;
import dev.tacit.sdk.http.Environment;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Optional;

/**
 * Where the shell keeps what was typed. That holds secret constants, so it is its owner's alone.
 */
final class HistoryFile {
  /** The number is the version of its format, which is JLine's. */
  private static final String NAME = "history-v1";

  private HistoryFile() {}

  /** The file, with mode 0600; or empty if history is off or cannot be kept private. */
  static Optional<Path> prepare(Terminal terminal) {
    Environment environment = new Environment(terminal.variables());
    String setting = environment.variable("TACIT_HISTORY").orElse("on");
    if (setting.equals("off")) {
      return Optional.empty();
    }
    if (!setting.equals("on")) {
      throw new TacitException(
          ErrorCode.CONFIGURATION, "TACIT_HISTORY is not usable. Set it to on or off.");
    }
    Path file = environment.home().resolve(NAME);
    try {
      PrivateFiles.createIfAbsent(file, new byte[0]);
      if (!Files.isRegularFile(file, LinkOption.NOFOLLOW_LINKS)) {
        throw new IOException("it is not a plain file");
      }
      Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rw-------"));
      // JLine fails at the first prompt on a file that is not UTF-8.
      String unused = Files.readString(file);
      return Optional.of(file);
    } catch (IOException e) {
      terminal
          .err()
          .println(
              "note: This shell keeps no history, since it cannot use "
                  + file
                  + " ("
                  + e
                  + "). Remove the file, or set TACIT_HISTORY=off.");
      return Optional.empty();
    }
  }
}
