package dev.tacit.sdk.vault;

import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Holds sealed bytes for one statement: in memory up to a bound, and past that in a temporary file
 * that has no name. It is thread-safe.
 */
public final class Scratch implements AutoCloseable {
  private long room;
  private @Nullable FileChannel file;

  /** Bytes that it holds. */
  public interface Held {
    byte[] read(int offset, int length);
  }

  public Scratch(long memoryBytes) {
    this.room = memoryBytes;
  }

  /** It may keep the array, which must hold nothing unencrypted. */
  public synchronized Held keep(byte[] sealed) {
    if (sealed.length <= room) {
      room -= sealed.length;
      return (offset, length) -> Arrays.copyOfRange(sealed, offset, offset + length);
    }
    try {
      if (file == null) {
        file =
            FileChannel.open(
                Files.createTempFile("tacit-sealed", null),
                StandardOpenOption.READ,
                StandardOpenOption.WRITE,
                StandardOpenOption.DELETE_ON_CLOSE);
      }
      FileChannel channel = file;
      long start = channel.position();
      for (ByteBuffer rest = ByteBuffer.wrap(sealed); rest.hasRemaining(); ) {
        channel.write(rest);
      }
      return (offset, length) -> read(channel, start + offset, length);
    } catch (IOException e) {
      throw unusable(e);
    }
  }

  private static byte[] read(FileChannel channel, long position, int length) {
    ByteBuffer bytes = ByteBuffer.allocate(length);
    try {
      while (bytes.hasRemaining()) {
        if (channel.read(bytes, position + bytes.position()) < 0) {
          throw new EOFException();
        }
      }
      return bytes.array();
    } catch (IOException e) {
      throw unusable(e);
    }
  }

  private static TacitException unusable(IOException cause) {
    return new TacitException(
        ErrorCode.CONFIGURATION,
        "Cannot use a scratch file ("
            + cause
            + "). Set java.io.tmpdir to a directory with room for the table.",
        cause);
  }

  @Override
  public synchronized void close() {
    try {
      if (file != null) {
        file.close();
      }
    } catch (IOException e) {
      throw unusable(e);
    }
  }
}
