package dev.tacit.sdk.vault;

import static java.util.Objects.requireNonNull;

import dev.tacit.planner.prepared.CubeOutline;
import dev.tacit.protocol.encrypted.CubeFiles;
import dev.tacit.protocol.encrypted.TableShape;
import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.wire.Json;
import java.util.List;

/**
 * Seals and opens what only the owner reads of a cube: its outline, and the records of its cells if
 * it keeps those.
 */
public final class CubeBlobs {
  public static final int OUTLINE = 0;
  public static final int RECORDS = 1;

  private static final long CACHED_BYTES = 1 << 27;

  private final OpenedBlobs<CubeOutline> outlines = new OpenedBlobs<>(CACHED_BYTES);

  CubeBlobs() {}

  /** Pads the content to that size. */
  public static byte[] seal(TableKey key, String cube, int index, byte[] content, int size) {
    return key.seal().close(content, size, context(cube, index));
  }

  /** It may make a request, so whether it is called must not depend on a secret. */
  public CubeOutline outline(OpenTable cube) {
    return outlines.get(
        id(cube, OUTLINE),
        () -> {
          byte[] blob = cube.cubeBlob(OUTLINE);
          return new OpenedBlobs.Opened<>(
              Json.read(open(cube, OUTLINE, blob), CubeOutline.class, ErrorCode.BAD_REPLY),
              blob.length);
        });
  }

  public static byte[] records(OpenTable cube) {
    return open(cube, RECORDS, cube.cubeBlob(RECORDS));
  }

  private static byte[] open(OpenTable cube, int index, byte[] blob) {
    return cube.key
        .seal()
        .open(blob, context(cube.shape.name(), index))
        .filter(content -> Seal.digest(List.of(blob)).equals(id(cube, index)))
        .orElseThrow(
            () ->
                TableShape.damaged(
                    CubeFiles.label(cube.shape, id(cube, index)), "it is not what its key sealed"));
  }

  private static String id(OpenTable cube, int index) {
    return requireNonNull(cube.manifest.cube()).sealed().get(index);
  }

  private static List<?> context(String cube, int index) {
    return List.of("cube", cube, index);
  }
}
