package dev.tacit.sdk.http;

import dev.tacit.sdk.call.Activity;
import dev.tacit.sdk.http.Transport.Repeat;
import dev.tacit.sdk.http.Transport.Request;
import java.util.Arrays;

/** The service's routes for tenants, tokens, grants, the audit log and links. */
public final class AdminApi {
  private final Api api;

  public AdminApi(Api api) {
    this.api = api;
  }

  public <T> T get(String path, Class<T> reply) {
    return send(Request.of("GET", path)).json(reply);
  }

  public void put(String path) {
    send(Request.of("PUT", path));
  }

  public <T> T put(String path, Object json, Class<T> reply) {
    return send(Request.of("PUT", path).json(json)).json(reply);
  }

  public <T> T post(String path, Object json, Class<T> reply) {
    return send(Request.of("POST", path).json(json).repeated(Repeat.IF_UNDONE)).json(reply);
  }

  public void delete(String path) {
    send(Request.of("DELETE", path).repeated(Repeat.IF_UNDONE));
  }

  /** Fills each {@code %s} with a name, escaped. */
  public static String path(String form, String... names) {
    return form.formatted(Arrays.stream(names).map(Api::encode).toArray());
  }

  private Transport.Reply send(Request request) {
    // A change may copy a linked table, or remove all that a tenant has.
    return api.send(request.method().equals("GET") ? request : request.lengthy(), new Activity());
  }
}
