package dev.tacit.service.encrypted;

import static java.util.Objects.requireNonNull;

import dev.tacit.bridge.eval.StoredPlane;
import dev.tacit.planner.scan.pack.ScanLimits;
import dev.tacit.protocol.circuit.Ring;
import dev.tacit.protocol.encrypted.Manifest;
import dev.tacit.protocol.encrypted.Places;
import dev.tacit.protocol.encrypted.ScanRequest;
import dev.tacit.protocol.encrypted.TableShape;
import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.runtime.blob.BlobFile;
import dev.tacit.runtime.execute.StoredScan;
import dev.tacit.service.store.Blobs;
import dev.tacit.service.table.StoredTable;
import dev.tacit.service.table.Uploads;
import dev.tacit.service.tenant.Tenant;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;

/** Finds the planes of one version of an encrypted table in the blob store. */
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

  public boolean has(ScanRequest.Plane plane) {
    return stores(plane) || Places.pattern(plane, 0).isPresent();
  }

  private boolean stores(ScanRequest.Plane plane) {
    return plane.column() >= 0
        && plane.column() <= shape.columns().size()
        && plane.index() >= 0
        && plane.index() < shape.stored(plane.column()).planes();
  }

  public StoredScan scan(ScanRequest request) {
    return new StoredScan(
        ring,
        request.circuit(),
        shape.chunks(ring),
        request.chunksPerBlock(),
        ScanLimits.chunksPerFinish(ring, request.circuit()),
        chunk -> request.planes().stream().map(plane -> locate(chunk, plane)).toList(),
        blobs::open);
  }

  private StoredPlane locate(int chunk, ScanRequest.Plane plane) {
    int column = plane.column();
    return Places.pattern(plane, (long) chunk * ring.slots())
        .map(StoredPlane::of)
        .orElseGet(
            () ->
                new StoredPlane(
                    Uploads.blob(tenant, manifest.chunks().get(chunk).get(column)),
                    offset(plane.index()),
                    shape.stored(column).tag(chunk, column, plane.index()),
                    label(chunk, column),
                    null));
  }

  /** The planes that give a column's values back, each cut after its first limb. */
  List<byte[]> readable(int chunk, int column) throws IOException {
    if (chunk < 0
        || chunk >= manifest.chunks().size()
        || !stores(new ScanRequest.Plane(column, 0))) {
      throw notFound();
    }
    List<byte[]> planes = new ArrayList<>();
    try (BlobFile file = file(chunk, column);
        SeekableByteChannel channel = Files.newByteChannel(file.path())) {
      for (int plane = 0; plane < shape.stored(column).readablePlanes(); plane++) {
        planes.add(
            Channels.newInputStream(channel.position(offset(plane)))
                .readNBytes((int) ring.planeBytes(0)));
      }
    }
    return planes;
  }

  byte[] dictionary(int column) throws IOException {
    String id =
        stores(new ScanRequest.Plane(column, 0))
            ? manifest.dictionaries().get(shape.stored(column).name())
            : null;
    if (id == null) {
      throw notFound();
    }
    try (BlobFile file = file(id, shape.dictionaryLabel(column, id))) {
      return Files.readAllBytes(file.path());
    }
  }

  private long offset(int plane) {
    return plane * ring.planeBytes(shape.encryption().depth());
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
        "The table has no such chunk or dictionary. Take the positions from its manifest.");
  }
}
