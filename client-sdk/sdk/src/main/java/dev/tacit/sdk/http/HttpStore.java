package dev.tacit.sdk.http;

import dev.tacit.bridge.secret.SecretKey;
import dev.tacit.planner.lookup.PageFetch;
import dev.tacit.protocol.circuit.KeyPurpose;
import dev.tacit.protocol.encrypted.Commit;
import dev.tacit.protocol.encrypted.FileName;
import dev.tacit.protocol.encrypted.Held;
import dev.tacit.protocol.encrypted.Manifest;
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
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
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
  public Store.Reader read(Versions versions, Activity activity) {
    Held held = api.send(Request.of("POST", "/readers").json(versions), activity).json(Held.class);
    if (held.snapshot() == null) {
      throw Api.outdated();
    } else if (versions.tables() == null) {
      api.listed(held.snapshot());
    }
    return new HttpReader(held, activity);
  }

  @Override
  public Upload upload(Activity activity) {
    return new HttpUpload(api, activity);
  }

  @Override
  public void commit(Commit commit, Activity activity) {
    api.sendChange(Request.of("POST", "/commits").json(commit), activity);
  }

  @Override
  public Turn turn(Set<String> tables, Duration longest, Activity activity) {
    return HttpTurn.await(api, tables, longest, activity);
  }

  @Override
  public long draw(String sequence, int count, Activity activity) {
    return api.send(Request.of("POST", "/sequences/" + sequence + "?count=" + count), activity)
        .json(Long.class);
  }

  private final class HttpReader implements Store.Reader {
    private final Held held;
    private final String id;
    private final Activity activity;

    HttpReader(Held held, Activity activity) {
      this.held = held;
      this.id = Api.encode(held.id());
      this.activity = activity;
    }

    @Override
    public Held held() {
      return held;
    }

    @Override
    public Store.Reader on(Activity other) {
      return new HttpReader(held, other);
    }

    @Override
    public List<byte[]> log(String table, int first, int end) {
      return Bundle.read(get(table, "/log?first=" + first + "&end=" + end).body);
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
    public byte[] cubeBlob(String cube, int index) {
      return get(cube, "/sealed/" + index).body;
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
      items.addAll(key.encryptSigned(modulus, round.inputs(), inputs));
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
