package dev.tacit.cli;

import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;

/**
 * The file to load. A load reads it more than once, so standard input or a pipe is first copied to
 * a file that only this user can read, since it may hold a table that is to be encrypted.
 */
record InputFile(Path path, boolean temporary) implements AutoCloseable {
  static InputFile of(Path given) {
    try {
      if (given.toString().equals("-")) {
        // The terminal's reader has decoded its input, and a file's bytes may not be UTF-8.
        return copy(System.in);
      }
      if (!Files.exists(given)
          || !Files.readAttributes(given, BasicFileAttributes.class).isOther()) {
        return new InputFile(given, false);
      }
      try (InputStream pipe = Files.newInputStream(given)) {
        return copy(pipe);
      }
    } catch (IOException e) {
      throw new TacitException(
          ErrorCode.CONFIGURATION,
          "Cannot copy the input to a scratch file ("
              + e
              + "). Set java.io.tmpdir to a directory with room for it, or load a regular file.",
          e);
    }
  }

  private static InputFile copy(InputStream in) throws IOException {
    InputFile file = new InputFile(Files.createTempFile("tacit-input", null), true);
    // For Ctrl-C, which skips close.
    file.path.toFile().deleteOnExit();
    // Files.copy would make the file anew, with permissions for others.
    try (OutputStream out = Files.newOutputStream(file.path)) {
      in.transferTo(out);
    } catch (IOException e) {
      file.close();
      throw e;
    }
    return file;
  }

  @Override
  public void close() {
    if (temporary) {
      // If this fails, the end of the process tries again.
      boolean unused = path.toFile().delete();
    }
  }
}
