package dev.tacit.testkit;

import com.google.common.collect.Maps;
import dev.tacit.circuit.Interpreter;
import dev.tacit.planner.lookup.PageFetch;
import dev.tacit.planner.lookup.PageWords;
import dev.tacit.protocol.circuit.Operands;
import dev.tacit.protocol.circuit.Ring;
import dev.tacit.protocol.encrypted.FileName;
import dev.tacit.protocol.encrypted.Held;
import dev.tacit.protocol.encrypted.Manifest;
import dev.tacit.protocol.encrypted.PageLayout;
import dev.tacit.protocol.encrypted.Places;
import dev.tacit.protocol.encrypted.ScanRequest;
import dev.tacit.protocol.encrypted.TableRings;
import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.wire.Json;
import dev.tacit.sdk.call.Activity;
import dev.tacit.sdk.vault.Store;
import dev.tacit.sdk.vault.TableKey;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** Serves the tables of an {@link InterpretedStore}, and runs their circuits in the interpreter. */
final class InterpretedReader implements Store.Reader {
  private final InterpretedStore store;
  private final Map<String, Manifest> manifests;
  private final Map<String, List<byte[]>> blobs;
  private final Ring ring;
  private final Held held;
  private final Map<String, InterpretedCatalog.Version> versions;
  private final Runnable release;

  InterpretedReader(
      InterpretedStore store,
      Held held,
      Map<String, InterpretedCatalog.Version> versions,
      Runnable release) {
    this.store = store;
    this.held = held;
    this.versions = versions;
    this.release = release;
    this.manifests = Maps.transformValues(versions, InterpretedCatalog.Version::manifest);
    this.blobs = store.blobs;
    this.ring = store.ring;
  }

  @Override
  public Held held() {
    return held;
  }

  @Override
  public Store.Reader on(Activity activity) {
    return this;
  }

  @Override
  public List<byte[]> log(String table, int first, int end) {
    return versions.get(table).log().stream()
        .limit(end)
        .skip(first)
        .map(record -> Base64.getDecoder().decode(record.bytes()))
        .toList();
  }

  @Override
  public Manifest manifest(String table) {
    return Json.read(Json.write(manifests.get(table)), Manifest.class, ErrorCode.BAD_REPLY);
  }

  @Override
  public byte[] dictionary(String table, int column) {
    Manifest manifest = manifests.get(table);
    return blobs.get(manifest.dictionaries().get(manifest.shape().stored(column).name())).get(0);
  }

  @Override
  public byte[] cubeBlob(String cube, int index) {
    // The outline is cached as a dictionary is.
    if (index > 0) {
      store.onRequest.accept("cells of " + cube);
    }
    return blobs.get(manifests.get(cube).cube().sealed().get(index)).get(0);
  }

  @Override
  public List<byte[]> chunk(String table, int column, int chunk) {
    throw new AssertionError("no interpreted table has format 1");
  }

  @Override
  public byte[] pages(String table, FileName file, long first, int count) {
    // A root is cached as a dictionary is, so only the first statement on its column asks for it.
    if (!file.isIndex()) {
      store.onRequest.accept(count + " pages of " + file + " from " + first);
    }
    Manifest manifest = manifests.get(table);
    int size = PageLayout.of(manifest.shape(), file).pageBytes();
    ByteBuffer pages = ByteBuffer.allocate(count * size);
    manifest
        .file(file)
        .stretches(first, first + count)
        .forEach(
            part ->
                pages.put(blobs.get(part.id()).get(0), part.first() * size, part.pages() * size));
    return pages.array();
  }

  @Override
  public String keyId(PageFetch fetch) {
    return "insecure";
  }

  @Override
  public List<long[]> fetch(PageFetch fetch, String template, List<int[]> inputs) {
    store.onRequest.accept("fetch " + fetch.request(template, keyId(fetch)));
    Manifest manifest = manifests.get(fetch.table().name());
    PageWords records =
        new PageWords(
            manifest, fetch.files(), (file, part) -> ByteBuffer.wrap(blobs.get(part.id()).get(0)));
    return Interpreter.run(
        PageFetch.of(manifest.shape(), ring, fetch.files(), fetch.design(), records)
            .orElseThrow()
            .program(),
        inputs);
  }

  @Override
  public List<byte[]> scan(TableKey key, ScanRequest request, List<byte[]> inputs) {
    store.onRequest.accept("scan " + request.hashCode());
    store.scans.add(request);
    return interpret(request, inputs);
  }

  @Override
  public void close() {
    release.run();
  }

  private List<byte[]> interpret(ScanRequest request, List<byte[]> inputs) {
    Manifest manifest = manifests.get(request.table());
    List<int[]> slots =
        inputs.stream()
            .map(InterpretedStore::numbers)
            .map(
                scalars ->
                    IntStream.range(0, ring.slots())
                        .map(slot -> (int) scalars[slot / (ring.slots() / scalars.length)])
                        .toArray())
            .toList();
    List<byte[]> replies = new ArrayList<>();
    int chunks = manifest.planeBlobs().size();
    for (int first = 0; first < chunks; first += request.chunksPerBlock()) {
      List<Operands> block =
          IntStream.range(first, Math.min(chunks, first + request.chunksPerBlock()))
              .mapToObj(chunk -> operands(manifest, request, chunk))
              .toList();
      Interpreter.run(ring, request.circuit(), block, slots)
          .forEach(output -> replies.add(InterpretedStore.bytes(output)));
    }
    return replies;
  }

  private Operands operands(Manifest manifest, ScanRequest request, int chunk) {
    List<long[]> planes =
        request.planes().stream()
            .map(
                plane ->
                    Places.pattern(plane, (long) chunk * ring.slots())
                        .map(this::plane)
                        .orElseGet(
                            () ->
                                store.plane(
                                    manifest.tag(chunk, plane),
                                    blobs
                                        .get(manifest.planeBlobs().get(chunk).get(plane.column()))
                                        .get(plane.index()))))
            .toList();
    return Operands.of(
        planes.size(),
        sink ->
            IntStream.range(0, planes.size() * ring.slots())
                .forEach(
                    i ->
                        sink.put(
                            i / ring.slots(),
                            i % ring.slots(),
                            planes.get(i / ring.slots())[i % ring.slots()])));
  }

  private long[] plane(Places.Pattern pattern) {
    return LongStream.range(0, ring.slots())
        .map(slot -> pattern.at(slot, TableRings.modulus(ring)))
        .toArray();
  }
}
