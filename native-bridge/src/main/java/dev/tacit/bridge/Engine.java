package dev.tacit.bridge;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tacit.protocol.circuit.Ring;
import dev.tacit.protocol.error.TacitException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;

/** The Go engine, loaded from this jar on first use. */
public final class Engine {
  private static final Map<Ring, Long> RINGS = new ConcurrentHashMap<>();
  private static boolean loaded;

  private Engine() {}

  /** Limits the cores that the engine uses, for the whole process. */
  public static void useThreads(int threads) {
    run(() -> setThreads(threads));
  }

  /** Has Go collect as often as it must to stay within so many bytes, for the whole process. */
  public static void limitMemory(long bytes) {
    run(() -> setMemoryLimit(bytes));
  }

  /** Returns the engine's garbage and scratch space to the system. */
  public static void freeMemory() {
    run(Engine::collect);
  }

  /** "avx512", "avx2", or "stock" where Lattigo's own loops run. */
  public static String kernels() {
    return new String(call(Engine::kernelName), UTF_8);
  }

  /** The engine's handle on a ring. There are few rings, so they are never released. */
  public static long ring(Ring ring) {
    return RINGS.computeIfAbsent(
        ring,
        r -> call(() -> newRing(r.logDegree(), toArray(r.primes()), toArray(r.specialPrimes()))));
  }

  /** Makes a native call, and turns the engine's failure into a {@link TacitException}. */
  public static <T> T call(Supplier<T> nativeCall) {
    load();
    try {
      return nativeCall.get();
    } catch (EngineFailure failure) {
      throw failure.translate();
    }
  }

  /** As {@link #call}, without a result. */
  public static void run(Runnable nativeCall) {
    call(
        () -> {
          nativeCall.run();
          return true;
        });
  }

  private static long[] toArray(List<Long> values) {
    return values.stream().mapToLong(Long::longValue).toArray();
  }

  /** Loads it now, or says why it cannot run on this platform. */
  public static synchronized void load() {
    if (!loaded) {
      EngineLibrary.checkKernels(System.getenv().getOrDefault("TACIT_KERNELS", ""));
      EngineLibrary.load(
          EngineLibrary.platform(System.getProperty("os.name"), System.getProperty("os.arch")));
      loaded = true;
    }
  }

  static native void release(long handle);

  private static native void setThreads(int threads);

  private static native void setMemoryLimit(long bytes);

  private static native void collect();

  private static native byte[] kernelName();

  private static native long newRing(int logDegree, long[] primes, long[] specialPrimes);
}
