package dev.tacit.service.encrypted;

import dev.tacit.protocol.circuit.Ring;
import dev.tacit.protocol.encrypted.ColumnShape;
import dev.tacit.protocol.encrypted.Commit;
import dev.tacit.protocol.encrypted.Manifest;
import dev.tacit.protocol.encrypted.TableShape;
import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.table.TableInfo;
import dev.tacit.runtime.blob.BlobStore;
import dev.tacit.service.access.Tenant;
import dev.tacit.service.table.Catalog;
import dev.tacit.service.table.StoredTable;
import dev.tacit.service.table.TableFiles;
import dev.tacit.service.table.Tables;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.springframework.stereotype.Component;

/**
 * Checks a manifest against the blobs that it names, and makes it the table's version in one swap.
 */
@Component
class Commits {
  private final Catalog catalog;
  private final Tables tables;
  private final BlobStore blobs;

  Commits(Catalog catalog, Tables tables, BlobStore blobs) {
    this.catalog = catalog;
    this.tables = tables;
    this.blobs = blobs;
  }

  /**
   * One at a time, so that two tables cannot give one code of a shared dictionary to different
   * values.
   */
  synchronized StoredTable commit(Tenant tenant, Commit commit, Set<String> uploaded) {
    Ring ring = check(commit);
    Manifest manifest = commit.manifest();
    TableShape shape = manifest.shape();
    StoredTable current = catalog.find(tenant, shape.name()).orElse(null);
    Map<String, Long> peers =
        shape.peerVersions(catalog.list(tenant).stream().map(StoredTable::info).toList());
    if (!Objects.equals(commit.replaces(), current == null ? null : current.info().version())
        || !peers.equals(commit.peers())) {
      throw TableInfo.changed(shape.name());
    }
    List<String> files =
        manifest.blobs().stream().map(id -> TableFiles.encrypted(tenant, id)).toList();
    Set<String> kept = current == null ? Set.of() : Set.copyOf(current.files());
    require(
        files.stream().allMatch(file -> uploaded.contains(file) || kept.contains(file))
            && Set.copyOf(files).size() == files.size());
    for (List<String> chunk : manifest.chunks()) {
      for (int column = 0; column < chunk.size(); column++) {
        String file = TableFiles.encrypted(tenant, chunk.get(column));
        require(
            kept.contains(file)
                || blobs
                    .file(file)
                    .map(path -> path.toFile().length())
                    .equals(Optional.of(shape.chunkBytes(ring, column))));
      }
    }
    StoredTable next =
        new StoredTable(
            StoredTable.FORMAT, shape.info(catalog.nextVersion()), files, List.of(), manifest);
    if (!tables.commit(tenant, shape.name(), current, next)) {
      throw TableInfo.changed(shape.name());
    }
    return next;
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
