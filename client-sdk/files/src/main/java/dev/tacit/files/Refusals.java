package dev.tacit.files;

import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import java.io.EOFException;
import java.util.zip.ZipException;

/** Builds the package's errors. */
final class Refusals {
  private Refusals() {}

  static TacitException badFile(String message) {
    return new TacitException(ErrorCode.BAD_FILE, message);
  }

  static TacitException badOption(String message) {
    return new TacitException(ErrorCode.BAD_REQUEST, message);
  }

  static TacitException unreadable(Content file, Exception cause) {
    boolean gzip = cause instanceof ZipException || cause instanceof EOFException;
    return new TacitException(
        ErrorCode.BAD_FILE,
        gzip
            ? "The file's gzip data is damaged or cut short. Copy or pack it again."
            : "Cannot read " + file.name() + ". Check the path and its permissions.",
        cause);
  }

  static TacitException changed() {
    return badFile("The file changed while it was being read. Load it again once it is complete.");
  }
}
