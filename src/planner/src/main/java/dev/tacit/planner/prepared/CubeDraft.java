package dev.tacit.planner.prepared;

import dev.tacit.planner.cube.CellTable;
import dev.tacit.planner.cube.Coded;
import dev.tacit.planner.cube.Residues;
import dev.tacit.planner.cube.design.Design;
import dev.tacit.protocol.circuit.Operands;
import dev.tacit.protocol.circuit.Powers;
import dev.tacit.protocol.circuit.Ring;
import dev.tacit.protocol.encrypted.TableRings;
import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.limit.ByteSizes;
import dev.tacit.protocol.plan.Domain;
import dev.tacit.protocol.plan.Gate;
import dev.tacit.protocol.plan.Limits;
import dev.tacit.protocol.table.TableInfo;
import dev.tacit.protocol.wire.Json;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A cube whose layout is chosen, and whose planes are yet to be encrypted. */
public final class CubeDraft {
  /**
   * Unlike the others, a sliced cube serves no query without its equalities. So it must save this
   * many seconds.
   */
  private static final double SLICED_HANDICAP = 1;

  private static final int LEAST_OUTLINE_BYTES = 1 << 12;

  public final CubeCells cells;

  /** Its own template on it. */
  public final CubeRead read;

  private final GroupedCells grouped;

  /**
   * The layouts to choose from.
   *
   * @param ring null if the cube must have a gate
   * @param gateRing null if it may have none
   * @param kinds only a test leaves any out
   */
  public record Choices(
      @Nullable Ring ring,
      @Nullable Ring gateRing,
      Gate.@Nullable Request gate,
      Set<String> kinds) {
    public static final Set<String> ALL_KINDS = Set.of("dense", "sliced", "sparse", "gated");
  }

  /** Takes the planes of one band of a chunk. */
  public interface Sink {
    void put(int chunk, int band, List<int[]> planes);
  }

  private CubeDraft(CubeCells cells, GroupedCells grouped, CubeRead read) {
    this.cells = cells;
    this.grouped = grouped;
    this.read = read;
  }

  /**
   * Chooses the layout with the cheapest rounds, or fails as LIMIT_EXCEEDED.
   *
   * @param before what the cube was, if it is being built again
   */
  public static CubeDraft of(CubeCells cells, Choices choices, @Nullable CubeDefinition before) {
    CubeTemplate template = cells.template;
    StepOnCells step = StepOnCells.of(template, template).orElseThrow();
    List<Integer> listed = LayoutSearch.listed(step);
    CellTable.Classes groups = cells.cells.classes(listed);
    CubeSizes sizes =
        CubeSizes.of(
            cells.cells, listed, groups.members().length, before == null ? null : before.sizes());
    GroupedCells grouped =
        new GroupedCells(
            cells.cells, sizes, groups, step.measures().subList(1, 1 + template.parts));
    LayoutSearch search = new LayoutSearch(step, grouped, before == null ? null : before.layout());
    List<CubeRead> reads = new ArrayList<>();
    BiConsumer<CubeLayout, Ring> offer =
        (layout, ring) -> {
          CubeDefinition definition =
              new CubeDefinition(template.sql, template.isLinear(), sizes, layout, 0, 0);
          if (choices.kinds.contains(layout.kind())) {
            CubeRead.plan(
                    new StoredCube(name(definition), definition, template, ring, List.of()),
                    template,
                    step)
                .ifPresent(reads::add);
          }
        };
    Ring ring = choices.ring;
    if (ring != null) {
      Stream.of(search.dense(ring), search.sliced(ring), search.sparse(ring))
          .flatMap(some -> some)
          .forEach(layout -> offer.accept(layout, ring));
    }
    Ring gateRing = choices.gateRing;
    if (gateRing != null
        && choices.gate != null
        && template.summands.size() == 1 + template.parts) {
      search.gated(choices.gate, gateRing).forEach(layout -> offer.accept(layout, gateRing));
    }
    CubeRead best =
        reads.stream()
            .filter(read -> read.storedBytes() <= Limits.PREPARED_BYTES)
            // Other steps than its own may rest on a cube that is built again.
            .min(
                Comparator.<CubeRead, Boolean>comparing(
                        read ->
                            before != null
                                && !read.cube
                                    .definition()
                                    .layout()
                                    .needsNoMoreThan(before.layout()))
                    .thenComparingDouble(
                        read ->
                            read.cost()
                                + (read.cube.definition().layout() instanceof SlicedLayout
                                    ? SLICED_HANDICAP
                                    : 0)))
            .orElseThrow(
                () ->
                    refusal(
                        choices,
                        sizes,
                        reads.stream()
                            .mapToDouble(CubeRead::storedBytes)
                            .reduce(search.leastRefused(), Math::min)));
    return new CubeDraft(cells, grouped, best);
  }

