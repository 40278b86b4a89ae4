package dev.tacit.sdk.http;

import dev.tacit.bridge.secret.SecretKey;
import dev.tacit.planner.lookup.PageFetch;
import dev.tacit.protocol.circuit.KeyPurpose;
import dev.tacit.protocol.encrypted.FileName;
import dev.tacit.protocol.encrypted.Manifest;
import dev.tacit.protocol.encrypted.Opened;
import dev.tacit.protocol.encrypted.ScanRequest;
import dev.tacit.protocol.encrypted.Versions;
import dev.tacit.protocol.plan.Round;
import dev.tacit.protocol.table.Snapshot;
import dev.tacit.protocol.wire.Bundle;
import dev.tacit.protocol.wire.Json;
import dev.tacit.sdk.call.Activity;
import dev.tacit.sdk.http.Transport.Request;
import dev.tacit.sdk.key.Keyring;
import dev.tacit.sdk.trust.Corruption;
import dev.tacit.sdk.vault.Store;
import dev.tacit.sdk.vault.TableKey;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** The service's routes for encrypted tables. */
public final class HttpStore implements Store {
  private final Api api;
  private final KeyUploads keys;
  private final Keyring keyring;

  public HttpStore(Api api, Keyring keyring) {
    this.keyring = keyring;
    this.api = api;
    this.keys = new KeyUploads(api);
  }

  @Override
  public Snapshot snapshot(Activity activity) {
    return api.snapshot(activity);
  }

  @Override
  public String route() {
    return api.route();
  }

  @Override
  public String catalog(Activity activity) {
    return api.catalog(activity);
  }

  @Override
  public Store.Reader read(Map<String, Long> versions, Activity activity) {
    return new HttpReader(
        Api.encode(
            api.send(
                    Request.of("POST", "/readers").json(new Versions(new TreeMap<>(versions))),
                    activity)
                .json(Opened.class)
                .id()),
        activity);
  }

  @Override
  public Upload upload(Activity activity) {
    return new HttpUpload(api, activity);
  }

  @Override
  public void drop(String table, Activity activity) {
    api.drop(table, activity);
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
    public byte[] pages(String table, FileName file, long first, int count) {
      return get(
              table,
              "/columns/"
                  + file.column()
                  + "/pages?first="
                  + first
                  + "&count="
                  + count
                  + (file.isIndex() ? "&run=" + file.run() : ""))
          .body;
    }

    @Override
    public String keyId(PageFetch fetch) {
      return keyring.lookupKey(fetch.ring()).id();
    }

    @Override
    public void uploadKeys(PageFetch fetch) {
      SecretKey key = keyring.lookupKey(fetch.ring());
      keys.upload(fetch.ring(), key.id(), fetch.round().keys(), key::evaluationKey, activity);
    }

    @Override
    public List<long[]> fetch(PageFetch fetch, String template, List<int[]> inputs) {
      SecretKey key = keyring.lookupKey(fetch.ring());
      Round round = fetch.round();
      long modulus = round.moduli().get(0);
      List<byte[]> items = new ArrayList<>(List.of(Json.write(fetch.request(template, key.id()))));
      items.addAll(
          key.encrypt(
              modulus,
              round.inputs(),
              inputs.stream()
                  .map(slots -> Arrays.stream(slots).asLongStream().toArray())
                  .toList()));
      byte[] body = Bundle.write(items);
      List<byte[]> replies =
          keys.with(
              fetch.ring(),
              key.id(),
              round.keys(),
              key::evaluationKey,
              activity,
              () -> api.submit("/queries/fetches?reader=" + id, id, body, activity));
      Corruption.requireCount(replies.size(), round.layout().blocks());
      return Corruption.reading(() -> key.decrypt(modulus, 1, replies));
    }

    @Override
    public List<byte[]> chunk(String table, int column, int chunk) {
      return Bundle.read(get(table, "/columns/" + column + "/chunks/" + chunk).body);
    }

    @Override
    public void uploadKeys(TableKey key, List<KeyPurpose> needed) {
      keys.upload(key.ring(), key.id(), needed, key::evaluationKey, activity);
    }

    @Override
    public List<byte[]> scan(TableKey key, ScanRequest request, List<byte[]> inputs) {
      byte[] body =
          Bundle.write(Stream.concat(Stream.of(Json.write(request)), inputs.stream()).toList());
      return keys.with(
          key.ring(),
          key.id(),
          request.circuit().keys(),
          key::evaluationKey,
          activity,
          () -> api.submit("/queries/scans?reader=" + id, id, body, activity));
    }

    private Transport.Reply get(String table, String rest) {
      activity.checkWanted();
      return api.send(
          Request.of("GET", "/readers/" + id + "/tables/" + Api.encode(table) + rest), activity);
    }

    @Override
    public void close() {
      api.release("/readers/" + id);
    }
  }
}
