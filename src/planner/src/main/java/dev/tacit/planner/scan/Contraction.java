package dev.tacit.planner.scan;

import static java.util.Objects.requireNonNull;

import dev.tacit.planner.circuit.Costs;
import dev.tacit.planner.circuit.Noise;
import dev.tacit.planner.circuit.Powers;
import dev.tacit.protocol.circuit.Circuit;
import dev.tacit.protocol.circuit.Ring;
import dev.tacit.protocol.encrypted.TableRings;
import dev.tacit.protocol.encrypted.TableShape;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.plan.Limits;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Finds the cheapest scans that sum masks times cells over a table, within its depth and modulus.
 */
final class Contraction {
  static final int MAX_RESULTS = 1 << 19;

  /** In place of a fold: each result is a sum over all slots, which must not wrap. */
  static final int SUMS = 0;

  /** Each doubling of the totals that share an output takes a rotation key. */
  private static final int MAX_FOLD = 1024;

  /** With less, it is worth a spare level to make the reply smaller. */
  private static final int WANTED_FOLD = 64;

  /** Noise grows with the chunks of a block. */
  static final int MAX_CHUNKS_PER_BLOCK = 256;

  private static final List<Emitter.Thrift> THRIFTS =
      List.of(
          new Emitter.Thrift(1_200_000_000, true),
          new Emitter.Thrift(600_000_000, true),
          new Emitter.Thrift(0, true),
          new Emitter.Thrift(0, false));

  private final Graph graph;
  private final TableShape table;
  private final Ring ring;
  private final long modulus;
  private final int chunks;
  private final Set<DepthRule> rules;

  /** No arrangement fits the table's depth. */
  static final class TooDeep extends RuntimeException {
    private static final long serialVersionUID = 1L;
    final String table;
    final int atLeast;

    TooDeep(String table, int atLeast) {
      this.table = table;
      this.atLeast = atLeast;
    }
  }

  Contraction(StoredColumns stored, Ring ring, Set<DepthRule> rules) {
    this.rules = rules;
    this.graph = stored.graph;
    this.table = stored.table;
    this.ring = ring;
    this.modulus = TableRings.modulus(ring);
    this.chunks = table.chunks(ring);
  }

  /**
   * Result i is the sum over the live rows of the masks and the cell at position i of the axes.
   * With a {@code fold}, it is such a sum for each bucket of that many slots, and may wrap.
   */
  List<Scan> scans(List<Wire> masks, List<List<Cell>> axes, int fold) {
    for (Paging paging : Paging.bundled(ring, axes, Math.max(1, chunks))) {
      try {
        return scans(masks, axes, fold, paging);
      } catch (TooDeep | TacitException unfit) {
        // Bundles take more room for noise, memory and reply, so only the plain way may refuse.
      }
    }
    return scans(masks, axes, fold, Paging.plain(ring, axes));
  }

  private List<Scan> scans(List<Wire> masks, List<List<Cell>> axes, int fold, Paging paging) {
    int count = (int) Cell.count(axes);
    int page = paging.page();
    Map<Arrangement, Levels> options = new LinkedHashMap<>();
    Arrangement.all(
            Stream.concat(Stream.of(graph.live), masks.stream()).toList(), axes, paging.split())
        .stream()
        .filter(option -> paging.bundle() == 1 || option.split() == paging.split())
        .limit(rules.contains(DepthRule.LATE_INJECTION) ? Long.MAX_VALUE : 1)
        .forEach(
            option ->
                options.put(option, new Levels(roots(option.results(graph, axes, 0, page)), 1)));
    Costs costs = new Costs(ring);
    Map<Arrangement, Double> seconds = new HashMap<>();
    options.forEach(
        (option, levels) -> seconds.put(option, levels.seconds(costs, Math.max(1, chunks))));
    List<Arrangement> ranked =
        options.keySet().stream()
            .sorted(Comparator.comparingDouble(option -> requireNonNull(seconds.get(option))))
            .toList();
    List<Scan> scans = new ArrayList<>();
    for (int first = 0; first < count; first += page) {
      int start = first;
      Function<Arrangement, List<Arrangement.Result>> results =
          option -> option.results(graph, axes, start, Math.min(count, start + page));
      if (!results.apply(ranked.get(0)).isEmpty()) {
        scans.add(
            ranked.stream()
                .map(results)
                .flatMap(some -> scanInMemory(some, fold, paging).stream())
                .findFirst()
                .orElseThrow(
                    () ->
                        new TooDeep(
                            table.name(),
                            Math.max(
                                table.encryption().depth() + 1,
                                options.values().stream()
                                    .mapToInt(levels -> levels.top)
                                    .min()
                                    .orElseThrow()))));
        ScanLimits.check(scans.get(scans.size() - 1), Powers.cover(count, page));
      }
    }
    return scans;
  }

