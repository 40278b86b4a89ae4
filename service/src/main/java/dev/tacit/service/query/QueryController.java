package dev.tacit.service.query;

import dev.tacit.planner.PreparedPlan;
import dev.tacit.protocol.circuit.Program;
import dev.tacit.protocol.circuit.Ring;
import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.plan.Limits;
import dev.tacit.protocol.plan.Round;
import dev.tacit.protocol.wire.Bundle;
import dev.tacit.protocol.wire.QueryStatus;
import dev.tacit.runtime.execute.Executor;
import dev.tacit.service.access.Tenant;
import dev.tacit.service.key.EvaluationKeys;
import dev.tacit.service.key.KeySet;
import dev.tacit.service.plan.Plans;
import dev.tacit.service.web.Bodies;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.media.Content;
import io.swagger.v3.oas.annotations.media.Schema;
import io.swagger.v3.oas.annotations.responses.ApiResponse;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import org.springframework.http.MediaType;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestAttribute;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

@RestController
@RequestMapping("/v1/queries")
class QueryController {
  private static final long MAX_WAIT_MILLIS = 30_000;

  private final Plans plans;
  private final EvaluationKeys keys;
  private final Executor executor;
  private final ScanJobs scans;
  private final JobQueue jobs;

  QueryController(
      Plans plans, EvaluationKeys keys, Executor executor, ScanJobs scans, JobQueue jobs) {
    this.plans = plans;
    this.keys = keys;
    this.executor = executor;
    this.scans = scans;
    this.jobs = jobs;
  }

  @PostMapping
  @Operation(
      summary = "Submit one round of a plan, and wait up to `wait` milliseconds for its result")
  @io.swagger.v3.oas.annotations.parameters.RequestBody(
      required = true,
      content = @Content(mediaType = Bundle.MEDIA_TYPE))
  @ApiResponse(
      responseCode = "200",
      description = "The result",
      content = @Content(mediaType = Bundle.MEDIA_TYPE))
  @ApiResponse(
      responseCode = "202",
      description = "Not finished yet; Location names the query",
      content = @Content(schema = @Schema(implementation = QueryStatus.class)))
  ResponseEntity<?> submitQuery(
      @RequestAttribute(Tenant.ATTRIBUTE) Tenant tenant,
      @RequestParam String plan,
      @RequestParam(defaultValue = "0") int round,
      @RequestParam String key,
      @RequestParam(defaultValue = "1000") long wait,
      InputStream body)
      throws IOException {
    return submit(prepare(tenant, plans.find(tenant, plan), round, key, body), wait);
  }

  @PostMapping("/scans")
  @Operation(
      summary =
          "Submit a scan of an encrypted table, and wait up to `wait` milliseconds for its result")
  @io.swagger.v3.oas.annotations.parameters.RequestBody(
      required = true,
      content = @Content(mediaType = Bundle.MEDIA_TYPE))
  @ApiResponse(
      responseCode = "200",
      description = "The result",
      content = @Content(mediaType = Bundle.MEDIA_TYPE))
  @ApiResponse(
      responseCode = "202",
      description = "Not finished yet; Location names the query",
      content = @Content(schema = @Schema(implementation = QueryStatus.class)))
  ResponseEntity<?> submitScan(
      @RequestAttribute(Tenant.ATTRIBUTE) Tenant tenant,
      @RequestParam String reader,
      @RequestParam(defaultValue = "1000") long wait,
      InputStream body)
      throws IOException {
    return submit(
        scans.prepare(
            tenant,
            reader,
            Bodies.read(body, ScanJobs.CIRCUIT_BYTES + Limits.REQUEST_BYTES, "a scan")),
        wait);
  }

  private ResponseEntity<?> submit(Job job, long wait) {
    jobs.submit(job);
    QueryStatus status = job.await(patience(wait));
    if (status.state() == QueryStatus.State.QUEUED || status.state() == QueryStatus.State.RUNNING) {
      return ResponseEntity.accepted()
          .location(URI.create("/v1/queries/" + job.id()))
          .contentType(MediaType.APPLICATION_JSON)
          .body(status);
    }
    jobs.forget(job);
    return result(job);
  }

  @GetMapping("/{id}")
  @Operation(
      summary = "Get a query's state and progress, waiting up to `wait` milliseconds for it to end")
  QueryStatus queryStatus(
      @RequestAttribute(Tenant.ATTRIBUTE) Tenant tenant,
      @PathVariable String id,
      @RequestParam(defaultValue = "0") long wait) {
    return find(tenant, id).await(patience(wait));
  }

  @GetMapping("/{id}/result")
  @Operation(summary = "Get a finished query's result")
  @ApiResponse(
      responseCode = "200",
      description = "The result",
      content = @Content(mediaType = Bundle.MEDIA_TYPE))
  ResponseEntity<byte[]> queryResult(
      @RequestAttribute(Tenant.ATTRIBUTE) Tenant tenant, @PathVariable String id) {
    return result(find(tenant, id));
  }

  @DeleteMapping("/{id}")
  @Operation(summary = "Cancel a query")
  QueryStatus cancelQuery(
      @RequestAttribute(Tenant.ATTRIBUTE) Tenant tenant, @PathVariable String id) {
    Job job = find(tenant, id);
    job.cancel();
    return job.await(Duration.ZERO);
  }

  private Job prepare(
      Tenant tenant, PreparedPlan prepared, int index, String keyId, InputStream body)
      throws IOException {
    if (index < 0 || index >= prepared.programs().size()) {
      throw new TacitException(
          ErrorCode.BAD_REQUEST,
          "The plan has no such round. Give one from 0 to "
              + (prepared.programs().size() - 1)
              + ".");
    }
    Round round = prepared.plan().rounds().get(index);
    List<Program> programs = prepared.programs().get(index);
    Ring ring = programs.get(0).ring();
    int count = round.moduli().size() * round.inputs().size();
    List<byte[]> inputs =
        Bundle.read(
            Bodies.read(body, Bundle.size(count, round.requestBytes(ring)), "this round"), count);
    Executor.Execution execution =
        keys.using(
            new KeySet(tenant, ring, keyId),
            round.keys(),
            held -> executor.prepare(programs, held, inputs));
    // Expanded, an input takes about three times its size on the wire.
    return new Job(tenant, 3 * round.requestBytes(ring) + round.replyBytes(ring), execution);
  }

  private Job find(Tenant tenant, String id) {
    return jobs.find(tenant, id)
        .orElseThrow(
            () ->
                new TacitException(
                    ErrorCode.NOT_FOUND,
                    "There is no such query; a result lasts ten minutes, and not over a restart."
                        + " Submit it again."));
  }

  private static ResponseEntity<byte[]> result(Job job) {
    return ResponseEntity.ok()
        .contentType(MediaType.parseMediaType(Bundle.MEDIA_TYPE))
        .body(job.result());
  }

  private static Duration patience(long millis) {
    return Duration.ofMillis(Math.max(0, Math.min(MAX_WAIT_MILLIS, millis)));
  }
}
