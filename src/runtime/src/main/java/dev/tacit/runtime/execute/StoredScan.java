package dev.tacit.runtime.execute;

import dev.tacit.bridge.eval.StoredPlane;
import dev.tacit.protocol.circuit.Circuit;
import dev.tacit.protocol.circuit.Ring;
import dev.tacit.runtime.blob.BlobFile;
import java.util.List;
import java.util.function.IntFunction;

/** A circuit to map over the chunks of an encrypted table. */
public record StoredScan(
    Ring ring, Circuit circuit, int chunks, int chunksPerBlock, IntFunction<Operands> operands) {
  /** The planes of one chunk, and the files that hold them. */
  public record Operands(List<StoredPlane> planes, List<BlobFile> files) implements AutoCloseable {
    @Override
    public void close() {
      files.forEach(BlobFile::close);
    }
  }
}
