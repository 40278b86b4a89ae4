package dev.tacit.service.query;

import dev.tacit.bridge.eval.LoadedCircuit;
import dev.tacit.circuit.Costs;
import dev.tacit.planner.scan.pack.ScanLimits;
import dev.tacit.protocol.circuit.Circuit;
import dev.tacit.protocol.circuit.Op;
import dev.tacit.protocol.circuit.Ring;
import dev.tacit.protocol.encrypted.ScanRequest;
import dev.tacit.protocol.encrypted.TableRings;
import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.plan.Limits;
import dev.tacit.protocol.wire.Bundle;
import dev.tacit.protocol.wire.Json;
import dev.tacit.runtime.execute.Executor;
import dev.tacit.service.access.Audit;
import dev.tacit.service.access.Caller;
import dev.tacit.service.config.Capacities;
import dev.tacit.service.config.ServiceSettings;
import dev.tacit.service.encrypted.Chunks;
import dev.tacit.service.encrypted.Readers;
import dev.tacit.service.key.EvaluationKeys;
import dev.tacit.service.key.KeySet;
import dev.tacit.service.store.Blobs;
import dev.tacit.service.store.Replica;
import dev.tacit.service.table.StoredTable;
import dev.tacit.service.web.Bodies;
import java.util.List;
import org.springframework.stereotype.Component;

/**
 * Checks and opens scans of encrypted tables. A scan's bundle holds its JSON, with the client's
 * circuit, and then its inputs.
 */
@Component
class ScanWork {
  /** The JSON of a circuit, beside its inputs. */
  static final long CIRCUIT_BYTES = 64_000_000;

  private static final String MALFORMED =
      "The scan is malformed, of another version, or does not fit the table. Make it with a Tacit"
          + " client of this version.";

  private final Readers readers;
  private final Blobs blobs;
  private final EvaluationKeys keys;
  private final Executor executor;
  private final Audit audit;
  private final Replica replica;
  private final ServiceSettings settings;

  ScanWork(
      Readers readers,
      Blobs blobs,
      EvaluationKeys keys,
      Executor executor,
      Audit audit,
      Replica replica,
      ServiceSettings settings) {
    this.settings = settings;
    this.readers = readers;
    this.blobs = blobs;
    this.keys = keys;
    this.executor = executor;
    this.audit = audit;
    this.replica = replica;
  }

  CheckedRequest offer(Submission submission, String reader, String digest, byte[] body) {
    Caller caller = submission.caller();
    ScanRequest request = request(Bundle.read(body));
    Bodies.require(
        request.table() != null
            && request.template() != null
            && request.template().length() <= Limits.SQL_CHARACTERS,
        MALFORMED);
    StoredTable table = readers.find(caller.tenant(), reader, request.table());
    Chunks chunks = new Chunks(blobs, caller.tenant(), table);
    Ring ring = chunks.ring;
    int count = chunks.count();
    Bodies.require(fits(request, chunks), MALFORMED);
    ScanLimits.check(ring, request, count, Capacities.of(settings).scanSeconds());
    keys.require(keySet(caller, chunks), request.circuit().keys());
    Ticket ticket =
        submission.ticket(
            new Ticket.Target(null, 0, null, table.info().name()),
            digest,
            new Ticket.Cost(
                body.length + request.replyBytes(ring, count),
                new Costs(ring).memory(request.circuit()),
                ScanLimits.seconds(ring, request.circuit(), count, request.chunksPerBlock())));
    return new CheckedRequest(
        ticket,
        replica.id(),
        () -> {
          // Past the deadline, so that the job can still be told that it missed it.
          readers.share(reader, table, ticket.lease(), submission.deadline().plusMinutes(1));
          audit.ran(caller, "scan", table.info().name(), request.template());
        });
  }

  Executor.Execution open(Ticket ticket, byte[] body) {
    List<byte[]> items = Bundle.read(body);
    ScanRequest request = request(items);
    Chunks chunks =
        new Chunks(
            blobs,
            ticket.tenant(),
            readers.pinned(ticket.tenant(), ticket.lease().id(), request.table()));
    return keys.using(
        keySet(ticket.caller(), chunks),
        request.circuit().keys(),
        held ->
            executor.prepare(
                chunks.scan(request), ticket.request(held, items.subList(1, items.size()))));
  }

  private static ScanRequest request(List<byte[]> items) {
    return Json.read(
        items.isEmpty() ? new byte[0] : items.get(0), ScanRequest.class, ErrorCode.BAD_REQUEST);
  }

  private static KeySet keySet(Caller caller, Chunks chunks) {
    return new KeySet(caller, chunks.ring, chunks.shape.encryption().keyId());
  }

  private static boolean fits(ScanRequest request, Chunks chunks) {
    try {
      Circuit circuit = request.circuit();
      new LoadedCircuit(chunks.ring, circuit).close();
      return request.version() == ScanRequest.VERSION
          && request.chunksPerBlock() >= 1
          && request.chunksPerBlock() <= 1 << 20
          && circuit.modulus() == TableRings.modulus(chunks.ring)
          && request.planes().size() == circuit.operands()
          && request.planes().stream().allMatch(plane -> chunks.has(plane, 0))
          && circuit.nodes().stream()
              .allMatch(
                  node ->
                      node.op() != Op.PLANE
                          || chunks.has(request.planes().get(node.value()), node.level()))
          && circuit.nodes().stream().anyMatch(node -> node.op() == Op.PLANE)
          && circuit.nodes().stream()
              .allMatch(
                  node -> node.args() != null && node.level() <= chunks.shape.encryption().depth())
          && circuit.inputs() != null
          && circuit.outputs() != null;
    } catch (RuntimeException e) {
      return false;
    }
  }
}
