package dev.tacit.sdk.http;

import dev.tacit.protocol.encrypted.Commit;
import dev.tacit.protocol.encrypted.Opened;
import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.wire.LoadRequest;
import dev.tacit.sdk.call.Activity;
import dev.tacit.sdk.http.Transport.Request;
import dev.tacit.sdk.vault.Store;
import java.net.http.HttpRequest;
import java.util.List;
import java.util.zip.CRC32C;

/**
 * An upload in progress. Each request can be repeated, so it resumes where a connection or the
 * service failed.
 */
final class HttpUpload implements Store.Upload {
  private final Api api;
  private final Activity activity;
  private final String path;

  HttpUpload(Api api, Activity activity) {
    this.api = api;
    this.activity = activity;
    this.path =
        "/uploads/"
            + Api.encode(
                api.send(Request.of("POST", "/uploads"), activity).json(Opened.class).id());
  }

  @Override
  public void put(String id, List<byte[]> parts) {
    CRC32C checksum = new CRC32C();
    parts.forEach(checksum::update);
    api.send(
        Request.of("PUT", path + "/blobs/" + id + "?crc32c=" + checksum.getValue())
            .with(
                "application/octet-stream",
                HttpRequest.BodyPublishers.fromPublisher(
                    HttpRequest.BodyPublishers.ofByteArrays(parts),
                    parts.stream().mapToLong(part -> part.length).sum())),
        activity);
  }

  @Override
  public void commit(Commit commit) {
    finish(Request.of("POST", path + "/commit").json(commit));
  }

  Transport.Reply load(LoadRequest load) {
    return finish(Request.of("POST", path + "/load").json(load).lengthy());
  }

  private Transport.Reply finish(Request request) {
    try {
      return api.send(request, activity);
    } catch (TacitException e) {
      throw e.code() != ErrorCode.UNAVAILABLE && e.code() != ErrorCode.CANCELLED
          ? e
          : new TacitException(
              e.code(),
              e.getMessage()
                  + " The change was made whole or not at all; look at the table before you repeat"
                  + " it.",
              e);
    }
  }

  @Override
  public void close() {
    api.release(path);
  }
}