  private static List<Wire> roots(List<Arrangement.Result> results) {
    return results.stream()
        .flatMap(result -> Stream.of(result.left(), result.right()))
        .distinct()
        .toList();
  }

  /**
   * Keeps less and less until the scan fits in memory. With one chunk, a kept scalar would serve no
   * other.
   */
  private Optional<Scan> scanInMemory(List<Arrangement.Result> results, int fold, Paging paging) {
    Optional<Scan> scan = Optional.empty();
    for (Emitter.Thrift thrift : THRIFTS) {
      if (chunks > 1 || thrift.scalarBytes() == 0) {
        scan =
            paging.bundle() == 1
                ? scan(results, thrift, fold)
                : bundled(results, thrift, fold, paging);
        if (scan.stream()
            .allMatch(found -> new Costs(ring).memory(found.circuit()) <= Limits.SCAN_MEMORY)) {
          break;
        }
      }
    }
    return scan;
  }

  /** Spare levels at the bottom leave more room for noise. */
  private Optional<Scan> scan(List<Arrangement.Result> results, Emitter.Thrift thrift, int fold) {
    int perBlock = perBlock(largest(results));
    int depth = table.encryption().depth();
    for (Levels levels = new Levels(roots(results), 1);
        levels.top <= depth;
        levels = new Levels(roots(results), levels.bottom + 1)) {
      Emitter emitter = new Emitter(ring, modulus, graph, levels, thrift);
      Map<Arrangement.Result, Integer> totals = new LinkedHashMap<>();
      results.forEach(
          result ->
              totals.put(result, emitter.total(List.of(result.left()), result.right(), 1, 1)));
      double foldLimit = Noise.foldLimit(ring, modulus, emitter.nodes.nodes(), perBlock);
      int wanted =
          fold != SUMS
              ? fold
              : levels.top == depth ? 1 : Math.min(WANTED_FOLD, Powers.atLeast(results.size()));
      if (foldLimit >= wanted) {
        int maxFold = maxFold(foldLimit);
        return Optional.of(
            pack(
                emitter,
                totals,
                perBlock,
                fold == SUMS
                    ? (largestLeft, left) -> foldOfSums(largestLeft, left, perBlock, maxFold)
                    : (largestLeft, left) -> fold,
                levels.top));
      }
    }
    return Optional.empty();
  }

  /**
   * The sides' rotations depend on the fold, so all outputs have one. Noise does not, so a first
   * try gives the fold that it allows.
   */
  private Optional<Scan> bundled(
      List<Arrangement.Result> results, Emitter.Thrift thrift, int wanted, Paging paging) {
    Levels levels = new Levels(roots(results), 1);
    int bundle = paging.bundle();
    int perBlock = perBlock(largest(results));
    Map<Integer, List<Arrangement.Result>> grouped =
        results.stream()
            .collect(
                Collectors.groupingBy(
                    result -> paging.total(result.index()),
                    LinkedHashMap::new,
                    Collectors.toList()));
    List<List<Arrangement.Result>> bundles = List.copyOf(grouped.values());
    int parts = bundle * bundles.size();
    int least = wanted == SUMS ? Math.min(maxFold(WANTED_FOLD), Powers.atLeast(parts)) : wanted;
    int fold =
        wanted == SUMS ? foldOfSums(largest(results), parts, perBlock, maxFold(MAX_FOLD)) : wanted;
    while (fold >= Math.max(least, bundle) && levels.top <= table.encryption().depth()) {
      Emitter emitter = new Emitter(ring, modulus, graph, levels, thrift);
      List<Integer> totals = new ArrayList<>();
      for (List<Arrangement.Result> members : bundles) {
        totals.add(
            emitter.total(
                members.stream().map(Arrangement.Result::left).toList(),
                members.get(0).right(),
                bundle,
                fold));
      }
      int allowed =
          bundle * maxFold(Noise.foldLimit(ring, modulus, emitter.nodes.nodes(), perBlock));
      if (fold <= allowed) {
        List<Circuit.Port> ports = new ArrayList<>();
        List<List<Integer>> outputs = new ArrayList<>();
        int rest = fold / bundle;
        for (int first = 0; first < totals.size(); first += rest) {
          int end = Math.min(totals.size(), first + rest);
          ports.add(
              new Circuit.Port(emitter.nodes.pack(totals.subList(first, end), rest).node(), fold));
          outputs.add(parts(bundles.subList(first, end), rest, fold));
        }
        return Optional.of(assemble(emitter, results, ports, outputs, perBlock, levels.top));
      }
      fold = allowed;
    }
    return Optional.empty();
  }

