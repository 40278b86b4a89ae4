package dev.tacit.distribution.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tacit.circuit.Interpreter;
import dev.tacit.circuit.Noise;
import dev.tacit.files.FileOptions;
import dev.tacit.planner.cube.PlannerOptions;
import dev.tacit.protocol.circuit.Circuit;
import dev.tacit.protocol.circuit.Layout;
import dev.tacit.protocol.circuit.Ring;
import dev.tacit.protocol.plan.Measure;
import dev.tacit.protocol.plan.Round;
import dev.tacit.protocol.plan.Strategy;
import dev.tacit.sql.optimizer.Optimizer;
import dev.tacit.testkit.Answers;
import dev.tacit.testkit.InterpretedService;
import java.io.IOException;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Promise 3, as the holder of the secret key sees it: a reply holds only its answer. */
class ReplyPrivacyTest {
  private static final String SQL = "SELECT COUNT(*) FROM t WHERE x < 2500";
  private static final int HEADER_BYTES = 80;

  @TempDir Path directory;

  private EncryptedRound round(InterpretedService service, Strategy strategy, IntStream values)
      throws IOException {
    Path file =
        Files.writeString(
            directory.resolve("t.csv"),
            values.mapToObj(Integer::toString).collect(Collectors.joining("\n", "x\n", "\n")));
    service.load("t", file, FileOptions.DEFAULT);
    service.options =
        new PlannerOptions(
            PlannerOptions.DEFAULT.rings(),
            Set.of(strategy),
            PlannerOptions.DEFAULT.tunings(),
            Optimizer.ALL_RULES,
            0,
            0,
            256,
            new SecureRandom());
    return new EncryptedRound(service, SQL);
  }

  @ParameterizedTest
  @EnumSource(Strategy.class)
  void slotsAreMaskedAndC1IsRandomized(Strategy strategy) throws Exception {
    try (InterpretedService service = new InterpretedService(directory);
        EncryptedRound round = round(service, strategy, new Random(1).ints(20_000, 0, 4000))) {
      byte[] first = round.reply(round.program);
      byte[] second = round.reply(round.program);
      long[] cells = round.plain.get(0);
      long[] slots = round.decrypt(first);

      assertThat(round.results(slots))
          .isEqualTo(round.results(cells))
          .isEqualTo(round.results(round.decrypt(second)));
      assertThat(agreements(slots, cells)).isLessThan(4);
      assertThat(agreements(slots, round.decrypt(second))).isLessThan(4);
      assertThat(
              distanceFromUniform(
                  Arrays.stream(slots).mapToDouble(v -> (double) v / round.modulus).toArray()))
          .isLessThan(0.04);

      // Without re-randomization, c1 would be a function of the request and the cube, equal in
      // both.
      int c1 = HEADER_BYTES + (first.length - HEADER_BYTES) / 2;
      assertThat(IntStream.range(c1, first.length).filter(i -> first[i] == second[i]).count())
          .isLessThan((first.length - c1) / 128);
    }
  }

  @ParameterizedTest
  @EnumSource(Strategy.class)
  void noiseDoesNotDependOnTheCube(Strategy strategy) throws Exception {
    // Three cells, or thousands of uneven ones, over the same range.
    for (IntStream values :
        List.of(
            IntStream.of(0, 1, 3999),
            IntStream.concat(IntStream.of(0, 3999), new Random(2).ints(50_000, 0, 4000)))) {
      try (InterpretedService service = new InterpretedService(directory);
          EncryptedRound round = round(service, strategy, values)) {
        Circuit circuit = round.program.circuit();
        Ring ring = round.program.ring();
        int level = circuit.nodes().get(circuit.outputs().get(0).node()).level();
        BigInteger q =
            ring.primes().stream()
                .limit(level + 1)
                .map(BigInteger::valueOf)
                .reduce(BigInteger.ONE, BigInteger::multiply);
        // The flood's share of the modulus follows from the parameters alone.
        double flood =
            Math.scalb(
                    (double) round.modulus,
                    q.divide(BigInteger.valueOf(4 * round.modulus)).bitLength() - 1)
                / q.doubleValue();
        assertThat(flood)
            .isGreaterThan(0x1p40 * Noise.share(ring, circuit, round.program.chunksPerBlock()));

        long[] phase =
            round.key.phase(round.modulus, round.round.layout().fold(), round.reply(round.program));
        double[] scaled =
            Arrays.stream(phase)
                .mapToDouble(v -> 0.5 + (double) v / ring.primes().get(0) / (2 * flood))
                .toArray();
        // The switch to the first prime rounds, which blurs the edges by up to 0.01 more.
        assertThat(distanceFromUniform(scaled)).isLessThan(0.05);
      }
    }
  }

