package dev.tacit.service.table;

import dev.tacit.protocol.encrypted.Opened;
import dev.tacit.protocol.encrypted.Stage;
import dev.tacit.protocol.table.TableInfo;
import dev.tacit.protocol.wire.LoadReceipt;
import dev.tacit.protocol.wire.LoadRequest;
import dev.tacit.service.access.Caller;
import dev.tacit.service.store.Lease;
import dev.tacit.service.web.Bodies;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.media.Content;
import io.swagger.v3.oas.annotations.media.Schema;
import java.io.IOException;
import java.io.InputStream;
import org.springframework.http.HttpStatus;
import org.springframework.http.MediaType;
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
@RequestMapping("/v1/uploads")
class UploadController {
  private static final long MAX_MANIFEST_BYTES = 200_000_000;

  private final Uploads uploads;
  private final StagedVersions versions;
  private final PublicLoads loads;

  UploadController(Uploads uploads, StagedVersions versions, PublicLoads loads) {
    this.uploads = uploads;
    this.versions = versions;
    this.loads = loads;
  }

  @PostMapping
  @Operation(summary = "Begin an upload, which outlasts a restart of the service")
  Opened beginUpload(@AuthenticationPrincipal Caller caller) {
    return new Opened(uploads.begin(caller.tenant()).id());
  }

  @PutMapping("/{upload}/blobs/{id}")
  @ResponseStatus(HttpStatus.NO_CONTENT)
  @Operation(
      summary = "Upload sealed pages, planes, a sealed dictionary, or a part of a Parquet file")
  @io.swagger.v3.oas.annotations.parameters.RequestBody(
      required = true,
      content = @Content(mediaType = MediaType.APPLICATION_OCTET_STREAM_VALUE))
  void uploadBlob(
      @AuthenticationPrincipal Caller caller,
      @PathVariable String upload,
      @PathVariable String id,
      @RequestParam long crc32c,
      InputStream body) {
    uploads.put(uploads.find(caller.tenant(), upload), id, crc32c, body);
  }

  @PostMapping("/{upload}/versions")
  @Operation(
      summary =
          "Stage a version of an encrypted table, which the upload's owner can read and commit")
  @io.swagger.v3.oas.annotations.parameters.RequestBody(
      required = true,
      content = @Content(schema = @Schema(implementation = Stage.class)))
  TableInfo stageVersion(
      @AuthenticationPrincipal Caller caller, @PathVariable String upload, InputStream body) {
    return versions.stage(
        uploads.find(caller.tenant(), upload),
        Bodies.json(body, MAX_MANIFEST_BYTES, "a manifest", Stage.class));
  }

  @PostMapping("/{upload}/load")
  @Operation(summary = "Load a public table from the upload's parts; a repeat changes nothing")
  @io.swagger.v3.oas.annotations.parameters.RequestBody(
      required = true,
      content = @Content(schema = @Schema(implementation = LoadRequest.class)))
  LoadReceipt loadUpload(
      @AuthenticationPrincipal Caller caller, @PathVariable String upload, InputStream body)
      throws IOException {
    Lease lease = uploads.find(caller.tenant(), upload);
    LoadRequest request =
        Bodies.exactJson(body, TableController.POLICY_BYTES, "a load request", LoadRequest.class);
    Bodies.require(
        request.table() != null
            && request.mode() != null
            && request.policy() != null
            && request.parts() != null,
        "A load request has a table, a mode, a policy and parts. Send all four.");
    try (InputStream parquet = uploads.joined(lease, request.parts())) {
      return loads.load(caller, lease, request, parquet);
    }
  }

  @DeleteMapping("/{upload}")
  @ResponseStatus(HttpStatus.NO_CONTENT)
  @Operation(summary = "End an upload, and delete what it has not committed")
  void endUpload(@AuthenticationPrincipal Caller caller, @PathVariable String upload) {
    uploads.end(caller.tenant(), upload);
  }
}
