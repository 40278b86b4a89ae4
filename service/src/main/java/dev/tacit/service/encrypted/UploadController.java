package dev.tacit.service.encrypted;

import dev.tacit.protocol.encrypted.Commit;
import dev.tacit.protocol.encrypted.Opened;
import dev.tacit.protocol.table.TableInfo;
import dev.tacit.service.access.Tenant;
import dev.tacit.service.web.Bodies;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.media.Content;
import io.swagger.v3.oas.annotations.media.Schema;
import java.io.IOException;
import java.io.InputStream;
import org.springframework.http.HttpStatus;
import org.springframework.http.MediaType;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.PutMapping;
import org.springframework.web.bind.annotation.RequestAttribute;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;

@RestController
@RequestMapping("/v1/uploads")
class UploadController {
  private static final long MAX_MANIFEST_BYTES = 200_000_000;

  private final Uploads uploads;
  private final Commits commits;

  UploadController(Uploads uploads, Commits commits) {
    this.uploads = uploads;
    this.commits = commits;
  }

  @PostMapping
  @Operation(summary = "Begin a change to an encrypted table")
  Opened beginUpload(@RequestAttribute(Tenant.ATTRIBUTE) Tenant tenant) {
    return new Opened(uploads.begin(tenant));
  }

  @PutMapping("/{upload}/blobs/{id}")
  @ResponseStatus(HttpStatus.NO_CONTENT)
  @Operation(summary = "Upload one chunk of a column, or a sealed dictionary")
  @io.swagger.v3.oas.annotations.parameters.RequestBody(
      required = true,
      content = @Content(mediaType = MediaType.APPLICATION_OCTET_STREAM_VALUE))
  void uploadBlob(
      @RequestAttribute(Tenant.ATTRIBUTE) Tenant tenant,
      @PathVariable String upload,
      @PathVariable String id,
      @RequestParam long crc32c,
      InputStream body)
      throws IOException {
    uploads.put(tenant, upload, id, crc32c, body);
  }

  @PostMapping("/{upload}/commit")
  @Operation(summary = "Make the upload the next version of its table")
  @io.swagger.v3.oas.annotations.parameters.RequestBody(
      required = true,
      content = @Content(schema = @Schema(implementation = Commit.class)))
  TableInfo commitUpload(
      @RequestAttribute(Tenant.ATTRIBUTE) Tenant tenant,
      @PathVariable String upload,
      InputStream body) {
    Commit commit = Bodies.json(body, MAX_MANIFEST_BYTES, "a commit", Commit.class);
    return uploads
        .commit(tenant, upload, uploaded -> commits.commit(tenant, commit, uploaded))
        .info();
  }

  @DeleteMapping("/{upload}")
  @ResponseStatus(HttpStatus.NO_CONTENT)
  @Operation(summary = "End an upload, and delete what it has not committed")
  void endUpload(@RequestAttribute(Tenant.ATTRIBUTE) Tenant tenant, @PathVariable String upload) {
    uploads.abandon(tenant, upload);
  }
}
