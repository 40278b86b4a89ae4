package dev.tacit.planner.scan;

import static java.util.Objects.requireNonNull;

import dev.tacit.planner.circuit.NodeList;
import dev.tacit.planner.circuit.Powers;
import dev.tacit.protocol.circuit.Circuit;
import dev.tacit.protocol.circuit.Node;
import dev.tacit.protocol.circuit.Op;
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

  private static final int MOST_PARTS = 1024;
  private static final int WANTED_INPUTS = 32;

  final List<Circuit.Port> ports = new ArrayList<>();
  final List<List<Scan.@Nullable Scalar>> contents = new ArrayList<>();

  private final Ring ring;
  private final NodeList nodes;
  private final Levels levels;
  private final int parts;
  private final Map<Scan.Scalar, Integer> unpacked = new HashMap<>();
  private final Map<Integer, Open> open = new HashMap<>();
  private final int[] used;
  private long room;

  private record Open(int node, List<Scan.@Nullable Scalar> parts) {}

  /** Scalars past {@code keptBytes} of memory are unpacked again for each chunk. */
  ScalarInputs(Ring ring, NodeList nodes, Levels levels, long keptBytes) {
    this.ring = ring;
    this.nodes = nodes;
    this.levels = levels;
    this.used = new int[levels.top + 1];
    int count = IntStream.rangeClosed(0, levels.top).map(levels::scalarsAt).sum();
    this.parts =
        Math.min(
            Math.min(MOST_PARTS, ring.rowLength()),
            Math.max(USUAL_PARTS, Powers.atLeast(count / WANTED_INPUTS)));
    this.room = keptBytes;
  }

  int node(Scan.Scalar scalar, int level, long scale) {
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
          return nodes.unpack(input.node, part, size);
        });
  }

  private Open open(int level, long scale, int count) {
    int node = nodes.add(new Node(Op.INPUT, level, List.of(), List.of(), ports.size(), scale));
    List<Scan.@Nullable Scalar> empty =
        new ArrayList<>(Collections.nCopies(Powers.atLeast(count), null));
    ports.add(new Circuit.Port(node, empty.size()));
    contents.add(empty);
    room -= 2L * count * ring.polynomialMemory(level);
    return new Open(room >= 0 ? node : nodes.apply(Op.EACH, 0, node), empty);
  }
}
