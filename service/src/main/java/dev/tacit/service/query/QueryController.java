package dev.tacit.service.query;

import dev.tacit.protocol.plan.Limits;
import dev.tacit.protocol.wire.Bundle;
import dev.tacit.protocol.wire.QueryStatus;
import dev.tacit.protocol.wire.Stamp;
import dev.tacit.service.access.Caller;
import dev.tacit.service.config.ServiceSettings;
import dev.tacit.service.config.Setting;
import dev.tacit.service.web.Bodies;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.media.Content;
import io.swagger.v3.oas.annotations.media.Schema;
import io.swagger.v3.oas.annotations.responses.ApiResponse;
import java.io.InputStream;
import java.net.URI;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import org.springframework.http.MediaType;
import org.springframework.http.ResponseEntity;
import org.springframework.security.core.annotation.AuthenticationPrincipal;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestHeader;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

@RestController
@RequestMapping("/v1/queries")
class QueryController {
  private final RoundWork rounds;
  private final ScanWork scans;
  private final FetchWork fetches;
  private final Jobs jobs;
  private final Duration longest;

  QueryController(
      RoundWork rounds, ScanWork scans, FetchWork fetches, Jobs jobs, ServiceSettings settings) {
    this.fetches = fetches;
    this.rounds = rounds;
    this.scans = scans;
    this.jobs = jobs;
    this.longest = settings.duration(Setting.DEADLINE_SECONDS);
  }

  @PostMapping
  @Operation(
      summary = "Submit one round of a plan, and wait up to `wait` milliseconds for its result")
  @io.swagger.v3.oas.annotations.parameters.RequestBody(
      required = true,
      content = {
        @Content(mediaType = Bundle.MEDIA_TYPE),
        @Content(mediaType = MediaType.APPLICATION_OCTET_STREAM_VALUE)
      })
  @ApiResponse(
      responseCode = "200",
      description = "The result",
      content = @Content(mediaType = Bundle.MEDIA_TYPE))
  @ApiResponse(
      responseCode = "202",
      description = "Not finished yet; Location names the query",
      content = @Content(schema = @Schema(implementation = QueryStatus.class)))
  ResponseEntity<?> submitQuery(
      @AuthenticationPrincipal Caller caller,
      @RequestParam String plan,
      @RequestParam(defaultValue = "0") int round,
      @RequestParam String key,
      @RequestParam(defaultValue = "1000") long wait,
      @RequestParam(required = false) @Nullable Long deadline,
      @RequestParam(defaultValue = "false") boolean stamp,
      @RequestHeader(name = "Idempotency-Key", required = false) @Nullable String idempotencyKey,
      InputStream body) {
    Submission submission = Submission.of(caller, idempotencyKey, wait, deadline, longest);
    Ticket.Target target = new Ticket.Target(plan, round, key, null);
    byte[] inputs =
        Bodies.read(body, Bundle.size(Bundle.MAX_ITEMS, Limits.REQUEST_BYTES), "a round");
    String digest = Stamp.request(idempotencyKey, Stamp.round(plan, round, key), inputs);
    return answer(
        jobs.submit(
            submission, digest, inputs, () -> rounds.offer(submission, target, digest, inputs)),
        stamp);
  }

  @PostMapping("/scans")
  @Operation(
      summary =
          "Submit a scan of an encrypted table, and wait up to `wait` milliseconds for its result")
  @io.swagger.v3.oas.annotations.parameters.RequestBody(
      required = true,
      content = {
        @Content(mediaType = Bundle.MEDIA_TYPE),
        @Content(mediaType = MediaType.APPLICATION_OCTET_STREAM_VALUE)
      })
  @ApiResponse(
      responseCode = "200",
      description = "The result",
      content = @Content(mediaType = Bundle.MEDIA_TYPE))
  @ApiResponse(
      responseCode = "202",
      description = "Not finished yet; Location names the query",
      content = @Content(schema = @Schema(implementation = QueryStatus.class)))
  ResponseEntity<?> submitScan(
      @AuthenticationPrincipal Caller caller,
      @RequestParam String reader,
      @RequestParam(defaultValue = "1000") long wait,
      @RequestParam(required = false) @Nullable Long deadline,
      @RequestParam(defaultValue = "false") boolean stamp,
      @RequestHeader(name = "Idempotency-Key", required = false) @Nullable String idempotencyKey,
      InputStream body) {
    Submission submission = Submission.of(caller, idempotencyKey, wait, deadline, longest);
    byte[] scan = Bodies.read(body, ScanWork.CIRCUIT_BYTES + Limits.REQUEST_BYTES, "a scan");
    String digest = Stamp.request(idempotencyKey, reader, scan);
    return answer(
        jobs.submit(submission, digest, scan, () -> scans.offer(submission, reader, digest, scan)),
        stamp);
  }

