package dev.tacit.sdk.change;

import com.google.common.collect.Streams;
import dev.tacit.planner.prepared.CubeCells;
import dev.tacit.planner.prepared.CubeDefinition;
import dev.tacit.planner.prepared.CubeDraft;
import dev.tacit.planner.prepared.CubeTemplate;
import dev.tacit.planner.scan.plan.StepPlan;
import dev.tacit.protocol.circuit.Ring;
import dev.tacit.protocol.encrypted.ColumnFiles;
import dev.tacit.protocol.encrypted.CubeFiles;
import dev.tacit.protocol.encrypted.Manifest;
import dev.tacit.protocol.encrypted.PageFile;
import dev.tacit.protocol.encrypted.ScanRequest;
import dev.tacit.protocol.encrypted.TableRings;
import dev.tacit.protocol.encrypted.TableShape;
import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.limit.ByteSizes;
import dev.tacit.protocol.plan.Gate;
import dev.tacit.protocol.plan.Limits;
import dev.tacit.protocol.table.Encryption;
import dev.tacit.protocol.table.TableInfo;
import dev.tacit.sdk.vault.CubeBlobs;
import dev.tacit.sdk.vault.Declarations;
import dev.tacit.sdk.vault.Manifests;
import dev.tacit.sdk.vault.OpenTable;
import dev.tacit.sdk.vault.Seal;
import dev.tacit.sdk.vault.TableKey;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Encrypts one cube, uploads it and stages its manifest. What it sends follows the cube's padded
 * sizes.
 */
final class CubeWriter {
  /** The records of more cells than this take are not kept. */
  private static final long MAX_RECORD_BYTES = 1 << 27;

  final CubeDraft draft;
  final CubeDefinition definition;
  private final Workspace work;
  private final byte[] outline;

  /** {@code before} is what the cube was, if there was one. */
  CubeWriter(
      Workspace work, CubeSources sources, CubeDraft draft, @Nullable CubeDefinition before) {
    this.work = work;
    this.draft = draft;
    this.outline = draft.outline();
    if (outline.length > Limits.SEALED_BYTES / 4) {
      throw new TacitException(
          ErrorCode.LIMIT_EXCEEDED,
          "Its distinct values and groups would take about "
              + ByteSizes.text(outline.length)
              + ", and the limit is "
              + ByteSizes.text(Limits.SEALED_BYTES / 4)
              + ". Use fewer or coarser keys.");
    }
    StepPlan.Read read = sources.readsOf(draft.cells.template).get(0);
    double bytes = CubeCells.recordBytes(draft.read.cube.definition().sizes(), read.table().rows());
    boolean keepsRecords =
        draft.cells.template.isLinear() && bytes <= Math.min(MAX_RECORD_BYTES, read.bytes());
    this.definition = draft.definition(outline.length, keepsRecords ? (int) bytes : 0, before);
  }

  /**
   * The layouts that a cube of those tables may have. A gate needs the word ring, which has one
   * security.
   */
  static CubeDraft.Choices choices(
      Workspace work,
      CubeTemplate template,
      Gate.@Nullable Request gate,
      boolean forced,
      Set<String> kinds) {
    List<Ring> rings =
        template.tables.stream().map(table -> work.open(table.name()).key.ring()).toList();
    Ring words = work.vault.keys.ring(Ring.WORDS.name());
    boolean gated =
        words.forWords()
            && rings.stream()
                .allMatch(ring -> TableRings.security(ring) <= TableRings.security(words));
    return new CubeDraft.Choices(
        gate != null && forced ? null : strongest(work, template).key.ring(),
        gated ? words : null,
        gate,
        kinds);
  }

  /** A cube is as secure as the most secure of its tables, and takes that one's key. */
  private static OpenTable strongest(Workspace work, CubeTemplate template) {
    return template.tables.stream()
        .map(table -> work.open(table.name()))
        .max(
            Comparator.<OpenTable>comparingInt(table -> TableRings.security(table.key.ring()))
                .thenComparing(table -> !table.key.ring().forWords()))
        .orElseThrow();
  }

  String name() {
    return draft.read.cube.name();
  }

  ListedCube listed() {
    return new ListedCube(
        draft.read.cube.id(),
        definition.template(),
        definition.layout().kind(),
        draft.read.storedBytes() + definition.outlineBytes() + definition.recordBytes(),
        null);
  }

  void write() {
    CubeTemplate template = draft.cells.template;
    TableKey own = strongest(work, template).key;
    TableKey key =
        own.ring().equals(draft.read.cube.ring())
            ? own
            : work.newKey(TableRings.DEFAULT_SECURITY, TableRings.WORD_DEPTH);
    Encryption encryption = new Encryption(key.id(), key.ring().name(), key.ring().maxLevel());
    work.noteNewKey("cube " + draft.read.cube.id(), key);
    Map<String, Long> versions = new TreeMap<>();
    Map<String, String> builtFrom = new TreeMap<>();
    for (TableInfo table : template.tables) {
      versions.put(table.name(), table.version());
      builtFrom.put(table.name(), work.open(table.name()).lineage.rows());
    }
    Manifest manifest =
        new Manifest(
            Manifest.FORMAT,
            new TableShape(name(), 0, encryption, List.of(), versions, List.of()),
            List.of(new ColumnFiles(PageFile.EMPTY, List.of())),
            List.of(),
            Map.of(),
            List.of(),
            "",
            upload(key));
    Manifests.Sealed content =
        new Manifests.Sealed(
            List.of(),
            definition.json(),
            List.of(),
            work.vault.pins.begin(name(), work.activity),
            builtFrom,
            "",
            Declarations.NONE,
            0L,
            false);
    work.transaction.stage(Manifests.seal(key.seal(), manifest, content), null, work.activity);
  }

  private CubeFiles upload(TableKey key) {
    List<CubeFiles.Band> bands = draft.read.cube.bands();
    List<List<String>> chunks =
        Stream.<List<String>>generate(ArrayList::new).limit(draft.read.chunks()).toList();
    List<byte[]> sealed =
        new ArrayList<>(
            List.of(
                CubeBlobs.seal(
                    key, name(), CubeBlobs.OUTLINE, outline, definition.outlineBytes())));
    if (definition.recordBytes() > 0) {
      sealed.add(
          CubeBlobs.seal(
              key,
              name(),
              CubeBlobs.RECORDS,
              draft.cells.records(definition.sizes()),
              definition.recordBytes()));
    }
    List<String> sealedIds = sealed.stream().map(blob -> Seal.digest(List.of(blob))).toList();
    try (BlobSender sender = work.sender(listed().bytes())) {
      Streams.forEachPair(
          sealedIds.stream(), sealed.stream(), (id, blob) -> sender.send(id, List.of(blob)));
      draft.planes(
          (chunk, band, planes) -> {
            work.activity.checkWanted();
            long[] tags =
                IntStream.range(0, planes.size())
                    .mapToLong(index -> CubeFiles.tag(chunk, new ScanRequest.Plane(band, index)))
                    .toArray();
            String id = Seal.randomId();
            chunks.get(chunk).add(id);
            sender.send(id, key.encryptPlanes(bands.get(band).level(), tags, planes));
          });
      sender.flush();
    }
    return new CubeFiles(bands, chunks, sealedIds);
  }
}
