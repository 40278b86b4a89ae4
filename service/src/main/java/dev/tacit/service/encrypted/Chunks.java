package dev.tacit.service.encrypted;

import static java.util.Objects.requireNonNull;

import com.google.common.io.ByteStreams;
import dev.tacit.bridge.eval.StoredPlane;
import dev.tacit.planner.lookup.PageWords;
import dev.tacit.planner.scan.pack.ScanLimits;
import dev.tacit.protocol.circuit.Ring;
import dev.tacit.protocol.encrypted.CubeFiles;
import dev.tacit.protocol.encrypted.FileName;
import dev.tacit.protocol.encrypted.FirstFormat;
import dev.tacit.protocol.encrypted.Manifest;
import dev.tacit.protocol.encrypted.PageFile;
import dev.tacit.protocol.encrypted.PageLayout;
import dev.tacit.protocol.encrypted.Places;
import dev.tacit.protocol.encrypted.ScanRequest;
import dev.tacit.protocol.encrypted.TableShape;
import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.plan.Limits;
import dev.tacit.runtime.blob.BlobFile;
import dev.tacit.runtime.execute.StoredScan;
import dev.tacit.service.store.Blobs;
import dev.tacit.service.store.Outages;
import dev.tacit.service.table.StoredTable;
import dev.tacit.service.table.Uploads;
import dev.tacit.service.tenant.Tenant;
import dev.tacit.service.web.Bodies;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.Files;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.List;

/** Finds the planes and pages of one version of an encrypted table in the blob store. */
public final class Chunks {
  public final TableShape shape;
  public final Ring ring;
  private final Blobs blobs;
  private final Tenant tenant;
  private final Manifest manifest;

  public Chunks(Blobs blobs, Tenant tenant, StoredTable table) {
    this.blobs = blobs;
    this.tenant = tenant;
    this.manifest = requireNonNull(table.manifest());
    this.shape = manifest.shape();
    this.ring = Ring.builtIn(shape.encryption().ring()).orElseThrow();
  }

  /** Whether a scan may read the plane at that level. */
  public boolean has(ScanRequest.Plane plane, int level) {
    if (manifest.cube() != null) {
      return manifest.cube().has(plane, level);
    }
    return stores(plane)
        ? manifest.format() == Manifest.FORMAT
            && level <= shape.stored(plane.column()).level(shape.encryption().depth())
        : Places.pattern(plane, 0).isPresent();
  }

  public boolean has(FileName file) {
    return file.column() >= 0
        && file.column() < manifest.files().size()
        && shape.files(file.column()).contains(file);
  }

  private boolean hasColumn(int column) {
    return column >= 0 && column <= shape.columns().size();
  }

  private boolean stores(ScanRequest.Plane plane) {
    return hasColumn(plane.column())
        && plane.index() >= 0
        && plane.index() < shape.stored(plane.column()).planes();
  }

  public int count() {
    return manifest.planeBlobs().size();
  }

  public StoredScan scan(ScanRequest request) {
    return new StoredScan(
        ring,
        request.circuit(),
        count(),
        request.chunksPerBlock(),
        ScanLimits.chunksPerFinish(ring, request.circuit()),
        chunk -> request.planes().stream().map(plane -> locate(chunk, plane)).toList(),
        blobs::open);
  }

  private StoredPlane locate(int chunk, ScanRequest.Plane plane) {
    return Places.pattern(plane, (long) chunk * ring.slots())
        .map(StoredPlane::of)
        .orElseGet(() -> stored(chunk, plane));
  }

  private StoredPlane stored(int chunk, ScanRequest.Plane plane) {
    int column = plane.column();
    String id = manifest.planeBlobs().get(chunk).get(column);
    CubeFiles cube = manifest.cube();
    long size =
        cube == null
            ? shape.planeBytes(ring, column)
            : ring.planeBytes(cube.bands().get(column).level());
    return new StoredPlane(
        Uploads.blob(tenant, id),
        plane.index() * size,
        manifest.tag(chunk, plane),
        cube == null ? label(chunk, column) : CubeFiles.label(shape, id),
        null);
  }

  /** A sealed blob of a cube. */
  byte[] sealed(int index) throws IOException {
    CubeFiles cube = manifest.cube();
    if (cube == null || index < 0 || index >= cube.sealed().size()) {
      throw notFound();
    }
    String id = cube.sealed().get(index);
    try (BlobFile file = file(id, CubeFiles.label(shape, id))) {
      return Files.readAllBytes(file.path());
    }
  }

