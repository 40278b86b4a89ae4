package dev.tacit.planner.scan.pack;

import static java.util.Objects.requireNonNull;

import dev.tacit.circuit.CircuitBuilder;
import dev.tacit.circuit.Wire;
import dev.tacit.protocol.circuit.Op;
import dev.tacit.protocol.circuit.Powers;
import dev.tacit.protocol.circuit.Ring;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Packs secret scalars into input ciphertexts, one set for each level, and unpacks them again. */
final class ScalarInputs {
  /**
   * Unpacking takes a rotation key, and adds half a bit of noise, for each doubling of the parts.
   */
  private static final int USUAL_PARTS = 64;

  /** So few go into inputs of half as many parts, which saves a rotation key. */
  private static final int FEW_SCALARS = 192;

  private static final int MOST_PARTS = 1024;
  private static final int WANTED_INPUTS = 32;

  final List<List<Scan.@Nullable Scalar>> contents = new ArrayList<>();

  private final Ring ring;
  private final CircuitBuilder circuit;
  private final Levels levels;
  private final int parts;
  private final Map<Scan.Scalar, Wire> unpacked = new HashMap<>();
  private final Map<Integer, Open> open = new HashMap<>();
  private final int[] used;
  private long room;

  private record Open(Wire node, List<Scan.@Nullable Scalar> parts) {}

  /** Scalars past {@code keptBytes} of memory are unpacked again for each chunk. */
  ScalarInputs(Ring ring, CircuitBuilder circuit, Levels levels, long keptBytes) {
    this.ring = ring;
    this.circuit = circuit;
    this.levels = levels;
    this.used = new int[levels.top + 1];
    int count = IntStream.rangeClosed(0, levels.top).map(levels::scalarsAt).sum();
    this.parts =
        Math.min(
            Math.min(MOST_PARTS, ring.rowLength()),
            Math.max(
                count <= FEW_SCALARS ? USUAL_PARTS / 2 : USUAL_PARTS,
                Powers.atLeast(count / WANTED_INPUTS)));
    this.room = keptBytes;
  }

  Wire node(Scan.Scalar scalar, int level, long scale) {
    return unpacked.computeIfAbsent(
        scalar,
        key -> {
          int index = used[level] % parts;
          if (index == 0) {
            open.put(
                level, open(level, scale, Math.min(parts, levels.scalarsAt(level) - used[level])));
          }
          used[level]++;
          Open input = requireNonNull(open.get(level));
          int size = input.parts.size();
          // With the bits reversed, scalars that are used in turn share all but the last rotations.
          int part =
              size == 1 ? 0 : Integer.reverse(index) >>> (Integer.numberOfLeadingZeros(size) + 1);
          input.parts.set(part, scalar);
          return circuit.packing.unpack(input.node, part, size);
        });
  }

  private Open open(int level, long scale, int count) {
    Wire node = circuit.input(level, Powers.atLeast(count), scale);
    List<Scan.@Nullable Scalar> empty =
        new ArrayList<>(Collections.nCopies(Powers.atLeast(count), null));

    contents.add(empty);
    room -= 2L * count * ring.polynomialMemory(level);
    return new Open(room >= 0 ? node : circuit.apply(Op.EACH, 0, node), empty);
  }
}
