package dev.tacit.sdk.prepared;

import dev.tacit.planner.prepared.CubeExchange;
import dev.tacit.planner.prepared.CubeRead;
import dev.tacit.protocol.circuit.Ring;
import dev.tacit.protocol.plan.Plan;
import dev.tacit.sdk.call.Activity;
import dev.tacit.sdk.cube.RoundExchange;
import dev.tacit.sdk.trust.Corruption;
import dev.tacit.sdk.vault.Store;
import dev.tacit.sdk.vault.TableKey;
import java.util.List;
import java.util.Optional;

/** Runs the rounds of a cube as scans of its planes, under its key. */
record CubeScans(CubeRead read, CubeExchange meaning, TableKey key, Store.Reader reader)
    implements RoundExchange {
  @Override
  public Optional<Ring> ring(String name) {
    return Optional.of(key.ring());
  }

  @Override
  public List<List<long[]>> exchange(Plan plan, int round, List<int[]> inputs, Activity activity) {
    List<byte[]> replies =
        reader.scan(
            key, read.request, key.encryptInputs(plan.rounds().get(round).inputs(), inputs));
    Corruption.requireCount(
        replies.size(),
        read.request.blocks(read.chunks()) * read.request.circuit().outputs().size());
    List<long[]> outputs = key.decrypt(1, replies);
    if (outputs.stream().filter(meaning::settle).count() < outputs.size()) {
      throw Corruption.contradiction();
    }
    return List.of(outputs);
  }
}
