package dev.tacit.sdk.change;

import dev.tacit.sdk.vault.Store;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.LongConsumer;

/** Uploads one blob while the next is encrypted. */
final class BlobSender implements AutoCloseable {
  /** Two blobs larger than this would not fit the heap together. */
  private static final long OVERLAP_BYTES = 300_000_000;

  private final Store.Upload upload;
  private final LongConsumer progress;
  private final ExecutorService thread =
      Executors.newSingleThreadExecutor(
          work -> {
            Thread sender = new Thread(work, "tacit-upload");
            sender.setDaemon(true);
            return sender;
          });
  private CompletableFuture<Void> pending = CompletableFuture.completedFuture(null);
  private long sent;

  BlobSender(Store.Upload upload, LongConsumer progress) {
    this.upload = upload;
    this.progress = progress;
  }

  void send(String id, List<byte[]> parts) {
    flush();
    long bytes = parts.stream().mapToLong(part -> part.length).sum();
    sent += bytes;
    long total = sent;
    pending =
        CompletableFuture.runAsync(
            () -> {
              upload.put(id, parts);
              progress.accept(total);
            },
            thread);
    if (bytes > OVERLAP_BYTES) {
      flush();
    }
  }

  /** Waits until everything has arrived. */
  void flush() {
    try {
      pending.join();
    } catch (CompletionException e) {
      throw e.getCause() instanceof RuntimeException cause ? cause : e;
    }
  }

  @Override
  public void close() {
    thread.shutdownNow();
  }
}
