package dev.tacit.sdk.http;

import dev.tacit.protocol.encrypted.Commit;
import dev.tacit.protocol.encrypted.Manifest;
import dev.tacit.protocol.encrypted.Opened;
import dev.tacit.protocol.encrypted.ScanRequest;
import dev.tacit.protocol.encrypted.Versions;
import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.table.Snapshot;
import dev.tacit.protocol.wire.Bundle;
import dev.tacit.protocol.wire.Json;
import dev.tacit.sdk.query.Activity;
import dev.tacit.sdk.vault.Store;
import dev.tacit.sdk.vault.TableKey;
import java.net.http.HttpRequest;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import java.util.zip.CRC32C;

/** The service's routes for encrypted tables. */
public final class HttpStore implements Store {
  private final Api api;
  private final KeyUploads keys;

  public HttpStore(Api api) {
    this.api = api;
    this.keys = new KeyUploads(api);
  }

  @Override
  public Snapshot snapshot(Activity activity) {
    return api.tables(activity);
  }

  @Override
  public Store.Reader read(Map<String, Long> versions, Activity activity) {
    return new HttpReader(
        Api.encode(
            api.post("/readers", new Versions(new TreeMap<>(versions)), activity)
                .json(Opened.class)
                .id()),
        activity);
  }

  @Override
  public Upload upload(Activity activity) {
    return new HttpUpload(
        "/uploads/" + Api.encode(api.send("POST", "/uploads", activity).json(Opened.class).id()),
        activity);
  }

  @Override
  public void drop(String table) {
    api.drop(table);
  }

  private void release(String path, Activity activity) {
    try {
      api.cancel(path, activity);
    } catch (TacitException e) {
      // The service lets go by itself after an hour, and the statement's own outcome matters more.
    }
  }

  private final class HttpReader implements Store.Reader {
    private final String id;
    private final Activity activity;

    HttpReader(String id, Activity activity) {
      this.id = id;
      this.activity = activity;
    }

    @Override
    public Manifest manifest(String table) {
      return get(table, "").json(Manifest.class);
    }

    @Override
    public byte[] dictionary(String table, int column) {
      return get(table, "/columns/" + column + "/dictionary").body;
    }

    @Override
    public List<byte[]> chunk(String table, int column, int chunk) {
      return Bundle.read(get(table, "/columns/" + column + "/chunks/" + chunk).body);
    }

    @Override
    public List<byte[]> scan(TableKey key, ScanRequest request, List<byte[]> inputs) {
      byte[] body =
          Bundle.write(Stream.concat(Stream.of(Json.write(request)), inputs.stream()).toList());
      return Bundle.read(
          keys.with(
              key.ring(),
              key.id(),
              request.circuit().keys(),
              key::evaluationKey,
              activity,
              () -> api.submit("/queries/scans?reader=" + id, body, activity)));
    }

    private Api.Reply get(String table, String rest) {
      activity.checkWanted();
      return api.send("GET", "/readers/" + id + "/tables/" + Api.encode(table) + rest, activity);
    }

    @Override
    public void close() {
      release("/readers/" + id, activity);
    }
  }

  private final class HttpUpload implements Upload {
    private final String path;
    private final Activity activity;

    HttpUpload(String path, Activity activity) {
      this.path = path;
      this.activity = activity;
    }

    @Override
    public void put(String id, List<byte[]> parts) {
      CRC32C checksum = new CRC32C();
      parts.forEach(checksum::update);
      api.send(
          "PUT",
          path + "/blobs/" + id + "?crc32c=" + checksum.getValue(),
          "application/octet-stream",
          HttpRequest.BodyPublishers.fromPublisher(
              HttpRequest.BodyPublishers.ofByteArrays(parts),
              parts.stream().mapToLong(part -> part.length).sum()),
          activity);
    }

    @Override
    public void commit(Commit commit) {
      try {
        api.post(path + "/commit", commit, activity);
      } catch (TacitException e) {
        throw e.code() != ErrorCode.UNAVAILABLE && e.code() != ErrorCode.CANCELLED
            ? e
            : new TacitException(
                e.code(),
                e.getMessage()
                    + " The change was made whole or not at all; look at the table before you"
                    + " repeat it.",
                e);
      }
    }

    @Override
    public void close() {
      release(path, activity);
    }
  }
}
