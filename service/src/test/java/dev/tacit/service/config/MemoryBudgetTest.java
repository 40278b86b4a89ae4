package dev.tacit.service.config;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tacit.protocol.plan.Limits;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class MemoryBudgetTest {
  private static final long GIB = 1L << 30;
  private static final ServiceSettings SETTINGS = ServiceSettings.local(Path.of("unused"));

  private static MemoryBudget on(long gibibytes, ServiceSettings settings) {
    return MemoryBudget.of(settings, gibibytes * GIB, 2 * GIB);
  }

  @ParameterizedTest
  @ValueSource(longs = {4, 6, 8, 10, 16, 64, 1024})
  void theBoundsFitTheMachine(long gibibytes) {
    MemoryBudget budget = on(gibibytes, SETTINGS);
    assertThat(budget.peak()).isLessThanOrEqualTo(gibibytes * GIB);
    assertThat(budget.engine()).isGreaterThan(budget.jobs() + budget.cubes() + budget.keys());
    assertThat(budget.cubes()).isPositive();
    assertThat(budget.keys()).isPositive();
    assertThat(budget.jobs() >= Limits.SCAN_MEMORY).isEqualTo(gibibytes >= 8);
  }

  @Test
  void theDatabaseGetsThreadsOnlyWithMemoryForThem() {
    assertThat(on(10, SETTINGS).databaseThreads(64)).isEqualTo(4);
    assertThat(on(10, SETTINGS).databaseThreads(2)).isEqualTo(2);
    assertThat(on(256, SETTINGS).databaseThreads(64)).isEqualTo(64);
  }

  @Test
  void whatTheOperatorSetsStandsAndTheCachesYieldToIt() {
    MemoryBudget budget =
        on(256, SETTINGS.with(Setting.MEMORY_MB, 10_000).with(Setting.JOB_MEMORY_MB, 4600));
    assertThat(budget.jobs()).isEqualTo(4_600_000_000L);
    assertThat(budget.peak()).isLessThanOrEqualTo(10_000_000_000L);

    MemoryBudget over = on(10, SETTINGS.with(Setting.CUBE_CACHE_MB, 9000));
    assertThat(over.engine()).isGreaterThan(9_000_000_000L + over.jobs());
    assertThat(over.peak()).isGreaterThan(over.total());
  }
}
