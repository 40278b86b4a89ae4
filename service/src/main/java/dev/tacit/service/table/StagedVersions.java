package dev.tacit.service.table;

import com.google.common.collect.Streams;
import dev.tacit.protocol.circuit.Ring;
import dev.tacit.protocol.encrypted.CalendarShape;
import dev.tacit.protocol.encrypted.ColumnShape;
import dev.tacit.protocol.encrypted.CubeFiles;
import dev.tacit.protocol.encrypted.FileName;
import dev.tacit.protocol.encrypted.Lean;
import dev.tacit.protocol.encrypted.Manifest;
import dev.tacit.protocol.encrypted.PageFile;
import dev.tacit.protocol.encrypted.PageLayout;
import dev.tacit.protocol.encrypted.SealedShape;
import dev.tacit.protocol.encrypted.Stage;
import dev.tacit.protocol.encrypted.TableShape;
import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.plan.Limits;
import dev.tacit.protocol.table.TableInfo;
import dev.tacit.service.access.Tenants;
import dev.tacit.service.store.Blobs;
import dev.tacit.service.store.Lease;
import dev.tacit.service.tenant.Tenant;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.springframework.stereotype.Component;

/**
 * Checks a manifest against the blobs that it names, and keeps it as a version that its upload may
 * commit.
 */
@Component
class StagedVersions {
  private final Catalog catalog;
  private final Tenants tenants;
  private final Blobs blobs;

  StagedVersions(Catalog catalog, Tenants tenants, Blobs blobs) {
    this.catalog = catalog;
    this.tenants = tenants;
    this.blobs = blobs;
  }

  TableInfo stage(Lease upload, Stage stage) {
    check(stage.manifest());
    return tenants.change(
        upload.tenant(),
        version -> {
          StoredTable staged = checked(upload, stage, version);
          catalog.add(upload.tenant(), staged, upload);
          return staged.info();
        });
  }

  private StoredTable checked(Lease upload, Stage stage, long version) {
    Tenant tenant = upload.tenant();
    Manifest manifest = stage.manifest();
    TableShape shape = manifest.shape();
    StoredTable current =
        stage.base() == null
            ? null
            : catalog
                .version(tenant, stage.base())
                .orElseThrow(() -> TableInfo.changed(shape.name()));
    List<String> files = manifest.blobs().stream().map(id -> Uploads.blob(tenant, id)).toList();
    Set<String> kept = current == null ? Set.of() : Set.copyOf(current.files());
    Map<String, Long> uploaded = blobs.staged(upload);
    require(
        files.stream().allMatch(file -> uploaded.containsKey(file) || kept.contains(file))
            && Set.copyOf(files).size() == files.size());
    Manifest old = current == null ? null : current.manifest();
    Map<String, Long> held = old == null || old.format() != Manifest.FORMAT ? Map.of() : sizes(old);
    // Of a blob that is kept, only the first pages may stay in use.
    sizes(manifest)
        .forEach(
            (id, bytes) ->
                require(
                    bytes.equals(uploaded.get(Uploads.blob(tenant, id)))
                        || bytes <= held.getOrDefault(id, 0L)));
    return new StoredTable(
        StoredTable.FORMAT, shape.info(version), files, List.of(), manifest, null);
  }

  /** What a sound manifest takes of each blob of planes or pages. */
  private static Map<String, Long> sizes(Manifest manifest) {
    TableShape shape = manifest.shape();
    Ring ring = Ring.builtIn(shape.encryption().ring()).orElseThrow();
    Map<String, Long> sizes = new HashMap<>();
    for (int column = 0; column <= shape.columns().size(); column++) {
      long planes = shape.chunkBytes(ring, column);
      for (List<String> chunk : manifest.chunks()) {
        require((planes == 0) == chunk.get(column).equals(Manifest.NO_PLANES));
        sizes.put(chunk.get(column), planes);
      }
      for (FileName name : shape.files(column)) {
        long pageBytes = PageLayout.of(shape, name).pageBytes();
        manifest.file(name).parts().forEach(part -> sizes.put(part.id(), part.pages() * pageBytes));
      }
    }
    sizes.remove(Manifest.NO_PLANES);
    CubeFiles cube = manifest.cube();
    if (cube != null) {
      cube.chunks()
          .forEach(
              chunk ->
                  Streams.forEachPair(
                      chunk.stream(),
                      cube.bands().stream(),
                      (id, band) -> sizes.put(id, band.bytes(ring))));
    }
    return sizes;
  }