  public static String name(CubeDefinition definition) {
    return TableInfo.CUBE_PREFIX + CubeDefinition.id(definition.template(), definition.gate());
  }

  private static TacitException refusal(Choices choices, CubeSizes sizes, double bytes) {
    String remedy =
        " Use fewer or coarser keys and conditions, or write a constant as PUBLIC(...).";
    String cause;
    if (choices.ring == null && !Double.isFinite(bytes)) {
      cause =
          "No gate fits it. A gate needs tables of security 128, aggregates that stay under %,d units of their last digit, and few conditions and groups. Leave out the gate."
              .formatted(Gate.SPAN);
    } else if (sizes.groups() > Limits.GROUPS) {
      cause =
          String.format(
                  Locale.ROOT,
                  "It would have about %,d groups, and the limit is %,d.",
                  sizes.groups(),
                  Limits.GROUPS)
              + remedy;
    } else if (Double.isFinite(bytes)) {
      cause =
          "It would take about "
              + ByteSizes.text((long) bytes)
              + ", and the limit is "
              + ByteSizes.text(Limits.PREPARED_BYTES)
              + "."
              + remedy;
    } else {
      cause = "Its conditions span too many values for one round." + remedy;
    }
    return new TacitException(ErrorCode.LIMIT_EXCEEDED, cause);
  }

  private CubeLayout layout() {
    return read.cube.definition().layout();
  }

  private Design design() {
    return layout().design(grouped, read.division.served(), read.cube.ring()).orElseThrow();
  }

  /** Its {@link CubeOutline}, as JSON. */
  public byte[] outline() {
    CubeSizes sizes = grouped.sizes();
    List<Coded> columns = grouped.cells().columns();
    List<BigInteger> groups =
        layout() instanceof SlicedLayout
            ? List.of()
            : Arrays.stream(grouped.groups().members())
                .mapToObj(
                    cell -> {
                      BigInteger point = BigInteger.ZERO;
                      for (int column : sizes.listed()) {
                        point =
                            point
                                .multiply(sizes.extents().get(column))
                                .add(sizes.position(column, columns.get(column).code(cell)));
                      }
                      return point;
                    })
                .toList();
    return Json.write(
        new CubeOutline(
            columns.stream().map(column -> (Domain.Ordered) column.domain()).toList(),
            groups,
            layout() instanceof SparseLayout ? design().layout().widths() : List.of()));
  }

  /** With room for an outline of that length, and for no less than it had. */
  public CubeDefinition definition(
      int outlineLength, int recordBytes, @Nullable CubeDefinition before) {
    CubeDefinition own = read.cube.definition();
    int bytes =
        Powers.atLeast(
            Math.max(outlineLength, before == null ? LEAST_OUTLINE_BYTES : before.outlineBytes()));
    return new CubeDefinition(
        own.template(), own.linear(), own.sizes(), own.layout(), bytes, recordBytes);
  }

  /** Gives every plane in the clear, by chunk and band. */
  public void planes(Sink sink) {
    Design design = design();
    Ring ring = design.ring();
    List<Residues> words = words();
    for (int chunk = 0; chunk < read.chunks(); chunk++) {
      Operands operands =
          Operands.of(
              design.operands(words.size()),
              design.chunk(
                  chunk / design.chunksPerBlock(),
                  chunk % design.chunksPerBlock(),
                  words,
                  TableRings.modulus(ring)));
      int operand = 0;
      for (int band = 0; band < read.cube.bands().size(); band++) {
        List<int[]> planes = new ArrayList<>();
        for (; planes.size() < read.cube.bands().get(band).planes(); operand++) {
          int[] slots = new int[ring.slots()];
          for (int entry = operands.starts()[operand];
              entry < operands.starts()[operand + 1];
              entry++) {
            slots[operands.slots()[entry]] = (int) operands.values()[entry];
          }
          planes.add(slots);
        }
        sink.put(chunk, band, planes);
      }
    }
  }

  private List<Residues> words() {
    Limbs limbs = read.cube.definition().limbs(read.cube.ring());
    if (!(layout() instanceof SlicedLayout)) {
      return limbs.values(grouped.cells());
    }
    CellRecords records = new CellRecords(grouped.sizes());
    return read.words.stream()
        .<Residues>map(
            word -> (cell, modulus) -> records.word(grouped.cells(), cell, word, limbs.bits()))
        .toList();
  }

  @Override
  public String toString() {
    return "CubeDraft[redacted]";
  }
}
