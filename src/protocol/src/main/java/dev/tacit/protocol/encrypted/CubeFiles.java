package dev.tacit.protocol.encrypted;

import dev.tacit.protocol.circuit.Ring;
import java.util.List;
import java.util.stream.Stream;

/**
 * The blobs of a prepared cube, and all that the service learns of its size.
 *
 * @param chunks for each chunk, the blob of each band
 * @param sealed the blobs that only the owner opens
 */
public record CubeFiles(List<Band> bands, List<List<String>> chunks, List<String> sealed) {
  public static final int MAX_BAND_PLANES = 1 << 12;

  /** Planes of one level, which share a blob. */
  public record Band(int planes, int level) {
    public long bytes(Ring ring) {
      return planes * ring.planeBytes(level);
    }
  }

  /** What the header of a plane says of its place. */
  public static long tag(int chunk, ScanRequest.Plane plane) {
    return (long) chunk << 32 | (long) plane.column() << 12 | plane.index();
  }

  /** Whether a scan may read the plane at that level. Its column is a band. */
  public boolean has(ScanRequest.Plane plane, int level) {
    return plane.column() >= 0
        && plane.column() < bands.size()
        && plane.index() >= 0
        && plane.index() < bands.get(plane.column()).planes
        && level <= bands.get(plane.column()).level;
  }

  public long planeBytes(Ring ring) {
    return chunks.size() * bands.stream().mapToLong(band -> band.bytes(ring)).sum();
  }

  public Stream<String> blobs() {
    return Stream.concat(chunks.stream().flatMap(List::stream), sealed.stream());
  }

  /** Names one of its blobs for a person. */
  public static String label(TableShape cube, String blob) {
    return "Cube " + cube.info(0).cubeId() + " (blob " + blob + ")";
  }
}
