package dev.tacit.runtime.execute;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.tacit.bridge.eval.LoadedChunk;
import dev.tacit.bridge.eval.LoadedCircuit;
import dev.tacit.protocol.circuit.Node;
import dev.tacit.protocol.circuit.Op;
import dev.tacit.protocol.circuit.Operands;
import dev.tacit.protocol.circuit.Program;
import dev.tacit.protocol.plan.Limits;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;
import java.util.function.IntToLongFunction;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Keeps programs in the engine's form, and their chunks while memory allows. A byte spent on an
 * operand's entries saves far more time than one spent on its encoding, so entries come first.
 */
final class ChunkCache {
  /** To keep less than one in so many of a round's encodings would hardly make it faster. */
  private static final int LEAST_SHARE = 4;

  private final long budget;

  /** What one round may keep. The rest of a larger budget is for the query's other steps. */
  private final long roundBudget;

  private final Cache<Program, Loaded> programs = Caffeine.newBuilder().weakKeys().build();
  private final Set<Program> forgotten =
      Collections.newSetFromMap(Caffeine.newBuilder().weakKeys().<Program, Boolean>build().asMap());

  // In order of use. Guarded by this.
  private final Map<Key, Lease> chunks = new LinkedHashMap<>(16, 0.75f, true);
  private long cachedBytes;
  private long reservedBytes;

  /** How much of a chunk to encode now, and what the cache has set aside for it. */
  private record Share(long encoded, long reserved, boolean kept) {}

  /** Each operand is encoded at the highest level that reads it. */
  private record Loaded(LoadedCircuit circuit, IntToLongFunction operandBytes) {}

  private record Key(Program program, int block, int index) {}

  ChunkCache(long budget) {
    this.budget = budget;
    this.roundBudget = Math.min(budget, Limits.CACHE_BYTES);
  }

  /** A chunk that stays in the engine until the cache and every run have let go of it. */
  static final class Lease implements AutoCloseable {
    private final LoadedChunk chunk;
    private final long bytes;
    private final long uncachedBytes;
    private final AtomicInteger holders = new AtomicInteger(1);

    private Lease(LoadedChunk chunk, long bytes, long uncachedBytes) {
      this.chunk = chunk;
      this.bytes = bytes;
      this.uncachedBytes = uncachedBytes;
    }

    LoadedChunk chunk() {
      return chunk;
    }

    /** What it takes beside the cache's budget. */
    long uncachedBytes() {
      return uncachedBytes;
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
    long whole = operands.used().mapToLong(loaded.operandBytes).sum();
    Share share = reserve(round, whole, operands.bytes());
    Lease lease = null;
    try {
      lease =
          new Lease(
              LoadedChunk.plain(loaded.circuit, operands, share.encoded),
              share.reserved,
              share.kept ? 0 : operands.bytes());
      return lease;
    } finally {
      keep(key, share, lease);
    }
  }

  /** Makes room for a chunk before it is encoded, so that the cache never passes its budget. */
  private synchronized Share reserve(List<Program> round, long whole, long entries) {
    LongSummaryStatistics held = held(round);
    long all = round.stream().mapToLong(p -> (long) p.layout().blocks() * p.chunksPerBlock()).sum();
    // What other runs have reserved cannot be evicted.
    long left = Math.min(roundBudget, budget - reservedBytes) - held.getSum();
    long room = left - (all - held.getCount() - 1) * Math.min(whole, entries);
    long encoded =
        whole <= entries
            ? whole
            : whole * all > LEAST_SHARE * roundBudget
                ? 0
                : whole <= room ? whole : Math.max(0, room - entries);
    long bytes = encoded == whole ? whole : encoded + entries;
    if (bytes > left) {
      return new Share(0, 0, false);
    }
    evict(
        other -> !round.contains(other.program),
        () -> cachedBytes + reservedBytes + bytes > budget);
    reservedBytes += bytes;
    return new Share(encoded, bytes, true);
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

  private LongSummaryStatistics held(List<Program> round) {
    return chunks.entrySet().stream()
        .filter(held -> round.contains(held.getKey().program))
        .mapToLong(held -> held.getValue().bytes)
        .summaryStatistics();
  }

  private synchronized void keep(Key key, Share share, @Nullable Lease lease) {
    reservedBytes -= share.reserved;
    if (lease != null
        && share.kept
        && !forgotten.contains(key.program)
        && chunks.putIfAbsent(key, lease) == null) {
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
