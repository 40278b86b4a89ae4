package dev.tacit.runtime.execute;

import dev.tacit.bridge.eval.LoadedChunk;
import dev.tacit.bridge.eval.LoadedCircuit;
import dev.tacit.bridge.eval.Run;
import dev.tacit.bridge.eval.StoredPlane;
import dev.tacit.protocol.encrypted.TableShape;
import dev.tacit.runtime.blob.BlobFile;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.IntConsumer;
import java.util.function.IntFunction;

/**
 * Streams stored chunks into a run, and opens them a batch ahead so that the disk works meanwhile.
 */
public record ChunkFeed(
    Run run,
    LoadedCircuit circuit,
    IntFunction<List<StoredPlane>> planes,
    Function<String, Optional<BlobFile>> blobs) {
  /** The cores wait for each other only at the end of a batch, where progress is reported. */
  private static final int BATCH_CHUNKS = 4;

  private record Opened(LoadedChunk chunk, Collection<BlobFile> files) {
    void close() {
      chunk.close();
      files.forEach(BlobFile::close);
    }
  }

  /** Adds the chunks from {@code first} up to {@code end}, and reports the size of each batch. */
  public void add(int first, int end, IntConsumer added) {
    List<Opened> opened = new ArrayList<>();
    try {
      for (int next = first; next < end; next += BATCH_CHUNKS) {
        for (int chunk = next + opened.size();
            chunk < Math.min(end, next + 2 * BATCH_CHUNKS);
            chunk++) {
          opened.add(open(chunk));
        }
        List<Opened> batch = opened.subList(0, Math.min(BATCH_CHUNKS, end - next));
        run.add(batch.stream().map(Opened::chunk).toList());
        added.accept(batch.size());
        batch.forEach(Opened::close);
        batch.clear();
      }
    } finally {
      opened.forEach(Opened::close);
    }
  }

  private Opened open(int chunk) {
    Map<String, BlobFile> files = new HashMap<>();
    try {
      List<StoredPlane> located =
          planes.apply(chunk).stream()
              .map(
                  plane ->
                      plane.pattern() != null
                          ? plane
                          : plane.in(
                              files
                                  .computeIfAbsent(plane.file(), name -> file(plane))
                                  .path()
                                  .toString()))
              .toList();
      return new Opened(LoadedChunk.stored(circuit, located), files.values());
    } catch (RuntimeException e) {
      files.values().forEach(BlobFile::close);
      throw e;
    }
  }

  private BlobFile file(StoredPlane plane) {
    return blobs
        .apply(plane.file())
        .orElseThrow(() -> TableShape.damaged(plane.label(), "its file is missing"));
  }
}