  /** Some pages of a file, one after another. */
  byte[] pages(FileName name, long first, int count) {
    if (!has(name) || first < 0 || count < 1 || count > manifest.file(name).pages() - first) {
      throw notFound();
    }
    int size = PageLayout.of(shape, name).pageBytes();
    Bodies.require(
        count == 1 || (long) count * size <= Limits.PAGES_BYTES,
        "One request gets up to "
            + Limits.PAGES_BYTES / 1_000_000
            + " MB of pages. Ask for fewer.");
    ByteBuffer pages = ByteBuffer.allocate(count * size);
    for (PageFile.Stretch part : manifest.file(name).stretches(first, first + count)) {
      int end = part.first() + part.pages();
      try (BlobFile file = file(part.id(), label(name, part.id()));
          FileChannel channel = FileChannel.open(file.path())) {
        requirePages(channel, name, part.id(), end);
        ByteStreams.readFully(
            Channels.newInputStream(channel.position((long) part.first() * size)),
            pages.array(),
            pages.position(),
            part.pages() * size);
        pages.position(pages.position() + part.pages() * size);
      } catch (IOException e) {
        throw Outages.of(e);
      }
    }
    return pages.array();
  }

  /** The records of those files. They are mapped, since a fetch visits them in no order. */
  PageWords records(List<FileName> files) {
    return new PageWords(
        manifest,
        files,
        (name, part) -> {
          try (BlobFile file = file(part.id(), label(name, part.id()));
              FileChannel channel = FileChannel.open(file.path())) {
            requirePages(channel, name, part.id(), part.pages());
            return channel.map(FileChannel.MapMode.READ_ONLY, 0, channel.size());
          } catch (IOException e) {
            throw Outages.of(e);
          }
        });
  }

  /** When each blob of those files was last written, which a restore from a backup changes. */
  List<FileTime> written(List<FileName> files) {
    List<FileTime> times = new ArrayList<>();
    for (FileName name : files) {
      long first = 0;
      for (PageFile.Part part : manifest.file(name).parts()) {
        try (BlobFile file = file(part.id(), shape.pageLabel(name, first, part.id()))) {
          times.add(Files.getLastModifiedTime(file.path()));
        } catch (IOException e) {
          throw Outages.of(e);
        }
        first += part.pages();
      }
    }
    return times;
  }

  private void requirePages(FileChannel blob, FileName name, String id, int pages)
      throws IOException {
    if (blob.size() < (long) pages * PageLayout.of(shape, name).pageBytes()) {
      throw TableShape.damaged(label(name, id), "its file is cut short");
    }
  }

  private String label(FileName name, String id) {
    long first =
        manifest.file(name).parts().stream()
            .takeWhile(part -> !part.id().equals(id))
            .mapToLong(PageFile.Part::pages)
            .sum();
    return shape.pageLabel(name, first, id);
  }

  /** In the {@link FirstFormat}, the planes of a column's values, each cut after its first limb. */
  List<byte[]> readable(int chunk, int column) throws IOException {
    if (chunk < 0
        || chunk >= manifest.chunks().size()
        || manifest.format() != FirstFormat.FORMAT
        || !hasColumn(column)) {
      throw notFound();
    }
    List<byte[]> planes = new ArrayList<>();
    try (BlobFile file = file(chunk, column);
        SeekableByteChannel channel = Files.newByteChannel(file.path())) {
      for (int plane = 0; plane < FirstFormat.readablePlanes(shape.stored(column)); plane++) {
        planes.add(
            Channels.newInputStream(channel.position(plane * shape.planeBytes(ring, column)))
                .readNBytes((int) ring.planeBytes(0)));
      }
    }
    return planes;
  }

  byte[] dictionary(int column) throws IOException {
    String id = hasColumn(column) ? manifest.dictionaries().get(shape.stored(column).name()) : null;
    if (id == null) {
      throw notFound();
    }
    try (BlobFile file = file(id, shape.dictionaryLabel(column, id))) {
      return Files.readAllBytes(file.path());
    }
  }

  private String label(int chunk, int column) {
    return shape.label(chunk, column, manifest.chunks().get(chunk).get(column));
  }

  private BlobFile file(int chunk, int column) {
    return file(manifest.chunks().get(chunk).get(column), label(chunk, column));
  }

  private BlobFile file(String id, String label) {
    return blobs
        .open(Uploads.blob(tenant, id))
        .orElseThrow(() -> TableShape.damaged(label, "its file is missing"));
  }

  private static TacitException notFound() {
    return new TacitException(
        ErrorCode.NOT_FOUND,
        "The table has no such page, chunk or dictionary. Take the positions from its manifest.");
  }
}
