package dev.tacit.sdk.http;

import dev.tacit.protocol.encrypted.Opened;
import dev.tacit.protocol.encrypted.Stage;
import dev.tacit.protocol.table.TableInfo;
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
  private final String upload;
  private final String path;

  HttpUpload(Api api, Activity activity) {
    this(api, activity, api.send(Request.of("POST", "/uploads"), activity).json(Opened.class).id());
  }

  private HttpUpload(Api api, Activity activity, String upload) {
    this.api = api;
    this.activity = activity;
    this.upload = upload;
    this.path = "/uploads/" + Api.encode(upload);
  }

  @Override
  public String id() {
    return upload;
  }

  @Override
  public Store.Upload on(Activity other) {
    return new HttpUpload(api, other, upload);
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
  public TableInfo stage(Stage stage) {
    return api.send(Request.of("POST", path + "/versions").json(stage), activity)
        .json(TableInfo.class);
  }

  Transport.Reply load(LoadRequest load) {
    return api.sendChange(Request.of("POST", path + "/load").json(load).lengthy(), activity);
  }

  @Override
  public void close() {
    api.release(path);
  }
}