  @Test
  void keysOfGroupsThatDoNotMatchStayHidden() throws Exception {
    try (InterpretedService service = new InterpretedService(directory)) {
      String rows =
          IntStream.range(0, 50)
              .mapToObj(i -> i + ",name" + i + "," + (i * 37 % 50))
              .collect(Collectors.joining("\n", "id,name,pay\n", "\n"));
      service.load(
          "staff", Files.writeString(directory.resolve("staff.csv"), rows), FileOptions.DEFAULT);
      Set<Integer> places = new HashSet<>();
      for (int i = 0; i < 8; i++) {
        service.forgetPlans();
        assertThat(
                Answers.rows(
                    service.query(
                        "SELECT name, pay, COUNT(*) FROM staff WHERE id BETWEEN 3 AND 3 GROUP BY"
                            + " name, pay")))
            .containsExactly(List.of("name3", 11L, 1L));
        Round round = service.planned.get(0).rounds().get(0);
        assertThat(round.measures())
            .extracting(Measure::role)
            .containsExactly(Measure.Role.AGGREGATE, Measure.Role.KEY);
        List<long[]> outputs =
            Interpreter.run(service.programs(0, 0).get(0), service.inputs.get(0));
        long[] slots = outputs.stream().flatMapToLong(Arrays::stream).toArray();
        assertThat(Arrays.stream(slots).filter(value -> value != 0))
            .as("one count and one key")
            .hasSize(2);
        places.add(
            IntStream.range(0, slots.length)
                .filter(slot -> slots[slot] != 0)
                .findFirst()
                .orElseThrow());
      }
      assertThat(places).as("a group's place says nothing of its key").hasSizeGreaterThan(1);
    }
  }

  /** Masks cancel within a block, so a group in two blocks would show two partial sums. */
  @ParameterizedTest
  @EnumSource(Strategy.class)
  void noGroupSpansTwoBlocks(Strategy strategy) throws Exception {
    Random random = new Random(6);
    try (InterpretedService service = new InterpretedService(directory)) {
      service.options = InterpretedService.INSECURE.only(strategy);
      for (int table = 0; table < 8; table++) {
        String rows =
            IntStream.range(0, 40)
                .boxed()
                .flatMap(
                    g ->
                        IntStream.range(0, 1 + random.nextInt(g % 4 == 0 ? 60 : 6))
                            .mapToObj(x -> g + "," + x))
                .collect(Collectors.joining("\n", "g,x\n", "\n"));
        service.load("t", Files.writeString(directory.resolve("t.csv"), rows), FileOptions.DEFAULT);
        assertThat(service.query("SELECT g, COUNT(*) FROM t WHERE x < 9 GROUP BY g").rows())
            .hasSize(40);
        Layout layout = service.planned.get(0).rounds().get(0).layout();
        int[] groups = layout.groupOfColumn();
        assertThat(layout.blocks()).isGreaterThan(1);
        assertThat(IntStream.range(1, layout.blocks()).map(block -> block * layout.columns()))
            .noneMatch(
                first -> groups[first] < layout.groups() && groups[first] == groups[first - 1]);
      }
    }
  }

  private static long agreements(long[] a, long[] b) {
    return IntStream.range(0, a.length).filter(i -> a[i] == b[i]).count();
  }

  /**
   * Kolmogorov's statistic against the uniform distribution on [0, 1]. Chance passes 0.04 once in
   * 10^11.
   */
  private static double distanceFromUniform(double[] values) {
    double[] sorted = Arrays.stream(values).sorted().toArray();
    return IntStream.range(0, sorted.length)
        .mapToDouble(i -> Math.abs(Math.max(0, Math.min(1, sorted[i])) - (i + 0.5) / sorted.length))
        .max()
        .orElseThrow();
  }
}
