package dev.tacit.sdk.http;

import dev.tacit.protocol.circuit.KeyPurpose;
import dev.tacit.protocol.circuit.Ring;
import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.sdk.call.Activity;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Function;
import java.util.function.Supplier;

/** Uploads each evaluation key once. */
final class KeyUploads {
  private final Api api;
  private final Map<String, Set<KeyPurpose>> uploaded = new ConcurrentHashMap<>();
  private final Lock uploading = new ReentrantLock();

  KeyUploads(Api api) {
    this.api = api;
  }

  /** Runs a request once the service has the keys that it needs. */
  List<byte[]> with(
      Ring ring,
      String keyId,
      List<KeyPurpose> needed,
      Function<KeyPurpose, byte[]> make,
      Activity activity,
      Supplier<List<byte[]>> request) {
    upload(ring, keyId, needed, make, activity);
    try {
      return request.get();
    } catch (TacitException e) {
      if (e.code() == ErrorCode.MISSING_KEY) {
        uploaded.remove(keyId);
      }
      throw e;
    }
  }

  void upload(
      Ring ring,
      String keyId,
      List<KeyPurpose> needed,
      Function<KeyPurpose, byte[]> make,
      Activity activity) {
    activity.holding(
        uploading,
        () -> {
          Set<KeyPurpose> held = uploaded.get(keyId);
          if (held == null) {
            held = new HashSet<>(api.keys(ring, keyId, activity));
            uploaded.put(keyId, held);
          }
          for (KeyPurpose purpose : needed) {
            activity.checkWanted();
            if (!held.contains(purpose)) {
              api.upload(ring, keyId, purpose, make.apply(purpose), activity);
              held.add(purpose);
            }
          }
          return held;
        });
  }
}
