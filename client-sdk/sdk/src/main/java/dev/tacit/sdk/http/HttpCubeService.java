package dev.tacit.sdk.http;

import dev.tacit.bridge.secret.SecretKey;
import dev.tacit.protocol.circuit.Ring;
import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.plan.Plan;
import dev.tacit.protocol.plan.PlanRequest;
import dev.tacit.protocol.plan.Round;
import dev.tacit.protocol.plan.Safeguard;
import dev.tacit.protocol.plan.Spending;
import dev.tacit.protocol.table.Snapshot;
import dev.tacit.protocol.wire.Bundle;
import dev.tacit.protocol.wire.Json;
import dev.tacit.protocol.wire.Stamp;
import dev.tacit.sdk.call.Activity;
import dev.tacit.sdk.cube.CubeService;
import dev.tacit.sdk.key.Keyring;
import dev.tacit.sdk.trust.Corruption;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** The real service: encrypts what goes to it, decrypts what comes back, and uploads keys once. */
public final class HttpCubeService implements CubeService {
  private final Api api;
  private final Keyring keyring;
  private final KeyUploads uploads;

  public HttpCubeService(Api api, Keyring keyring) {
    this.api = api;
    this.keyring = keyring;
    this.uploads = new KeyUploads(api);
  }

  @Override
  public Snapshot snapshot(Activity activity) {
    return api.snapshot(activity);
  }

  @Override
  public Plan plan(PlanRequest request, Activity activity) {
    return api.plan(request, activity);
  }

  @Override
  public Optional<Ring> ring(String name) {
    return Ring.builtIn(name);
  }

  @Override
  public String keyId(Round round) {
    return keyring.queryKey(ring(round.ring()).orElseThrow()).id();
  }

  @Override
  public void uploadKeys(Round round, Activity activity) {
    Ring ring = ring(round.ring()).orElseThrow();
    SecretKey key = keyring.queryKey(ring);
    uploads.upload(ring, key.id(), round.keys(), key::evaluationKey, activity);
  }

  @Override
  public List<List<long[]>> exchange(Plan plan, int index, List<int[]> inputs, Activity activity) {
    Round round = plan.rounds().get(index);
    Ring ring = ring(round.ring()).orElseThrow();
    SecretKey key = keyring.queryKey(ring);

    List<byte[]> request = new ArrayList<>();
    for (long modulus : round.moduli()) {
      request.addAll(key.encryptSigned(modulus, round.inputs(), inputs));
    }
    int[] counts =
        IntStream.range(0, round.moduli().size())
            .map(i -> round.layout().blocks() * round.outputsAt(i))
            .toArray();
    List<byte[]> replies =
        uploads.with(
            ring,
            key.id(),
            round.keys(),
            key::evaluationKey,
            activity,
            () ->
                api.submit(
                    "/queries?plan="
                        + Api.encode(plan.id())
                        + "&round="
                        + index
                        + "&key="
                        + key.id(),
                    Stamp.round(plan.id(), index, key.id()),
                    Bundle.write(request),
                    activity));
    boolean spends = plan.safeguard() instanceof Safeguard.Noise;
    Corruption.requireCount(replies.size(), Arrays.stream(counts).sum() + (spends ? 1 : 0));
    if (spends) {
      activity.privacy.spend(
          Json.read(replies.get(replies.size() - 1), Spending.class, ErrorCode.BAD_REPLY));
    }
    List<List<long[]>> outputs = new ArrayList<>();
    for (int i = 0, first = 0; i < counts.length; first += counts[i++]) {
      long modulus = round.moduli().get(i);
      List<byte[]> own = replies.subList(first, first + counts[i]);
      outputs.add(Corruption.reading(() -> key.decrypt(modulus, round.layout().fold(), own)));
    }
    return outputs;
  }
}
