package dev.tacit.service.table;

import dev.tacit.protocol.circuit.Ring;
import dev.tacit.protocol.encrypted.ColumnShape;
import dev.tacit.protocol.encrypted.Commit;
import dev.tacit.protocol.encrypted.Manifest;
import dev.tacit.protocol.encrypted.TableShape;
import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.table.TableInfo;
import dev.tacit.service.access.Caller;
import dev.tacit.service.store.Blobs;
import dev.tacit.service.store.Lease;
import dev.tacit.service.tenant.Tenant;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/**
 * Checks a manifest against the blobs that it names, and makes it the table's version in one swap.
 */
@Component
class Commits {
  private final Catalog catalog;
  private final TableChanges changes;
  private final Blobs blobs;

  Commits(Catalog catalog, TableChanges changes, Blobs blobs) {
    this.catalog = catalog;
    this.changes = changes;
    this.blobs = blobs;
  }

  TableInfo commit(Caller caller, Lease upload, Commit commit) {
    Ring ring = check(commit);
    return changes
        .commit(
            caller,
            upload,
            commit,
            "commit",
            commit.manifest().shape().name(),
            (current, version) -> next(upload, commit, ring, current, version))
        .table();
  }

  /**
   * Runs alone, so that two tables cannot give one code of a shared dictionary to different values.
   */
  private StoredTable next(
      Lease upload, Commit commit, Ring ring, @Nullable StoredTable current, long version) {
    Tenant tenant = upload.tenant();
    Manifest manifest = commit.manifest();
    TableShape shape = manifest.shape();
    Map<String, Long> peers =
        shape.peerVersions(catalog.list(tenant).stream().map(StoredTable::info).toList());
    if (!Objects.equals(commit.replaces(), current == null ? null : current.info().version())
        || !peers.equals(commit.peers())) {
      throw TableInfo.changed(shape.name());
    }
    List<String> files = manifest.blobs().stream().map(id -> Uploads.blob(tenant, id)).toList();
    Set<String> kept = current == null ? Set.of() : Set.copyOf(current.files());
    Map<String, Long> uploaded = blobs.staged(upload);
    require(
        files.stream().allMatch(file -> uploaded.containsKey(file) || kept.contains(file))
            && Set.copyOf(files).size() == files.size());
    for (List<String> chunk : manifest.chunks()) {
      for (int column = 0; column < chunk.size(); column++) {
        String file = Uploads.blob(tenant, chunk.get(column));
        require(
            kept.contains(file)
                || Objects.equals(uploaded.get(file), shape.chunkBytes(ring, column)));
      }
    }
    return new StoredTable(
        StoredTable.FORMAT, shape.info(version), files, List.of(), manifest, null);
  }

  private static Ring check(Commit commit) {
    try {
      Manifest manifest = commit.manifest();
      TableShape shape = manifest.shape();
      TableInfo.checkName(shape.name());
      manifest.batches().forEach(TableInfo::checkBatch);
      Ring ring = Ring.builtIn(shape.encryption().ring()).orElseThrow();
      require(
          manifest.format() == Manifest.FORMAT
              && !manifest.sealed().isEmpty()
              && shape.rows() >= 0
              && shape.encryption().keyId().matches("[0-9a-f]{32}")
              && shape.encryption().depth() >= 1
              && shape.encryption().depth() <= ring.maxLevel());
      require(
          !shape.columns().isEmpty()
              && shape.columns().size() <= TableShape.MAX_COLUMNS
              && shape.columns().stream()
                      .map(column -> column.name().toLowerCase(Locale.ROOT))
                      .distinct()
                      .count()
                  == shape.columns().size()
              && shape.columns().stream()
                  .allMatch(
                      column ->
                          column.bits() >= 1
                              && column.bits() <= ColumnShape.MAX_BITS
                              && column.planes() > 0
                              && column.text()
                                  == manifest.dictionaries().containsKey(column.name())));
      require(
          manifest.chunks().size() == shape.chunks(ring)
              && manifest.chunks().stream()
                  .allMatch(chunk -> chunk.size() == shape.columns().size() + 1)
              && manifest.blobs().stream().noneMatch(String::isEmpty));
      return ring;
    } catch (RuntimeException e) {
      throw e instanceof TacitException known ? known : malformed();
    }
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
