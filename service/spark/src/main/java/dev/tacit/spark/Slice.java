package dev.tacit.spark;

import dev.tacit.bridge.eval.LoadedChunk;
import dev.tacit.bridge.eval.LoadedCircuit;
import dev.tacit.bridge.eval.Run;
import dev.tacit.bridge.eval.StoredPlane;
import dev.tacit.protocol.circuit.Operands;
import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.wire.Json;
import dev.tacit.runtime.blob.Storage;
import dev.tacit.runtime.execute.ChunkFeed;
import java.io.Serializable;
import java.util.List;
import java.util.function.IntConsumer;

/** The chunks of one task. */
sealed interface Slice extends Serializable {
  int block();

  long bytes();

  /** Runs on an executor, and reports each number of chunks that it has added. */
  void addTo(Run run, LoadedCircuit circuit, IntConsumer added);

  /** For each chunk, the JSON of where its planes lie in the shared storage. */
  record Stored(@Override int block, Storage storage, List<byte[]> chunks) implements Slice {
    @Override
    public long bytes() {
      return chunks.stream().mapToLong(json -> json.length).sum();
    }

    @Override
    public void addTo(Run run, LoadedCircuit circuit, IntConsumer added) {
      new ChunkFeed(
              run,
              circuit,
              chunk ->
                  List.of(Json.read(chunks.get(chunk), StoredPlane[].class, ErrorCode.INTERNAL)),
              name -> SharedBlobs.open(storage, name))
          .add(0, chunks.size(), added);
    }
  }

  /** A cube is in the service's memory alone, so its operands travel with the task. */
  record Plain(@Override int block, List<Operands> chunks) implements Slice {
    @Override
    public long bytes() {
      return chunks.stream()
          .mapToLong(chunk -> (long) chunk.values().length * (Long.BYTES + Integer.BYTES))
          .sum();
    }

    @Override
    public void addTo(Run run, LoadedCircuit circuit, IntConsumer added) {
      for (Operands operands : chunks) {
        try (LoadedChunk chunk = LoadedChunk.plain(circuit, operands, 0)) {
          run.add(List.of(chunk));
        }
        added.accept(1);
      }
    }
  }
}
