package dev.tacit.runtime.execute;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.tacit.bridge.eval.LoadedChunk;
import dev.tacit.bridge.eval.LoadedCircuit;
import dev.tacit.protocol.circuit.Node;
import dev.tacit.protocol.circuit.Op;
import dev.tacit.protocol.circuit.Operands;
import dev.tacit.protocol.circuit.Program;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;
import java.util.function.IntToLongFunction;
import java.util.function.Predicate;

/** Keeps programs in the engine's form, and their chunks encoded while memory allows. */
final class ChunkCache {
  /** A chunk that would be larger than this is never held in encoded form. */
  private static final long MAX_ENCODED_BYTES = 400_000_000;

  private final long budget;
  private final Cache<Program, Loaded> programs = Caffeine.newBuilder().weakKeys().build();
  private final Set<Program> forgotten =
      Collections.newSetFromMap(Caffeine.newBuilder().weakKeys().<Program, Boolean>build().asMap());

  // In order of use. Guarded by this.
  private final Map<Key, Lease> chunks = new LinkedHashMap<>(16, 0.75f, true);
  private long cachedBytes;

  /** Each operand is encoded at the highest level that reads it. */
  private record Loaded(LoadedCircuit circuit, IntToLongFunction operandBytes) {}

  private record Key(Program program, int block, int index) {}

  ChunkCache(long budget) {
    this.budget = budget;
  }

  /** A chunk that stays in the engine until the cache and every run have let go of it. */
  static final class Lease implements AutoCloseable {
    private final LoadedChunk chunk;
    private final long bytes;
    private final AtomicInteger holders = new AtomicInteger(1);

    private Lease(LoadedChunk chunk, long bytes) {
      this.chunk = chunk;
      this.bytes = bytes;
    }

    LoadedChunk chunk() {
      return chunk;
    }

    long bytes() {
      return bytes;
    }

    @Override
    public void close() {
      if (holders.decrementAndGet() == 0) {
        chunk.close();
      }
    }
  }

  LoadedCircuit circuit(Program program) {
    return load(program).circuit;
  }

  /**
   * Returns a chunk.
   *
   * @param round the programs that run together. They never evict each other: a scan larger than
   *     the cache would otherwise push out each chunk just before it is needed again
   */
  Lease lease(List<Program> round, Program program, int block, int index) {
    Key key = new Key(program, block, index);
    synchronized (this) {
      Lease cached = chunks.get(key);
      if (cached != null) {
        cached.holders.incrementAndGet();
        return cached;
      }
    }
    Loaded loaded = load(program);
    Operands operands = program.chunk(block, index);
    long bytes = operands.used().mapToLong(loaded.operandBytes).sum();
    if (bytes > MAX_ENCODED_BYTES) {
      return new Lease(LoadedChunk.compact(loaded.circuit, operands), bytes);
    }
    Lease lease = new Lease(LoadedChunk.encoded(loaded.circuit, operands), bytes);
    keep(round, key, lease);
    return lease;
  }

  /** Their circuits stay until they are unreachable, since a run takes chunks of its own alone. */
  synchronized void forget(List<Program> stale) {
    evict(key -> stale.contains(key.program), () -> true);
    forgotten.addAll(stale);
  }

  synchronized void clear() {
    evict(key -> true, () -> true);
  }

  synchronized long cachedBytes() {
    return cachedBytes;
  }

  private synchronized void keep(List<Program> round, Key key, Lease lease) {
    if (forgotten.contains(key.program)) {
      return;
    }
    BooleanSupplier full = () -> cachedBytes + lease.bytes > budget;
    evict(other -> !round.contains(other.program), full);
    if (!full.getAsBoolean() && chunks.putIfAbsent(key, lease) == null) {
      lease.holders.incrementAndGet();
      cachedBytes += lease.bytes;
    }
  }

  private void evict(Predicate<Key> evictable, BooleanSupplier needed) {
    for (var entries = chunks.entrySet().iterator(); entries.hasNext() && needed.getAsBoolean(); ) {
      Map.Entry<Key, Lease> entry = entries.next();
      if (evictable.test(entry.getKey())) {
        cachedBytes -= entry.getValue().bytes;
        entry.getValue().close();
        entries.remove();
      }
    }
  }

  private Loaded load(Program program) {
    return programs.get(
        program,
        p -> {
          long[] bytes = new long[p.circuit().operands()];
          for (Node node : p.circuit().nodes()) {
            for (int operand : node.op() == Op.DOT ? node.operands() : List.<Integer>of()) {
              bytes[operand] = Math.max(bytes[operand], p.ring().polynomialMemory(node.level()));
            }
          }
          return new Loaded(new LoadedCircuit(p.ring(), p.circuit()), operand -> bytes[operand]);
        });
  }
}
