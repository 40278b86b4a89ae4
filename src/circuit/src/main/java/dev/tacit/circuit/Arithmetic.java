package dev.tacit.circuit;

import java.util.List;

/** Operations on vectors modulo a prime, from which polynomials are built. */
public interface Arithmetic<W> {
  W add(W a, W b);

  W times(W a, W b);

  /**
   * The sum of each value times its weight, which is reduced. It takes a level, as a product does.
   */
  W weigh(List<W> values, List<Integer> weights);
}
