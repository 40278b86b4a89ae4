package dev.tacit.planner.scan.pack;

import dev.tacit.circuit.Costs;
import dev.tacit.circuit.Noise;
import dev.tacit.circuit.Wire;
import dev.tacit.planner.scan.column.AxisEntry;
import dev.tacit.planner.scan.column.RowGraph;
import dev.tacit.planner.scan.column.RowValue;
import dev.tacit.planner.scan.column.StoredColumns;
import dev.tacit.planner.scan.outcome.Obstacle;
import dev.tacit.planner.scan.outcome.Outcome;
import dev.tacit.protocol.circuit.Circuit;
import dev.tacit.protocol.circuit.Powers;
import dev.tacit.protocol.circuit.Ring;
import dev.tacit.protocol.encrypted.TableRings;
import dev.tacit.protocol.encrypted.TableShape;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.plan.Limits;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Lays out the scans that sum masks times cells over a table, and writes the circuits of a layout.
 */
public final class Contraction {
  public static final int MAX_RESULTS = 1 << 19;

  /** In place of a fold: each result is a sum over all slots, which must not wrap. */
  public static final int SUMS = 0;

  /** Each doubling of the totals that share an output takes a rotation key. */
  private static final int MAX_FOLD = 1024;

  /** With less, it is worth a spare level to make the reply smaller. */
  private static final int WANTED_FOLD = 64;

  /** Noise grows with the chunks of a block. */
  public static final int MAX_CHUNKS_PER_BLOCK = 256;

  private static final List<Emitter.Retention> RETENTIONS =
      List.of(
          new Emitter.Retention(1_200_000_000, true),
          new Emitter.Retention(600_000_000, true),
          new Emitter.Retention(0, true),
          new Emitter.Retention(0, false));

  private final StoredColumns stored;
  private final RowGraph graph;
  private final TableShape table;
  private final Ring ring;
  private final long modulus;
  private final int chunks;
  private final long mostSeconds;

  public Contraction(StoredColumns stored, Ring ring, long mostSeconds) {
    this.mostSeconds = mostSeconds;

    this.stored = stored;
    this.graph = stored.graph;
    this.table = stored.table;
    this.ring = ring;
    this.modulus = TableRings.modulus(ring);
    this.chunks = table.chunks(ring);
  }

  /**
   * One way to get the results. All that it knows comes from its first scan, and no circuit is
   * written for that.
   */
  public final class Layout {
    private final List<List<AxisEntry>> axes;
    private final Paging paging;
    private final Arrangement arrangement;
    private final int count;
    private final int depth;
    private final double seconds;

    private Layout(List<List<AxisEntry>> axes, Paging paging, Arrangement arrangement) {
      this.axes = axes;
      this.paging = paging;
      this.arrangement = arrangement;
      this.count = (int) AxisEntry.count(axes);
      Levels levels = new Levels(roots(arrangement.results(graph, axes, 0, paging.page())), 1);
      Costs costs = new Costs(ring);
      int runs = Math.max(1, chunks);
      this.depth = levels.top;
      this.seconds =
          pages() * (Costs.exchange(0) + levels.seconds(costs, runs))
              + count * paging.cost(runs) * costs.keySwitch(1);
    }

    public int depth() {
      return depth;
    }

    /** Enough of an estimate to rank layouts. */
    public double seconds() {
      return seconds;
    }

    /** Likewise for the reply. */
    public double bytes() {
      return (double) Powers.cover(count, WANTED_FOLD) * ring.replyBytes();
    }

    /** How many results share a total. */
    public int bundle() {
      return paging.bundle();
    }

    public String describe() {
      return arrangement.leftMasks().size()
          + " with the keys, "
          + arrangement.rightMasks().size()
          + " with the sums";
    }

    private int pages() {
      return Powers.cover(count, paging.page());
    }

    /**
     * Writes the circuits. Only that shows whether their noise fits the table's depth.
     *
     * @param fold unless it is {@link #SUMS}, each result is a sum for each bucket of that many
     *     slots, and may wrap
     * @param source what a passed limit falls on
     */
    public Outcome<List<Scan>> scans(int fold, int source) {
      List<Scan> scans = new ArrayList<>();
      for (int first = 0; first < count; first += paging.page()) {
        List<Arrangement.Result> results =
            arrangement.results(graph, axes, first, Math.min(count, first + paging.page()));
        if (!results.isEmpty()) {
          Optional<Scan> scan = scanInMemory(results, fold, paging);
          if (scan.isEmpty()) {
            return Outcome.blocked(
                new Obstacle.TooDeep(table.name(), table.encryption().depth() + 1));
          }
          Optional<TacitException> excess = ScanLimits.excess(scan.get(), pages(), mostSeconds);
          if (excess.isPresent()) {
            return Outcome.blocked(new Obstacle.Unfit(source, excess.get()));
          }
          scans.add(scan.get());
        }
      }
      return Outcome.of(scans);
    }
  }