  /** The members of a bundle lie {@code stride} parts apart. */
  private static List<Integer> parts(List<List<Arrangement.Result>> bundles, int stride, int fold) {
    List<Integer> parts = new ArrayList<>(Collections.nCopies(fold, Scan.SPARE));
    for (int i = 0; i < bundles.size(); i++) {
      for (int member = 0; member < bundles.get(i).size(); member++) {
        parts.set(i + member * stride, bundles.get(i).get(member).index());
      }
    }
    return parts;
  }

  private static long largest(List<Arrangement.Result> results) {
    return results.stream().mapToLong(Arrangement.Result::bound).max().orElseThrow();
  }

  private int perBlock(long largest) {
    return (int)
        Math.max(1, Math.min(Math.min(chunks, MAX_CHUNKS_PER_BLOCK), (modulus - 1) / largest));
  }

  private int maxFold(double limit) {
    return Integer.highestOneBit((int) Math.min(limit, Math.min(MAX_FOLD, ring.rowLength())));
  }

  /** Large totals go first and few to an output, since packing adds their slots together. */
  private Scan pack(
      Emitter emitter,
      Map<Arrangement.Result, Integer> totals,
      int perBlock,
      BiFunction<Long, Integer, Integer> folds,
      int depth) {
    List<Arrangement.Result> sorted =
        totals.keySet().stream()
            .sorted(Comparator.comparingLong(result -> -result.bound()))
            .toList();
    List<Circuit.Port> ports = new ArrayList<>();
    List<List<Integer>> outputs = new ArrayList<>();
    for (int first = 0; first < sorted.size(); ) {
      int fold = folds.apply(sorted.get(first).bound(), sorted.size() - first);
      List<Arrangement.Result> packed =
          sorted.subList(first, Math.min(sorted.size(), first + fold));
      ports.add(emitter.nodes.pack(packed.stream().map(totals::get).toList(), fold));
      outputs.add(packed.stream().map(Arrangement.Result::index).toList());
      first += fold;
    }
    return assemble(emitter, sorted, ports, outputs, perBlock, depth);
  }

  private Scan assemble(
      Emitter emitter,
      List<Arrangement.Result> results,
      List<Circuit.Port> ports,
      List<List<Integer>> outputs,
      int perBlock,
      int depth) {
    Circuit circuit =
        new Circuit(
            Circuit.VERSION,
            modulus,
            emitter.planes.size(),
            List.copyOf(emitter.nodes.nodes()),
            emitter.scalars.ports,
            ports);
    return new Scan(
        table,
        ring,
        circuit,
        emitter.planes,
        perBlock,
        emitter.scalars.contents,
        outputs,
        results.stream()
            .collect(Collectors.toMap(Arrangement.Result::index, Arrangement.Result::bound)),
        depth,
        ScanLimits.seconds(ring, circuit, chunks, perBlock),
        1);
  }

  private int foldOfSums(long bound, int count, int perBlock, int maxFold) {
    long rowsPerSlot = (modulus - 1) / bound;
    return (int)
        Math.min(
            Math.min(maxFold, Powers.atLeast(count)),
            rowsPerSlot >= table.rows() ? maxFold : Long.highestOneBit(rowsPerSlot / perBlock));
  }
}
