package dev.tacit.sdk.step;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.tacit.circuit.Costs;
import dev.tacit.protocol.plan.AccessPath;
import dev.tacit.protocol.table.Capacity;
import java.util.List;
import org.junit.jupiter.api.Test;

class ExplainedStepTest {
  private static double secondsOn(double secondsPerPrice, int moduli) {
    ExplainedStep.Exchange round =
        new ExplainedStep.Exchange(
            "dense", "n13-128", 1, moduli, 10 + Costs.exchange(3000), 1000, 2000);
    return new ExplainedStep("", AccessPath.PUBLIC, List.of(round), 0, List.of())
            .on(new Capacity(secondsPerPrice, 1800))
            .exchanges()
            .get(0)
            .cpuSeconds()
        - Costs.exchange(3000);
  }

  @Test
  void onlyACircuitsPriceFollowsTheServicesSpeed() {
    assertThat(secondsOn(0.4, 1)).isCloseTo(4, within(1e-9));
    assertThat(secondsOn(0.4, 0)).isCloseTo(10, within(1e-9));
  }
}
