package dev.tacit.service.key;

import dev.tacit.bridge.eval.EvaluationKey;
import dev.tacit.protocol.circuit.KeyPurpose;
import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.plan.Limits;
import dev.tacit.runtime.blob.BlobStore;
import dev.tacit.service.web.Lru;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.springframework.stereotype.Component;

/** Stores evaluation keys, and keeps the recently used ones expanded. */
@Component
public class EvaluationKeys implements AutoCloseable {
  /**
   * In bytes as uploaded; at least one plan's keys must fit. Expanded, they take 2.7 times that.
   */
  private static final long CACHE_BYTES = Limits.KEY_BYTES;

  private final BlobStore blobs;
  private final Lru<String, Expanded> cache =
      new Lru<>(CACHE_BYTES, Expanded::bytes, expanded -> expanded.key.close());

  private record Expanded(EvaluationKey key, long bytes) {}

  EvaluationKeys(BlobStore blobs) {
    this.blobs = blobs;
  }

  List<KeyPurpose> list(KeySet set) throws IOException {
    return blobs.list(set.folder()).stream()
        .map(blob -> KeyPurpose.parse(blob.substring(set.folder().length() + 1)))
        .toList();
  }

  /** Stores a key once the engine has accepted it. */
  void put(KeySet set, KeyPurpose purpose, byte[] bytes) throws IOException {
    Expanded expanded = expand(set, purpose, bytes);
    blobs.put(set.blob(purpose), new ByteArrayInputStream(bytes));
    synchronized (this) {
      cache.put(set.blob(purpose), expanded);
    }
  }

  synchronized void delete(KeySet set) throws IOException {
    for (String blob : blobs.list(set.folder())) {
      Expanded cached = cache.get(blob);
      cache.removeIf(expanded -> expanded.equals(cached));
      blobs.delete(blob);
    }
  }

  /** Calls {@code work} with keys that stay open until it returns. */
  public synchronized <T> T using(
      KeySet set, List<KeyPurpose> purposes, Function<List<EvaluationKey>, T> work)
      throws IOException {
    List<EvaluationKey> keys = new ArrayList<>();
    for (KeyPurpose purpose : purposes) {
      Expanded expanded = cache.get(set.blob(purpose));
      if (expanded == null) {
        expanded = load(set, purpose);
        cache.put(set.blob(purpose), expanded);
      }
      keys.add(expanded.key);
    }
    return work.apply(keys);
  }

  private Expanded load(KeySet set, KeyPurpose purpose) throws IOException {
    TacitException missing =
        new TacitException(
            ErrorCode.MISSING_KEY,
            "The service has no "
                + purpose
                + " key for "
                + set.id()
                + ". Upload the keys that the plan lists.");
    Path file = blobs.file(set.blob(purpose)).orElseThrow(() -> missing);
    try {
      return expand(set, purpose, Files.readAllBytes(file));
    } catch (TacitException damaged) {
      // The client can make the key again, and does so once it is missing.
      blobs.delete(set.blob(purpose));
      throw missing;
    }
  }

  private static Expanded expand(KeySet set, KeyPurpose purpose, byte[] bytes) {
    return new Expanded(new EvaluationKey(set.ring(), set.id(), purpose, bytes), bytes.length);
  }

  @Override
  public synchronized void close() {
    cache.removeIf(expanded -> true);
  }
}
