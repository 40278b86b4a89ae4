package dev.tacit.sdk.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.tacit.protocol.circuit.KeyPurpose;
import dev.tacit.protocol.circuit.Ring;
import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.plan.Plan;
import dev.tacit.protocol.plan.PlanRequest;
import dev.tacit.protocol.table.LoadMode;
import dev.tacit.protocol.table.Policy;
import dev.tacit.protocol.table.Snapshot;
import dev.tacit.protocol.table.TableInfo;
import dev.tacit.protocol.wire.Bundle;
import dev.tacit.protocol.wire.KeyList;
import dev.tacit.protocol.wire.LoadReceipt;
import dev.tacit.protocol.wire.LoadRequest;
import dev.tacit.protocol.wire.QueryStatus;
import dev.tacit.protocol.wire.Stamp;
import dev.tacit.sdk.call.Activity;
import dev.tacit.sdk.http.Transport.Repeat;
import dev.tacit.sdk.http.Transport.Reply;
import dev.tacit.sdk.http.Transport.Request;
import dev.tacit.sdk.trust.Corruption;
import dev.tacit.sdk.trust.TableListing;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** The service's REST routes for tables, keys and queries. */
public final class Api implements TableListing {
  /** How long the service holds a request before it reports progress; a cancel waits no longer. */
  private static final int WAIT_MILLIS = 1000;

  /** What a broken connection costs a load. */
  private static final int PART_BYTES = 8_000_000;

  private final Transport transport;
  private volatile @Nullable String catalog;

  /** With this process's variables for TLS and retries. */
  public Api(URI service, String token) {
    this(new Transport(service, () -> token, new Environment(System.getenv())));
  }

  Api(Transport transport) {
    this.transport = transport;
  }

  @Override
  public Snapshot snapshot(Activity activity) {
    return listed(send(Request.of("GET", "/tables"), activity).json(Snapshot.class));
  }

  Snapshot listed(Snapshot snapshot) {
    if (snapshot.catalog() == null || !snapshot.catalog().matches("\\w{1,64}")) {
      throw outdated();
    }
    catalog = snapshot.catalog();
    return snapshot;
  }

  static TacitException outdated() {
    return new TacitException(
        ErrorCode.BAD_REPLY,
        "The service does not name its catalog, so it is older than this client. Upgrade it.");
  }

  @Override
  public String route() {
    return transport.route();
  }

  @Override
  public String catalog(Activity activity) {
    String listed = catalog;
    return listed != null ? listed : requireNonNull(snapshot(activity).catalog());
  }

  public LoadReceipt load(
      String table, LoadMode mode, @Nullable String batchId, Policy policy, Path parquet)
      throws IOException {
    TableInfo.checkName(table);
    TableInfo.checkBatch(batchId);
    try (HttpUpload upload = new HttpUpload(this, new Activity());
        InputStream file = Files.newInputStream(parquet)) {
      List<String> parts = new ArrayList<>();
      for (byte[] part = file.readNBytes(PART_BYTES);
          part.length > 0;
          part = file.readNBytes(PART_BYTES)) {
        parts.add(UUID.randomUUID().toString().replace("-", ""));
        upload.put(parts.get(parts.size() - 1), List.of(part));
      }
      return upload
          .load(new LoadRequest(table, mode, batchId, policy, parts))
          .json(LoadReceipt.class);
    }
  }

  /**
   * Some bytes of one of a public table's Parquet files; none past its end, or past the last file.
   */
  public byte[] export(TableInfo table, int file, long offset, Activity activity) {
    activity.checkWanted();
    String path =
        "/tables/"
            + encode(table.name())
            + "/export?version="
            + table.version()
            + "&file="
            + file
            + "&offset="
            + offset;
    return send(Request.of("GET", path).lengthy(), activity).body;
  }

  public TableInfo setPolicy(String table, long version, Policy policy) {
    return send(
            Request.of("PUT", "/tables/" + encode(table) + "/policy?version=" + version)
                .json(policy),
            new Activity())
        .json(TableInfo.class);
  }

  /** Sends the request with which a change takes effect. */
  Reply sendChange(Request request, Activity activity) {
    try {
      return send(request, activity);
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

  Plan plan(PlanRequest request, Activity activity) {
    return send(Request.of("POST", "/plans").json(request).lengthy().withoutGrace(), activity)
        .json(Plan.class);
  }

  List<KeyPurpose> keys(Ring ring, String keyId, Activity activity) {
    return send(Request.of("GET", "/keys/" + ring.name() + "/" + keyId), activity)
        .json(KeyList.class)
        .keys();
  }

  void upload(Ring ring, String keyId, KeyPurpose purpose, byte[] key, Activity activity) {
    send(
        Request.of("PUT", "/keys/" + ring.name() + "/" + keyId + "/" + purpose)
            .with("application/octet-stream", key),
        activity);
  }

  /**
   * Submits a round and waits for its ciphertexts. If the caller gives up, the service is told.
   *
   * @param target what the path names, as {@link Stamp#request} takes it
   */
  List<byte[]> submit(String path, String target, byte[] inputs, Activity activity) {
    String nonce = UUID.randomUUID().toString();
    Reply first =
        send(
            Request.of("POST", path + "&stamp=true&wait=" + WAIT_MILLIS)
                .with(Bundle.MEDIA_TYPE, inputs)
                .header("Idempotency-Key", nonce),
            activity);
    byte[] result =
        Stamp.remove(Stamp.request(nonce, target, inputs), result(first, activity))
            .orElseThrow(() -> Corruption.of("is damaged, or answers another request"));
    return Corruption.reading(() -> Bundle.read(result));
  }

  private byte[] result(Reply first, Activity activity) {
    if (first.status != 202) {
      return first.body;
    }
    String query = "/queries/" + encode(first.json(QueryStatus.class).id());
    Reply reply = first;
    try {
      while (reply.status == 202) {
        activity.advanced(reply.json(QueryStatus.class).progress());
        activity.checkWanted();
        reply = send(Request.of("GET", query + "/result?stamp=true&wait=" + WAIT_MILLIS), activity);
      }
      return reply.body;
    } catch (TacitException e) {
      if (e.code() == ErrorCode.CANCELLED) {
        release(query);
      }
      throw e;
    }
  }

  /** Deletes a query, a reader or an upload, even on an interrupted thread. */
  void release(String path) {
    boolean interrupted = Thread.interrupted();
    try {
      send(Request.of("DELETE", path).repeated(Repeat.BRIEFLY), new Activity());
    } catch (TacitException e) {
      // The service lets go by itself in time, and the statement's own outcome matters more.
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }

  Reply send(Request request, Activity activity) {
    return transport.send(request, activity);
  }

  static String encode(String text) {
    return URLEncoder.encode(text, UTF_8).replace("+", "%20");
  }
}
