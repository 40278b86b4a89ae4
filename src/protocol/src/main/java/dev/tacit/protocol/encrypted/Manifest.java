package dev.tacit.protocol.encrypted;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One version of an encrypted table. Its owner writes it, and the service keeps it.
 *
 * @param files those of each column, and then those of the live rows
 * @param chunks for each chunk, the blob of planes of each of those, or {@link #NO_PLANES}
 * @param dictionaries the sealed blob of each text column with planes, by name
 * @param batches the ids of the loads that it holds
 * @param sealed the offsets and ranges, in base64, under an AEAD that also covers the other fields
 * @param cube null unless it is a prepared cube, which has no rows and no columns
 */
public record Manifest(
    int format,
    TableShape shape,
    List<ColumnFiles> files,
    List<List<String>> chunks,
    Map<String, String> dictionaries,
    List<String> batches,
    String sealed,
    @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable CubeFiles cube) {
  public static final int FORMAT = 2;
  public static final String NO_PLANES = "";

  public Manifest {
    files = Objects.requireNonNullElse(files, List.of());
  }

  public PageFile file(FileName name) {
    return files.get(name.column()).file(name);
  }

  /** For each chunk, the blob of planes of each column, or of each band of a cube. */
  public List<List<String>> planeBlobs() {
    return cube == null ? chunks : cube.chunks();
  }

  /** What the header of a stored plane says of its place. */
  public long tag(int chunk, ScanRequest.Plane plane) {
    return cube == null
        ? shape.stored(plane.column()).tag(chunk, plane.column(), plane.index())
        : CubeFiles.tag(chunk, plane);
  }

  public List<String> blobs() {
    return Stream.of(
            files.stream()
                .flatMap(ColumnFiles::files)
                .flatMap(file -> file.parts().stream())
                .map(PageFile.Part::id),
            chunks.stream().flatMap(List::stream).filter(id -> !id.equals(NO_PLANES)),
            dictionaries.values().stream(),
            Stream.ofNullable(cube).flatMap(CubeFiles::blobs))
        .flatMap(ids -> ids)
        .toList();
  }

  public Manifest withSealed(String changed) {
    return new Manifest(format, shape, files, chunks, dictionaries, batches, changed, cube);
  }
}
