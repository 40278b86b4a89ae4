package dev.tacit.spark;

import dev.tacit.bridge.eval.Run;
import dev.tacit.protocol.circuit.Circuit;
import dev.tacit.protocol.circuit.Node;
import dev.tacit.protocol.circuit.Offsets;
import dev.tacit.protocol.circuit.Op;
import dev.tacit.protocol.circuit.Program;
import dev.tacit.protocol.circuit.Ring;
import dev.tacit.protocol.wire.Json;
import dev.tacit.runtime.blob.Storage;
import dev.tacit.runtime.execute.InProcessExecutor;
import dev.tacit.runtime.execute.StoredScan;
import java.util.BitSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;

/** One circuit over its chunks, which are numbered on through the blocks. */
sealed interface Pass {
  Ring ring();

  Circuit circuit();

  int chunks();

  int chunksPerBlock();

  long memoryLimit();

  default SliceBounds cuts() {
    return new SliceBounds(chunks(), chunksPerBlock(), 1);
  }

  /** Chunks of one block. */
  Slice slice(int first, int end);

  List<byte[]> finish(Run run, int block);

  /** About the size of the totals of a block. */
  default long partialBytes() {
    return circuit().nodes().stream()
        .filter(node -> node.op().sums())
        .mapToLong(node -> (node.op() == Op.ACCUMULATE ? 3 : 2) * ring().inputBytes(node.level()))
        .sum();
  }

  /** A scan of an encrypted table. */
  record Stored(StoredScan scan, Storage storage) implements Pass {
    private static final Set<Op> PACKING = Set.of(Op.ADD, Op.SUB, Op.ROTATE, Op.SHIFT);

    @Override
    public Ring ring() {
      return scan.ring();
    }

    @Override
    public Circuit circuit() {
      return scan.circuit();
    }

    @Override
    public int chunks() {
      return scan.chunks();
    }

    @Override
    public int chunksPerBlock() {
      return scan.chunksPerBlock();
    }

    @Override
    public long memoryLimit() {
      return StoredScan.MEMORY_LIMIT;
    }

    /** Each task packs its own totals, which must not outweigh its chunks. */
    @Override
    public SliceBounds cuts() {
      return new SliceBounds(chunks(), chunksPerBlock(), scan.chunksPerFinish());
    }

    /** The engine packs them first, if that is all that follows them. */
    @Override
    public long partialBytes() {
      List<Node> nodes = circuit().nodes();
      BitSet late = new BitSet();
      for (int i = 0; i < nodes.size(); i++) {
        Node node = nodes.get(i);
        boolean follows = node.args().stream().anyMatch(late::get);
        if (follows && !(PACKING.contains(node.op()) && node.args().stream().allMatch(late::get))) {
          return Pass.super.partialBytes();
        }
        late.set(i, follows || node.op().sums());
      }
      return circuit().outputs().stream()
          .mapToLong(port -> 2 * ring().inputBytes(nodes.get(port.node()).level()))
          .sum();
    }

    @Override
    public Slice slice(int first, int end) {
      return new Slice.Stored(
          first / chunksPerBlock(),
          storage,
          IntStream.range(first, end)
              .mapToObj(chunk -> Json.write(scan.planes().apply(chunk)))
              .toList());
    }

    @Override
    public List<byte[]> finish(Run run, int block) {
      return run.finish(circuit().outputs().size());
    }
  }

  /** A scan of a cube. Only the service seals its totals. */
  record Plain(Program program, Offsets offsets) implements Pass {
    @Override
    public Ring ring() {
      return program.ring();
    }

    @Override
    public Circuit circuit() {
      return program.circuit();
    }

    @Override
    public int chunks() {
      return program.layout().blocks() * chunksPerBlock();
    }

    @Override
    public int chunksPerBlock() {
      return program.chunksPerBlock();
    }

    @Override
    public long memoryLimit() {
      return InProcessExecutor.MEMORY_LIMIT;
    }

    @Override
    public Slice slice(int first, int end) {
      int block = first / chunksPerBlock();
      return new Slice.Plain(
          block,
          IntStream.range(first, end)
              .mapToObj(chunk -> program.chunk(block, chunk % chunksPerBlock()))
              .toList());
    }

    @Override
    public List<byte[]> finish(Run run, int block) {
      return InProcessExecutor.finish(
          run, program, program.layout().groupOfColumn(), block, offsets);
    }
  }
}
