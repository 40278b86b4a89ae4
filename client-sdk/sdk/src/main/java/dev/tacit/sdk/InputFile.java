package dev.tacit.sdk;

import dev.tacit.files.Content;
import dev.tacit.files.Spool;
import dev.tacit.files.TableFile;
import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.List;

/**
 * What a load reads. It reads more than once, so a stream or a pipe is first copied, encrypted. The
 * copy goes when this is closed, or when the process ends in any way.
 */
public final class InputFile implements AutoCloseable {
  final Content content;

  private InputFile(Content content) {
    this.content = content;
  }

  /** A file or a named pipe, which is to be loaded with these options. */
  public static InputFile of(Path file, LoadOptions options) {
    try {
      if (!Files.exists(file) || !Files.readAttributes(file, BasicFileAttributes.class).isOther()) {
        return new InputFile(Content.of(file));
      }
      try (InputStream pipe = Files.newInputStream(file)) {
        return of(pipe, file.toString(), options);
      }
    } catch (IOException e) {
      throw new TacitException(
          ErrorCode.BAD_FILE, "Cannot read " + file + ". Check its permissions.", e);
    }
  }

  /**
   * Reads a stream now, and leaves it open.
   *
   * @param name what messages call it
   */
  public static InputFile of(InputStream stream, String name, LoadOptions options) {
    return new InputFile(Spool.receive(stream, name, options.file));
  }

  /** The names of all its columns, also where a value would keep it from loading. */
  public List<String> columnNames(LoadOptions options) {
    return TableFile.names(content, options.file);
  }

  @Override
  public void close() {
    if (content instanceof Spool spool) {
      spool.close();
    }
  }
}
