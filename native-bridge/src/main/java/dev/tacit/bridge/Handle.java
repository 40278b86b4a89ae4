package dev.tacit.bridge;

import java.lang.ref.Cleaner;
import java.lang.ref.Reference;
import java.util.List;
import java.util.function.Function;
import java.util.function.LongFunction;
import java.util.function.ObjLongConsumer;
import java.util.function.Supplier;

/**
 * An object inside the engine. Closing twice is harmless, any other use after closing throws, and
 * one that is never closed is released once it is unreachable.
 */
public abstract class Handle implements AutoCloseable {
  private static final Cleaner CLEANER = Cleaner.create();

  private final long id;
  private final Cleaner.Cleanable release;
  private volatile boolean closed;

  protected Handle(Supplier<Long> create) {
    long created = Engine.call(create);
    this.id = created;
    this.release = CLEANER.register(this, () -> Engine.run(() -> Engine.release(created)));
  }

  /** Makes a native call that uses handles, which stay alive until it returns. */
  protected static <T> T using(List<? extends Handle> handles, Function<long[], T> nativeCall) {
    try {
      long[] ids = handles.stream().mapToLong(Handle::open).toArray();
      return Engine.call(() -> nativeCall.apply(ids));
    } finally {
      Reference.reachabilityFence(handles);
    }
  }

  /** Makes a native call that uses this handle. */
  protected final <T> T call(LongFunction<T> nativeCall) {
    return using(List.of(this), ids -> nativeCall.apply(ids[0]));
  }

  /** Makes a native call that uses this handle and fills an array. */
  protected final <T> List<T> fill(T[] out, ObjLongConsumer<T[]> nativeCall) {
    return call(
        handle -> {
          nativeCall.accept(out, handle);
          return List.of(out);
        });
  }

  private long open() {
    if (closed) {
      throw new IllegalStateException(getClass().getSimpleName() + " is closed");
    }
    return id;
  }

  @Override
  public final void close() {
    closed = true;
    release.clean();
  }
}