  @PostMapping("/fetches")
  @Operation(
      summary =
          "Submit a private fetch of sealed pages, and wait up to `wait` milliseconds for its"
              + " result")
  @io.swagger.v3.oas.annotations.parameters.RequestBody(
      required = true,
      content = {
        @Content(mediaType = Bundle.MEDIA_TYPE),
        @Content(mediaType = MediaType.APPLICATION_OCTET_STREAM_VALUE)
      })
  @ApiResponse(
      responseCode = "200",
      description = "The result",
      content = @Content(mediaType = Bundle.MEDIA_TYPE))
  @ApiResponse(
      responseCode = "202",
      description = "Not finished yet; Location names the query",
      content = @Content(schema = @Schema(implementation = QueryStatus.class)))
  ResponseEntity<?> submitFetch(
      @AuthenticationPrincipal Caller caller,
      @RequestParam String reader,
      @RequestParam(defaultValue = "1000") long wait,
      @RequestParam(required = false) @Nullable Long deadline,
      @RequestParam(defaultValue = "false") boolean stamp,
      @RequestHeader(name = "Idempotency-Key", required = false) @Nullable String idempotencyKey,
      InputStream body) {
    Submission submission = Submission.of(caller, idempotencyKey, wait, deadline, longest);
    byte[] fetch = Bodies.read(body, ScanWork.CIRCUIT_BYTES + Limits.REQUEST_BYTES, "a fetch");
    String digest = Stamp.request(idempotencyKey, reader, fetch);
    return answer(
        jobs.submit(
            submission, digest, fetch, () -> fetches.offer(submission, reader, digest, fetch)),
        stamp);
  }

  @GetMapping("/{id}")
  @Operation(
      summary = "Get a query's state and progress, waiting up to `wait` milliseconds for it to end")
  QueryStatus queryStatus(
      @AuthenticationPrincipal Caller caller,
      @PathVariable String id,
      @RequestParam(defaultValue = "0") long wait) {
    return jobs.await(caller, id, Submission.patience(wait)).status();
  }

  @GetMapping("/{id}/result")
  @Operation(summary = "Get a query's result, waiting up to `wait` milliseconds for it")
  @ApiResponse(
      responseCode = "200",
      description = "The result",
      content = @Content(mediaType = Bundle.MEDIA_TYPE))
  @ApiResponse(
      responseCode = "202",
      description = "Not finished after `wait`",
      content = @Content(schema = @Schema(implementation = QueryStatus.class)))
  ResponseEntity<?> queryResult(
      @AuthenticationPrincipal Caller caller,
      @PathVariable String id,
      @RequestParam(required = false) @Nullable Long wait,
      @RequestParam(defaultValue = "false") boolean stamp) {
    return wait == null
        ? result(jobs.await(caller, id, Duration.ZERO), stamp)
        : answer(jobs.collect(caller, id, Submission.patience(wait)), stamp);
  }

  @DeleteMapping("/{id}")
  @Operation(summary = "Cancel a query")
  QueryStatus cancelQuery(@AuthenticationPrincipal Caller caller, @PathVariable String id) {
    return jobs.cancel(caller, id);
  }

  private static ResponseEntity<?> answer(Jobs.Sighting job, boolean stamp) {
    return job.ended()
        ? result(job, stamp)
        : ResponseEntity.accepted()
            .location(URI.create("/v1/queries/" + job.status().id()))
            .contentType(MediaType.APPLICATION_JSON)
            .body(job.status());
  }

  private static ResponseEntity<byte[]> result(Jobs.Sighting job, boolean stamp) {
    return ResponseEntity.ok()
        .contentType(MediaType.parseMediaType(Bundle.MEDIA_TYPE))
        .body(stamp ? Stamp.add(job.ticket().digest(), job.result()) : job.result());
  }
}
