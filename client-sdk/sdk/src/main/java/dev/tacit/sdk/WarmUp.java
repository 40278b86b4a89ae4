package dev.tacit.sdk;

import dev.tacit.bridge.Engine;
import dev.tacit.protocol.circuit.Ring;
import dev.tacit.protocol.plan.Domain;
import dev.tacit.protocol.plan.Formula;
import dev.tacit.protocol.plan.Plan;
import dev.tacit.protocol.table.Snapshot;
import dev.tacit.protocol.wire.Json;
import dev.tacit.protocol.wire.KeyList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;

/** Loads what a process's first query needs later, while its SQL is being parsed and planned. */
final class WarmUp {
  private static final AtomicBoolean STARTED = new AtomicBoolean();

  private WarmUp() {}

  static void start() {
    if (!STARTED.getAndSet(true)) {
      // A failure here comes again, and is reported, where the query needs the same thing.
      Thread loader = new Thread(WarmUp::load, "tacit-warm-up");
      loader.setDaemon(true);
      loader.setUncaughtExceptionHandler((thread, failure) -> {});
      loader.start();
    }
  }

  private static void load() {
    Json.prepare(
        Stream.of(
            Snapshot.class,
            Plan.class,
            KeyList.class,
            Domain.Range.class,
            Domain.Dictionary.class,
            Formula.All.class,
            Formula.Holds.class));
    Engine.ring(Ring.BUILT_IN.get(0));
  }
}
