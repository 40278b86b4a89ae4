package dev.tacit.planner.restricted;

import dev.tacit.protocol.circuit.Layout;
import dev.tacit.protocol.circuit.Offsets;
import dev.tacit.protocol.circuit.Program;
import dev.tacit.protocol.plan.Round;
import dev.tacit.protocol.plan.Safeguard;

/**
 * The noise of one request. A result gets the same integer under every modulus, and in every run
 * with that seed.
 */
public final class ResultNoise implements Offsets {
  private final Safeguard.Noise noise;
  private final Round round;
  private final byte[] seed;

  public ResultNoise(Safeguard.Noise noise, Round round, byte[] seed) {
    this.noise = noise;
    this.round = round;
    this.seed = seed.clone();
  }

  @Override
  public long[] of(Program program, int block, int output) {
    long modulus = program.circuit().modulus();
    int measure = Round.measuresAt(round.measures(), round.moduli().indexOf(modulus)).get(output);
    Layout layout = round.layout();
    DiscreteLaplace draws = new DiscreteLaplace(seed, (long) measure * layout.blocks() + block);
    long[] slots = new long[program.ring().slots()];
    for (int column = 0;
        column < layout.columns() && layout.column(block, column * layout.run()) < layout.groups();
        column++) {
      slots[column * layout.run()] =
          Math.floorMod(draws.draw(noise.scales().get(measure)), modulus);
    }
    return slots;
  }
}
