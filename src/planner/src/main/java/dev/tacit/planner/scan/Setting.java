package dev.tacit.planner.scan;

import dev.tacit.protocol.circuit.Ring;
import dev.tacit.protocol.encrypted.TableShape;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;

/**
 * What a step is planned for.
 *
 * @param shapes by name
 * @param rings gives the ring of a name
 * @param listed the sources whose rows are to be fetched. One that is still scanned is a rollup,
 *     for which that is no choice
 * @param givenRows the row cap if the user gave one, and otherwise 0
 */
record Setting(
    Map<String, TableShape> shapes,
    Function<String, Ring> rings,
    Set<DepthRule> rules,
    Set<Integer> listed,
    int givenRows) {
  TableShape shape(String table) {
    return Objects.requireNonNull(shapes.get(table));
  }

  Ring ring(TableShape table) {
    return rings.apply(table.encryption().ring());
  }
}
