package dev.tacit.service.table;

import dev.tacit.protocol.encrypted.Commit;
import dev.tacit.protocol.encrypted.TurnRequest;
import dev.tacit.protocol.plan.Limits;
import dev.tacit.service.access.Caller;
import dev.tacit.service.store.Ids;
import dev.tacit.service.store.Records;
import dev.tacit.service.web.Bodies;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.media.Content;
import io.swagger.v3.oas.annotations.media.Schema;
import java.io.InputStream;
import java.util.List;
import org.springframework.http.HttpStatus;
import org.springframework.security.core.annotation.AuthenticationPrincipal;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.PutMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;

@RestController
@RequestMapping("/v1")
class CommitController {
  private final Commits commits;
  private final Turns turns;
  private final Records records;

  CommitController(Commits commits, Turns turns, Records records) {
    this.commits = commits;
    this.turns = turns;
    this.records = records;
  }

  @PostMapping("/commits")
  @ResponseStatus(HttpStatus.NO_CONTENT)
  @Operation(summary = "Change encrypted tables, all at once; a repeat changes nothing")
  @io.swagger.v3.oas.annotations.parameters.RequestBody(
      required = true,
      content = @Content(schema = @Schema(implementation = Commit.class)))
  void commit(@AuthenticationPrincipal Caller caller, InputStream body) {
    commits.commit(caller, Bodies.json(body, 2 * Limits.LOG_BYTES, "a commit", Commit.class));
  }

  @PutMapping("/turns/{turn}")
  @Operation(
      summary = "Queue for a turn at some tables, or keep it; the answer is whether it has come")
  @io.swagger.v3.oas.annotations.parameters.RequestBody(
      required = true,
      content = @Content(schema = @Schema(implementation = TurnRequest.class)))
  boolean awaitTurn(
      @AuthenticationPrincipal Caller caller, @PathVariable String turn, InputStream body) {
    List<String> tables = Bodies.json(body, 1 << 16, "a turn", TurnRequest.class).tables();
    Bodies.require(
        Ids.valid(turn) && tables != null && !tables.contains(null),
        "A turn has an id of 32 lower-case hexadecimal digits, and tables. Send both.");
    return turns.await(caller.tenant(), turn, tables);
  }

  @DeleteMapping("/turns/{turn}")
  @ResponseStatus(HttpStatus.NO_CONTENT)
  @Operation(summary = "End a turn")
  void endTurn(@AuthenticationPrincipal Caller caller, @PathVariable String turn) {
    turns.end(caller.tenant(), turn);
  }

  @PostMapping("/sequences/{sequence}")
  @Operation(
      summary = "Draw numbers for an identity column; the answer is how many were drawn before")
  long draw(
      @AuthenticationPrincipal Caller caller,
      @PathVariable String sequence,
      @RequestParam int count) {
    Bodies.require(
        Ids.valid(sequence) && count >= 0,
        "A sequence has an id of 32 lower-case hexadecimal digits. Draw zero or more of its"
            + " numbers.");
    String tenant = caller.tenant().id();
    return records.transaction(
        () -> {
          records.update(
              "INSERT INTO sequences VALUES (?, ?, ?) ON CONFLICT (tenant, id) DO UPDATE SET drawn"
                  + " = sequences.drawn + excluded.drawn",
              tenant,
              sequence,
              count);
          return records
                  .number(
                      "SELECT drawn FROM sequences WHERE tenant = ? AND id = ?", tenant, sequence)
                  .orElseThrow()
              - count;
        });
  }
}
