package dev.tacit.sdk.key;

import dev.tacit.bridge.secret.SecretKey;
import dev.tacit.protocol.circuit.Ring;
import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.wire.Bundle;
import dev.tacit.protocol.wire.Json;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;

/** Table keys and their keyring's record, on their way to or from one file under a passphrase. */
final class Export implements AutoCloseable {
  /** Thousands of keys. */
  private static final long MAX_BYTES = 100_000_000;

  final KeyState state;
  final List<Entry> keys = new ArrayList<>();

  record Entry(Ring ring, SecretKey key) {}

  Export(KeyState state) {
    this.state = state;
  }

  /** It never replaces a file, which could be the only copy of other keys. */
  void write(Path file, Passphrase passphrase) {
    List<byte[]> parts = new ArrayList<>(List.of(Json.write(state)));
    for (Entry entry : keys) {
      parts.add(entry.ring.name().getBytes(StandardCharsets.UTF_8));
      parts.add(entry.key.exportSecret());
    }
    byte[] content = Bundle.write(parts);
    ByteBuffer sealed = ByteBuffer.wrap(Envelope.EXPORT.close(new byte[0], content, passphrase));
    erase(content, parts);
    try (FileChannel out =
        FileChannel.open(
            file,
            Set.of(StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE),
            KeyDirectory.OWNER_ONLY)) {
      while (sealed.hasRemaining()) {
        out.write(sealed);
      }
      out.force(true);
    } catch (FileAlreadyExistsException e) {
      throw new TacitException(
          ErrorCode.BAD_FILE, file + " exists, and is left as it is. Choose another name.", e);
    } catch (IOException e) {
      throw new TacitException(
          ErrorCode.BAD_FILE, "Cannot write " + file + " (" + e + "). Choose another place.", e);
    }
  }

  static Export read(Path file, Passphrase passphrase) {
    try {
      byte[] sealed = Files.size(file) > MAX_BYTES ? new byte[0] : Files.readAllBytes(file);
      // Nothing vouches for any other kind.
      if (Envelope.EXPORT.kind(sealed) != Protection.Kind.PASSPHRASE) {
        throw new TacitException(ErrorCode.BAD_FILE, "It is damaged.");
      }
      return parse(Envelope.EXPORT.open(sealed, passphrase));
    } catch (IOException | TacitException e) {
      throw new TacitException(
          ErrorCode.BAD_FILE,
          "Cannot import "
              + file
              + ". "
              + (e instanceof TacitException ? e.getMessage() : e + ".")
              + " Give a file that `tacit keys export` wrote, and its passphrase.",
          e);
    }
  }

  private static Export parse(byte[] content) {
    List<byte[]> parts = Bundle.read(content);
    Export export = new Export(KeyState.read(parts.isEmpty() ? new byte[0] : parts.get(0)));
    try {
      for (int i = 1; i + 1 < parts.size(); i += 2) {
        Ring ring =
            Ring.builtIn(new String(parts.get(i), StandardCharsets.UTF_8))
                .orElseThrow(
                    () ->
                        new TacitException(
                            ErrorCode.BAD_FILE,
                            "It has a key on parameters that are not built in; upgrade Tacit."));
        export.keys.add(new Entry(ring, SecretKey.importSecret(ring, parts.get(i + 1))));
      }
      return export;
    } catch (TacitException e) {
      export.close();
      throw e;
    } finally {
      erase(content, parts);
    }
  }

  private static void erase(byte[] content, List<byte[]> parts) {
    Arrays.fill(content, (byte) 0);
    parts.forEach(part -> Arrays.fill(part, (byte) 0));
  }

  @Override
  public void close() {
    keys.forEach(entry -> entry.key.close());
  }
}
