package dev.tacit.service.plan;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tacit.protocol.plan.Plan;
import dev.tacit.protocol.plan.PlanRequest;
import dev.tacit.service.tenant.Tenant;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(60)
class CubeTurnsTest {
  private final MeterRegistry meters = new SimpleMeterRegistry();
  private final CubeTurns turns = new CubeTurns(meters);
  private final List<Asked> asked = new ArrayList<>();

  /** A request whose work goes on until it is told to end. */
  private final class Asked {
    final CompletableFuture<Void> began = new CompletableFuture<>();
    final CompletableFuture<Void> end = new CompletableFuture<>();
    final CompletableFuture<Void> outcome;
    volatile boolean gone;

    Asked(String tenant, boolean large) throws InterruptedException {
      PlanRequest request = new PlanRequest(Plan.VERSION, "t" + asked.size(), Map.of(), null, null);
      Planning planning = new Planning(new Tenant(tenant), request, () -> gone);
      double before = gauge("running") + gauge("waiting");
      asked.add(this);
      outcome =
          CompletableFuture.runAsync(
              () ->
                  turns.take(
                      planning,
                      () -> {
                        if (large) {
                          turns.takeLarge(planning);
                        }
                        began.complete(null);
                        return end.join();
                      }),
              work -> new Thread(work).start());
      while (gauge("running") + gauge("waiting") == before) {
        Thread.sleep(5);
      }
    }
  }

  private double gauge(String name) {
    return meters.get("tacit.plans." + name).gauge().value();
  }

  @AfterEach
  void endAll() {
    asked.forEach(request -> request.end.complete(null));
  }

  @Test
  void busyTenantsLeavePlacesForANewcomer() throws InterruptedException {
    for (String tenant : List.of("a", "a", "a", "b", "b", "c", "c")) {
      new Asked(tenant, false);
    }
    new Asked("newcomer", false).began.join();
    assertThat(gauge("running")).isEqualTo(6);
    assertThat(gauge("waiting")).isEqualTo(2);
  }

  @Test
  void largeCubesTakeTurnsThatSmallOnesPass() throws InterruptedException {
    Asked first = new Asked("a", true);
    first.began.join();
    Asked abandoned = new Asked("b", true);
    Asked last = new Asked("c", true);
    new Asked("d", false).began.join();

    abandoned.gone = true;
    turns.stopAbandoned();
    assertThatThrownBy(abandoned.outcome::join).hasMessageContaining("connection was closed");
    assertThat(last.began).isNotDone();
    first.end.complete(null);
    last.began.join();
  }
}