  private static void check(Manifest manifest) {
    try {
      TableShape shape = manifest.shape();
      manifest.batches().forEach(TableInfo::checkBatch);
      Ring ring = Ring.builtIn(shape.encryption().ring()).orElseThrow();
      if (manifest.cube() == null) {
        TableInfo.checkName(shape.name());
      } else {
        require(isSound(manifest.cube(), shape, ring));
      }
      require(
          manifest.format() == Manifest.FORMAT
              && !manifest.sealed().isEmpty()
              && (shape.reads() == null || shape.reads().stream().noneMatch(String::isEmpty))
              && shape.rows() >= 0
              && shape.encryption().keyId().matches("[0-9a-f]{32}")
              && shape.encryption().depth() >= 1
              && shape.encryption().depth() <= ring.maxLevel());
      require(
          shape.columns().isEmpty() == (manifest.cube() != null)
              && shape.columns().size() <= TableShape.MAX_COLUMNS
              && shape.columns().stream()
                      .map(column -> column.name().toLowerCase(Locale.ROOT))
                      .distinct()
                      .count()
                  == shape.columns().size()
              && shape.columns().stream()
                  .allMatch(
                      column ->
                          isSound(column)
                              && column.coded()
                                  == manifest.dictionaries().containsKey(column.name())));
      require(
          shape.runs().stream().allMatch(rows -> rows > 0)
              && shape.runStart(shape.runs().size()) == shape.rows()
              && manifest.files().size() == shape.columns().size() + 1);
      for (int column = 0; column < manifest.files().size(); column++) {
        require(manifest.files().get(column).index().size() == shape.files(column).size() - 1);
        for (FileName name : shape.files(column)) {
          PageFile file = manifest.file(name);
          require(
              file.pages() == PageLayout.of(shape, name).allPages()
                  && file.parts().stream().allMatch(part -> part.pages() > 0));
        }
      }
      require(
          manifest.chunks().size() == shape.chunks(ring)
              && manifest.chunks().stream()
                  .allMatch(chunk -> chunk.size() == shape.columns().size() + 1)
              && manifest.blobs().stream().noneMatch(String::isEmpty));

    } catch (RuntimeException e) {
      throw e instanceof TacitException known ? known : malformed();
    }
  }

  private static boolean isSound(CubeFiles cube, TableShape shape, Ring ring) {
    return shape.info(0).cube()
        && shape.info(0).cubeId().matches("[0-9a-f]{1,32}")
        && shape.rows() == 0
        && !shape.sources().isEmpty()
        && !cube.chunks().isEmpty()
        && cube.chunks().stream().allMatch(chunk -> chunk.size() == cube.bands().size())
        && cube.bands().stream()
            .allMatch(
                band ->
                    band.planes() > 0
                        && band.planes() <= CubeFiles.MAX_BAND_PLANES
                        && band.level() >= 0
                        && band.level() <= ring.maxLevel());
  }

  private static boolean isSound(ColumnShape column) {
    SealedShape sealed = column.sealed();
    CalendarShape calendar = column.calendar();
    return column.bits() >= (column.text() && !column.coded() ? 0 : 1)
        && column.bits()
            <= (column.roles().isEmpty() ? ColumnShape.MAX_CODE_BITS : ColumnShape.MAX_BITS)
        && (calendar == null
            || (calendar.yearBits() >= 1
                && calendar.yearBits() <= Lean.FILTER_BITS
                && calendar.finest() != null))
        && sealed.textBytes() >= (column.text() ? 1 : 0)
        && sealed.textBytes() <= Limits.SEALED_BYTES
        && sealed.longest() >= 0;
  }

  private static void require(boolean condition) {
    if (!condition) {
      throw malformed();
    }
  }

  private static TacitException malformed() {
    return new TacitException(
        ErrorCode.BAD_REQUEST,
        "The manifest is malformed, of another format, or does not match the uploaded blobs. Make"
            + " it with a Tacit client of this version.");
  }
}
