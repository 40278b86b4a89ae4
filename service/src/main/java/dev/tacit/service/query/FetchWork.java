package dev.tacit.service.query;

import dev.tacit.circuit.Costs;
import dev.tacit.planner.lookup.PageFetch;
import dev.tacit.protocol.circuit.Program;
import dev.tacit.protocol.encrypted.FetchRequest;
import dev.tacit.protocol.encrypted.PageLayout;
import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.plan.Limits;
import dev.tacit.protocol.wire.Bundle;
import dev.tacit.protocol.wire.Json;
import dev.tacit.runtime.execute.Executor;
import dev.tacit.service.access.Audit;
import dev.tacit.service.access.Caller;
import dev.tacit.service.encrypted.Chunks;
import dev.tacit.service.encrypted.FetchPrograms;
import dev.tacit.service.encrypted.Readers;
import dev.tacit.service.key.EvaluationKeys;
import dev.tacit.service.key.KeySet;
import dev.tacit.service.store.Blobs;
import dev.tacit.service.store.Replica;
import dev.tacit.service.table.StoredTable;
import dev.tacit.service.web.Bodies;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.springframework.stereotype.Component;

/**
 * Checks and opens fetches of sealed pages. A fetch's bundle holds its JSON, and then its inputs.
 */
@Component
class FetchWork {
  private static final String MALFORMED =
      "The fetch is malformed, of another version, or does not fit the table. Make it with a Tacit"
          + " client of this version.";

  private final Readers readers;
  private final Blobs blobs;
  private final FetchPrograms programs;
  private final EvaluationKeys keys;
  private final Executor executor;
  private final Audit audit;
  private final Replica replica;

  FetchWork(
      Readers readers,
      Blobs blobs,
      FetchPrograms programs,
      EvaluationKeys keys,
      Executor executor,
      Audit audit,
      Replica replica) {
    this.readers = readers;
    this.blobs = blobs;
    this.programs = programs;
    this.keys = keys;
    this.executor = executor;
    this.audit = audit;
    this.replica = replica;
  }

  CheckedRequest offer(Submission submission, String reader, String digest, byte[] body) {
    Caller caller = submission.caller();
    List<byte[]> items = Bundle.read(body);
    FetchRequest request = request(items);
    Bodies.require(
        request.version() == FetchRequest.VERSION
            && request.table() != null
            && request.key() != null
            && request.design() != null
            && request.files() != null
            && request.template() != null
            && request.template().length() <= Limits.SQL_CHARACTERS,
        MALFORMED);
    StoredTable table = readers.find(caller.tenant(), reader, request.table());
    Optional<PageFetch> checked = check(request, new Chunks(blobs, caller.tenant(), table));
    Bodies.require(
        checked.filter(fetch -> fetch.round().inputs().size() == items.size() - 1).isPresent(),
        MALFORMED);
    PageFetch fetch = checked.orElseThrow();
    keys.require(new KeySet(caller, fetch.ring(), request.key()), fetch.round().keys());
    Ticket ticket =
        submission.ticket(
            new Ticket.Target(null, 0, request.key(), table.info().name()),
            digest,
            new Ticket.Cost(
                body.length + fetch.round().replyBytes(fetch.ring()),
                new Costs(fetch.ring()).memory(fetch.program().circuit()),
                fetch.round().cpuSeconds()));
    return new CheckedRequest(
        ticket,
        replica.id(),
        () -> {
          // Past the deadline, so that the job can still be told that it missed it.
          readers.share(reader, table, ticket.lease(), submission.deadline().plusMinutes(1));
          audit.ran(caller, "lookup", table.info().name(), request.template());
        });
  }

  Executor.Execution open(Ticket ticket, byte[] body) {
    List<byte[]> items = Bundle.read(body);
    FetchRequest request = request(items);
    StoredTable table = readers.pinned(ticket.tenant(), ticket.lease().id(), request.table());
    Program program = programs.of(ticket.tenant(), table, request);
    return keys.using(
        new KeySet(ticket.caller(), program.ring(), request.key()),
        program.circuit().keys(),
        held ->
            executor.prepare(
                List.of(program), ticket.request(held, items.subList(1, items.size()))));
  }

  private static FetchRequest request(List<byte[]> items) {
    return Json.read(
        items.isEmpty() ? new byte[0] : items.get(0), FetchRequest.class, ErrorCode.BAD_REQUEST);
  }

  /** Its circuit, on no data. */
  private static Optional<PageFetch> check(FetchRequest request, Chunks chunks) {
    boolean fits =
        request.files().stream().allMatch(file -> file != null && chunks.has(file))
            && Set.copyOf(request.files()).size() == request.files().size()
            && request.files().stream()
                    .map(file -> PageLayout.of(chunks.shape, file).pages())
                    .distinct()
                    .count()
                == 1;
    return fits
        ? PageFetch.of(
            chunks.shape, chunks.ring, request.files(), request.design(), (page, word) -> 0)
        : Optional.empty();
  }
}