  /**
   * The layouts in which result i is the sum, over the live rows, of the masks and the cell at
   * position i of the axes.
   *
   * @param late if not, those in which the finished mask meets the keys first, and if so the others
   */
  public List<Layout> layouts(List<RowValue> masks, List<List<AxisEntry>> axes, boolean late) {
    List<RowValue> all = Stream.concat(Stream.of(graph.live), masks.stream()).toList();
    return Stream.concat(
            Paging.bundled(ring, axes, Math.max(1, chunks)).stream(),
            Stream.of(Paging.plain(ring, axes)))
        .flatMap(
            paging ->
                Arrangement.all(all, axes, paging.split()).stream()
                    .filter(option -> paging.bundle() == 1 || option.split() == paging.split())
                    .skip(late ? 1 : 0)
                    .limit(late ? Long.MAX_VALUE : 1)
                    .map(option -> new Layout(axes, paging, option)))
        .toList();
  }

  private int spare(Levels levels) {
    return levels.spare(stored::level, table.encryption().depth());
  }

  private static List<RowValue> roots(List<Arrangement.Result> results) {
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
    for (Emitter.Retention retention : RETENTIONS) {
      if (chunks > 1 || retention.scalarBytes() == 0) {
        scan =
            paging.bundle() == 1
                ? scan(results, retention, fold)
                : bundled(results, retention, fold, paging);
        if (scan.stream()
            .allMatch(found -> new Costs(ring).memory(found.circuit()) <= Limits.SCAN_MEMORY)) {
          break;
        }
      }
    }
    return scan;
  }

  /** Spare levels at the bottom leave more room for noise. */
  private Optional<Scan> scan(
      List<Arrangement.Result> results, Emitter.Retention retention, int fold) {
    int perBlock = perBlock(largest(results));
    for (Levels levels = new Levels(roots(results), 1);
        spare(levels) >= 0;
        levels = new Levels(roots(results), levels.bottom + 1)) {
      Emitter emitter = new Emitter(ring, modulus, graph, levels, retention);
      Map<Arrangement.Result, Wire> totals = new LinkedHashMap<>();
      results.forEach(
          result ->
              totals.put(result, emitter.total(List.of(result.left()), result.right(), 1, 1)));
      double foldLimit = Noise.foldLimit(ring, modulus, emitter.circuit.nodes(), perBlock);
      int wanted =
          fold != SUMS
              ? fold
              : spare(levels) == 0 ? 1 : Math.min(WANTED_FOLD, Powers.atLeast(results.size()));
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
      List<Arrangement.Result> results, Emitter.Retention retention, int wanted, Paging paging) {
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
    while (fold >= Math.max(least, bundle) && spare(levels) >= 0) {
      Emitter emitter = new Emitter(ring, modulus, graph, levels, retention);
      List<Wire> totals = new ArrayList<>();
      for (List<Arrangement.Result> members : bundles) {
        totals.add(
            emitter.total(
                members.stream().map(Arrangement.Result::left).toList(),
                members.get(0).right(),
                bundle,
                fold));
      }
      int allowed =
          bundle * maxFold(Noise.foldLimit(ring, modulus, emitter.circuit.nodes(), perBlock));
      if (fold <= allowed) {

        List<List<Integer>> outputs = new ArrayList<>();
        int rest = fold / bundle;
        for (int first = 0; first < totals.size(); first += rest) {
          int end = Math.min(totals.size(), first + rest);
          emitter.circuit.output(
              emitter.circuit.packing.pack(totals.subList(first, end), rest), fold);
          outputs.add(parts(bundles.subList(first, end), rest, fold));
        }
        return Optional.of(assemble(emitter, results, outputs, perBlock, levels.top));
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
      Map<Arrangement.Result, Wire> totals,
      int perBlock,
      BiFunction<Long, Integer, Integer> folds,
      int depth) {
    List<Arrangement.Result> sorted =
        totals.keySet().stream()
            .sorted(Comparator.comparingLong(result -> -result.bound()))
            .toList();

    List<List<Integer>> outputs = new ArrayList<>();
    for (int first = 0; first < sorted.size(); ) {
      int fold = folds.apply(sorted.get(first).bound(), sorted.size() - first);
      List<Arrangement.Result> packed =
          sorted.subList(first, Math.min(sorted.size(), first + fold));
      emitter.circuit.outputs(packed.stream().map(totals::get).toList(), fold);
      outputs.add(packed.stream().map(Arrangement.Result::index).toList());
      first += fold;
    }
    return assemble(emitter, sorted, outputs, perBlock, depth);
  }

  private Scan assemble(
      Emitter emitter,
      List<Arrangement.Result> results,
      List<List<Integer>> outputs,
      int perBlock,
      int depth) {
    Circuit circuit = emitter.circuit.circuit(0, modulus, emitter.planes.size());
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
