package dev.tacit.planner.lookup;

import com.google.common.primitives.Ints;
import dev.tacit.planner.cube.Cube;
import dev.tacit.planner.cube.RowBuckets;
import dev.tacit.planner.cube.design.Pricing;
import dev.tacit.protocol.circuit.Powers;
import dev.tacit.protocol.circuit.Program;
import dev.tacit.protocol.circuit.Ring;
import dev.tacit.protocol.encrypted.FetchRequest;
import dev.tacit.protocol.encrypted.FileName;
import dev.tacit.protocol.encrypted.PageLayout;
import dev.tacit.protocol.encrypted.TableRings;
import dev.tacit.protocol.encrypted.TableShape;
import dev.tacit.protocol.plan.Limits;
import dev.tacit.protocol.plan.Measure;
import dev.tacit.protocol.plan.Retrieval;
import dev.tacit.protocol.plan.Round;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.IntBinaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * One round that retrieves sealed pages. To the service those are public bytes, so this is the
 * {@link RowSelection} of public tables, without its flooding. A record is one page of each file,
 * each padded to whole words.
 */
public record PageFetch(
    TableShape table,
    List<FileName> files,
    FetchRequest.Design design,
    Ring ring,
    Retrieval retrieval,
    Round round,
    Program program,
    double cost) {
  /** Up to so many pages may each have a table of their own. */
  private static final int MAX_TABLES = 16;

  private static final int MAX_PARTS = 256;

  /** Fewer marks to an input unpack with less noise, which can save every page a prime. */
  private static final int QUIET_PARTS = 32;

  /** A word is never negative, so the modulus need only pass it and not twice it. */
  private static final List<Cube.Fact> WORD =
      List.of(
          new Cube.Fact(
              Measure.Role.WORD,
              (cell, modulus) -> 0,
              1 << (Byte.SIZE * Retrieval.WORD_BYTES - 1)));

  /** The cheapest way to get any {@code most} pages of the files, unless each passes a limit. */
  public static Optional<PageFetch> cheapest(
      TableShape table, Ring tableRing, List<FileName> files, int most) {
    Ring ring = TableRings.forLookups(tableRing);
    int pages = PageLayout.of(table, files.get(0)).pages();
    int wanted = Powers.atLeast(Math.min(most, pages));
    // With fewer buckets than this, slots would stay empty.
    int filling = Integer.highestOneBit(Math.max(1, ring.slots() / words(table, files)));
    int cuckoo = Retrieval.cuckooWidth(wanted);
    Stream<FetchRequest.Design> ownTables =
        wanted > MAX_TABLES
            ? Stream.empty()
            : IntStream.of(1, 2, 4, 8)
                // A wider stripe wastes fewer slots, but all of it comes back.
                .filter(blocks -> blocks == 1 || blocks * filling <= Math.sqrt(pages))
                .map(blocks -> Math.max(1, blocks * filling / wanted))
                .distinct()
                .filter(width -> (long) wanted * width < pages)
                .boxed()
                .flatMap(width -> designs(pages, wanted, width));
    Stream<FetchRequest.Design> shared =
        pages <= Retrieval.TABLES * cuckoo
            ? designs(pages, 1, Powers.atLeast(pages))
            : designs(pages, Retrieval.TABLES, Math.max(cuckoo, filling / Retrieval.TABLES));
    return Stream.concat(ownTables, shared)
        .flatMap(design -> of(table, tableRing, files, design, (page, word) -> 0).stream())
        .min(Comparator.comparingDouble(PageFetch::cost));
  }

  /** The low digit costs only inputs, and the high one a product too, so the low one is larger. */
  private static Stream<FetchRequest.Design> designs(int pages, int tables, int width) {
    int stripes = Powers.cover(pages, width);
    int root = Powers.atLeast((int) Math.sqrt(stripes));
    return IntStream.of(root, 2 * root, 4 * root)
        .map(low -> Math.min(low, stripes))
        .distinct()
        .boxed()
        .flatMap(
            low ->
                Stream.of(MAX_PARTS, QUIET_PARTS)
                    .map(parts -> new FetchRequest.Design(tables, width, low, parts)));
  }

  /**
   * Empty if the design is malformed, has too much noise or passes a limit.
   *
   * @param records gives a word from a page's number and the word's
   */
  public static Optional<PageFetch> of(
      TableShape table,
      Ring tableRing,
      List<FileName> files,
      FetchRequest.Design design,
      IntBinaryOperator records) {
    Ring ring = TableRings.forLookups(tableRing);
    int pages = PageLayout.of(table, files.get(0)).pages();
    int words = words(table, files);
    if (!sound(design, pages, words)) {
      return Optional.empty();
    }
    Retrieval retrieval =
        new Retrieval(
            pages,
            0,
            0,
            0,
            design.tables(),
            design.width(),
            words,
            table.encryption().keyId().hashCode());
    RowSelection selection =
        new RowSelection(
            new RowBuckets(retrieval, records, 0), ring, design.low(), design.parts(), false);
    return new Pricing(WORD, selection.dimensions(), selection)
        .offer(List.of(TableRings.lookupModulus(ring)))
        .filter(offer -> offer.excess() == null)
        .map(
            offer ->
                new PageFetch(
                    table,
                    files,
                    design,
                    ring,
                    retrieval,
                    offer.scheduled().round(),
                    offer.scheduled().programs().get(0),
                    offer.cost().total()));
  }

  /** Checked before a circuit is built, whose size follows these. */
  private static boolean sound(FetchRequest.Design design, int pages, int words) {
    long buckets = (long) design.tables() * design.width();
    return IntStream.of(design.tables(), design.width(), design.parts())
            .allMatch(count -> count > 0 && Integer.bitCount(count) == 1)
        && design.tables() <= MAX_TABLES
        && design.parts() <= MAX_PARTS
        && buckets * words <= Limits.REPLY_BYTES / Long.BYTES
        && design.low() >= 1
        && design.low() <= Powers.cover(pages, design.width())
        && design.low() + Powers.cover(Powers.cover(pages, design.width()), design.low())
            <= Math.min(1 << 14, Limits.TABULATION_POINTS / buckets);
  }

  /** Those of one file in a record. */
  public static int words(TableShape table, FileName file) {
    return Powers.cover(PageLayout.of(table, file).pageBytes(), Retrieval.WORD_BYTES);
  }

  private static int words(TableShape table, List<FileName> files) {
    return Ints.saturatedCast(files.stream().mapToLong(file -> words(table, file)).sum());
  }

  public FetchRequest request(String template, String key) {
    return new FetchRequest(FetchRequest.VERSION, template, table.name(), key, files, design);
  }

  public long bytes() {
    return round.requestBytes(ring) + round.replyBytes(ring);
  }
}
