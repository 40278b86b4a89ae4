package dev.tacit.files;

import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import com.google.common.io.ByteStreams;
import com.google.common.primitives.Longs;
import com.google.crypto.tink.Aead;
import com.google.crypto.tink.subtle.AesGcmJce;
import com.google.crypto.tink.subtle.Random;
import dev.tacit.bridge.MemoryFile;
import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A stream, kept so that it can be read again. Its blocks lie in a file that has no name, under a
 * key that only this object has. It takes from the stream only what a reader asks for, so a bad
 * file is refused before it is all copied.
 */
public final class Spool implements Content, AutoCloseable {
  private static final int BLOCK_BYTES = 1 << 16;
  private static final int NONCE_AND_TAG_BYTES = 28;
  private static final int KEY_BYTES = 32;
  private static final long MAX_PARQUET_BYTES = 1L << 30;

  private final InputStream source;
  private final String name;
  private final Aead cipher;
  private final FileChannel file;
  private long size;
  private boolean ended;

  /** Thrown again at each read, or a stream that broke off could pass for a shorter file. */
  private @Nullable TacitException failure;

  private @Nullable MemoryFile inMemory;

  private Spool(InputStream source, String name) {
    this.source = source;
    this.name = name;
    try {
      cipher = new AesGcmJce(Random.randBytes(KEY_BYTES));
      // On Unix, this option removes the name as the file opens.
      file =
          FileChannel.open(Files.createTempFile("tacit-input", null), READ, WRITE, DELETE_ON_CLOSE);
    } catch (IOException | GeneralSecurityException e) {
      throw noRoom(e);
    }
  }

  /** Reads the stream to its end, or to its first fault of form. */
  public static Spool receive(InputStream source, String name, FileOptions options) {
    Spool spool = new Spool(source, name);
    try {
      TableFile.skim(spool, options);
      return spool;
    } catch (RuntimeException | Error e) {
      spool.close();
      throw e;
    }
  }

  @Override
  public String name() {
    return name;
  }

  @Override
  public Object stamp() {
    return this;
  }

  @Override
  public InputStream open() {
    return new Pass();
  }

  @Override
  public synchronized Path path() throws IOException {
    if (inMemory == null) {
      inMemory = MemoryFile.create().orElseThrow(() -> parquetRefused("only on Linux"));
      try (OutputStream out = Files.newOutputStream(inMemory.path())) {
        if (ByteStreams.limit(open(), MAX_PARQUET_BYTES + 1).transferTo(out) > MAX_PARQUET_BYTES) {
          throw parquetRefused("up to " + (MAX_PARQUET_BYTES >> 30) + " GiB");
        }
      }
    }
    return inMemory.path();
  }

  private static TacitException parquetRefused(String limit) {
    return new TacitException(
        ErrorCode.TOO_LARGE,
        "Parquet from a pipe or an upload is held in memory, "
            + limit
            + ". Give `tacit load` the file's path.");
  }

  /** Empty past the end. */
  private synchronized byte[] block(long index) {
    if (failure != null) {
      throw failure;
    }
    long start = index * BLOCK_BYTES;
    if (start >= size && ended) {
      return new byte[0];
    }
    byte[] place = Longs.toByteArray(index);
    try {
      file.position(index * (BLOCK_BYTES + NONCE_AND_TAG_BYTES));
      if (start < size) {
        int length = (int) Math.min(BLOCK_BYTES, size - start) + NONCE_AND_TAG_BYTES;
        return cipher.decrypt(Channels.newInputStream(file).readNBytes(length), place);
      }
      byte[] block = arrive();
      for (ByteBuffer sealed = ByteBuffer.wrap(cipher.encrypt(block, place));
          sealed.hasRemaining(); ) {
        file.write(sealed);
      }
      size += block.length;
      ended = block.length < BLOCK_BYTES;
      return block;
    } catch (IOException | GeneralSecurityException e) {
      failure = noRoom(e);
    } catch (TacitException e) {
      failure = e;
    }
    throw failure;
  }

  private byte[] arrive() {
    try {
      return source.readNBytes(BLOCK_BYTES);
    } catch (IOException e) {
      throw new TacitException(
          ErrorCode.BAD_FILE, "The file did not arrive whole. Send it again.", e);
    }
  }

  private static TacitException noRoom(Exception cause) {
    return new TacitException(
        ErrorCode.CONFIGURATION,
        "Cannot keep an encrypted copy of the input in "
            + System.getProperty("java.io.tmpdir")
            + ". Set java.io.tmpdir to a directory with room for it, or load a regular file.",
        cause);
  }

  @Override
  public synchronized void close() {
    if (inMemory != null) {
      inMemory.close();
    }
    try {
      file.close();
    } catch (IOException e) {
      // Nothing in it is wanted.
    }
  }

  /** One read, from the start. */
  private final class Pass extends InputStream {
    private ByteBuffer current = ByteBuffer.allocate(0);
    private long next;

    /** It waits, since gzip takes 0 to mean that no further member follows. */
    @Override
    public int available() {
      if (!current.hasRemaining()) {
        current = ByteBuffer.wrap(block(next++));
      }
      return current.remaining();
    }

    @Override
    public int read() {
      return available() == 0 ? -1 : Byte.toUnsignedInt(current.get());
    }

    @Override
    public int read(byte[] target, int offset, int length) {
      Objects.checkFromIndexSize(offset, length, target.length);
      int count = Math.min(length, available());
      current.get(target, offset, count);
      return count == 0 && length > 0 ? -1 : count;
    }
  }
}
