package dev.tacit.distribution.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tacit.circuit.Noise;
import dev.tacit.files.FileOptions;
import dev.tacit.planner.cube.PlannerOptions;
import dev.tacit.protocol.circuit.Circuit;
import dev.tacit.protocol.circuit.Layout;
import dev.tacit.protocol.circuit.Node;
import dev.tacit.protocol.circuit.Op;
import dev.tacit.protocol.circuit.Operands;
import dev.tacit.protocol.circuit.Program;
import dev.tacit.protocol.circuit.Ring;
import dev.tacit.protocol.plan.Strategy;
import dev.tacit.sql.optimizer.Optimizer;
import dev.tacit.testkit.InterpretedService;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Checks the noise bound against real noise. Flooding hides the noise from a direct look, so the
 * output is doubled until the noise shows: it must still decrypt when the bound reaches an eighth
 * of the modulus.
 */
class NoiseModelTest {
  /**
   * The bound may be this many bits too high. Past that, decryption must fail, or the test sees
   * nothing.
   */
  private static final int MAX_SLACK_BITS = 30;

  @TempDir Path directory;

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "DENSE  | n13-128 | a < 700",
        "DENSE  | n13-128 | a < 700 AND b > 100",
        "DENSE  | n14-128 | a < 700 OR b > 100",
        "SPARSE | n14-128 | a BETWEEN 70 AND 900 AND b <> 100",
        "SPARSE | n15-128 | (a < 700 OR b > 100) AND c < 1234567",
      })
  void boundHoldsAndIsNotFarOff(Strategy strategy, String ring, String condition) throws Exception {
    Random random = new Random(5);
    String rows =
        Stream.generate(
                () ->
                    random.nextInt(1000)
                        + ","
                        + random.nextInt(300)
                        + ","
                        + (random.nextLong() >>> 42))
            .limit(30_000)
            .collect(Collectors.joining("\n", "a,b,c\n", "\n"));
    try (InterpretedService service = new InterpretedService(directory)) {
      service.load("t", Files.writeString(directory.resolve("t.csv"), rows), FileOptions.DEFAULT);
      service.options =
          new PlannerOptions(
              List.of(Ring.builtIn(ring).orElseThrow()),
              Set.of(strategy),
              PlannerOptions.DEFAULT.tunings(),
              Optimizer.ALL_RULES,
              0,
              0,
              256,
              new SecureRandom());
      try (EncryptedRound round =
          new EncryptedRound(service, "SELECT COUNT(*), SUM(a) FROM t WHERE " + condition)) {
        Program program = round.program;
        int room =
            -3
                - (int)
                    Math.ceil(
                        Math.log(
                                Noise.share(
                                    program.ring(), program.circuit(), program.chunksPerBlock()))
                            / Math.log(2));
        assertThat(decryptsAfterDoubling(round, room)).as("at the bound").isTrue();
        assertThatThrownBy(() -> decryptsAfterDoubling(round, room + MAX_SLACK_BITS))
            .as("far past the bound")
            .hasMessageContaining("more noise than any sound one");
      }
    }
  }

  private static boolean decryptsAfterDoubling(EncryptedRound round, int doublings) {
    Circuit circuit = round.program.circuit();
    Circuit.Port output = circuit.outputs().get(0);
    List<Node> nodes = new ArrayList<>(circuit.nodes());
    for (int i = 0, last = output.node(); i < doublings; i++, last = nodes.size() - 1) {
      nodes.add(new Node(Op.ADD, nodes.get(last).level(), List.of(last, last), List.of(), 0, 0));
    }
    Circuit doubled =
        new Circuit(
            circuit.version(),
            circuit.modulus(),
            circuit.operands(),
            nodes,
            circuit.inputs(),
            List.of(new Circuit.Port(nodes.size() - 1, output.parts())));
    BigInteger t = BigInteger.valueOf(round.modulus);
    long[] expected =
        Arrays.stream(round.results(round.plain.get(0)))
            .map(sum -> BigInteger.valueOf(sum).shiftLeft(doublings).mod(t).longValue())
            .toArray();
    return Arrays.equals(
        expected,
        round.results(
            round.decrypt(
                round.reply(
                    new Rewired(
                        round.program,
                        round.program.ring(),
                        doubled,
                        round.program.layout(),
                        round.program.chunksPerBlock())))));
  }

  private record Rewired(
      Program original,
      @Override Ring ring,
      @Override Circuit circuit,
      @Override Layout layout,
      @Override int chunksPerBlock)
      implements Program {
    @Override
    public Operands chunk(int block, int index) {
      return original.chunk(block, index);
    }
  }
}
