package dev.tacit.service.query;

import dev.tacit.bridge.eval.LoadedCircuit;
import dev.tacit.planner.circuit.Costs;
import dev.tacit.planner.scan.ScanLimits;
import dev.tacit.protocol.circuit.Circuit;
import dev.tacit.protocol.circuit.Op;
import dev.tacit.protocol.circuit.Ring;
import dev.tacit.protocol.encrypted.ScanRequest;
import dev.tacit.protocol.encrypted.TableRings;
import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.wire.Bundle;
import dev.tacit.protocol.wire.Json;
import dev.tacit.runtime.blob.BlobStore;
import dev.tacit.runtime.execute.Executor;
import dev.tacit.runtime.execute.StoredScan;
import dev.tacit.service.access.Tenant;
import dev.tacit.service.encrypted.Chunks;
import dev.tacit.service.encrypted.Readers;
import dev.tacit.service.key.EvaluationKeys;
import dev.tacit.service.key.KeySet;
import dev.tacit.service.table.TableFiles;
import java.io.IOException;
import java.util.List;
import java.util.function.DoubleConsumer;
import org.springframework.stereotype.Component;

/** Checks a scan of an encrypted table, whose circuit comes from the client, and makes it a job. */
@Component
class ScanJobs {
  /** The JSON of a circuit, beside its inputs. */
  static final long CIRCUIT_BYTES = 64_000_000;

  private final Readers readers;
  private final BlobStore blobs;
  private final EvaluationKeys keys;
  private final Executor executor;

  ScanJobs(Readers readers, BlobStore blobs, EvaluationKeys keys, Executor executor) {
    this.readers = readers;
    this.blobs = blobs;
    this.keys = keys;
    this.executor = executor;
  }

  /** The bundle holds the request's JSON and then its inputs. */
  Job prepare(Tenant tenant, String reader, byte[] bundle) throws IOException {
    List<byte[]> items = Bundle.read(bundle);
    ScanRequest request =
        Json.read(
            items.isEmpty() ? new byte[0] : items.get(0), ScanRequest.class, ErrorCode.BAD_REQUEST);
    TableFiles.Hold hold = readers.hold(tenant, reader, request.table());
    try {
      Chunks chunks = new Chunks(blobs, tenant, hold.table());
      Ring ring = chunks.ring;
      int count = chunks.shape.chunks(ring);
      check(request, chunks);
      ScanLimits.check(ring, request, count, 1);
      StoredScan scan =
          new StoredScan(
              ring,
              request.circuit(),
              count,
              request.chunksPerBlock(),
              chunk -> chunks.locate(chunk, request.planes()),
              new Costs(ring).memory(request.circuit()));
      Executor.Execution execution =
          keys.using(
              new KeySet(tenant, ring, chunks.shape.encryption().keyId()),
              request.circuit().keys(),
              held -> executor.prepare(scan, held, items.subList(1, items.size())));
      return new Job(
          tenant,
          3L * bundle.length + request.replyBytes(ring, count),
          new Holding(execution, hold));
    } catch (IOException | RuntimeException e) {
      hold.close();
      throw e;
    }
  }

  private static void check(ScanRequest request, Chunks chunks) {
    boolean valid;
    try {
      Circuit circuit = request.circuit();
      new LoadedCircuit(chunks.ring, circuit).close();
      valid =
          request.version() == ScanRequest.VERSION
              && request.chunksPerBlock() >= 1
              && request.chunksPerBlock() <= 1 << 20
              && circuit.modulus() == TableRings.modulus(chunks.ring)
              && request.planes().size() == circuit.operands()
              && request.planes().stream().allMatch(chunks::has)
              && circuit.nodes().stream().anyMatch(node -> node.op() == Op.PLANE)
              && circuit.nodes().stream()
                  .allMatch(
                      node ->
                          node.args() != null && node.level() <= chunks.shape.encryption().depth())
              && circuit.inputs() != null
              && circuit.outputs() != null;
    } catch (RuntimeException e) {
      valid = false;
    }
    if (!valid) {
      throw new TacitException(
          ErrorCode.BAD_REQUEST,
          "The scan is malformed, of another version, or does not fit the table. Make it with a"
              + " Tacit client of this version.");
    }
  }

  /** Keeps the table's blobs for as long as the scan may read them. */
  private record Holding(Executor.Execution execution, TableFiles.Hold hold)
      implements Executor.Execution {
    @Override
    public List<byte[]> run(DoubleConsumer progress) {
      return execution.run(progress);
    }

    @Override
    public void close() {
      try (hold) {
        execution.close();
      }
    }
  }
}
