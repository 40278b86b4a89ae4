package dev.tacit.sdk.trust;

import dev.tacit.protocol.table.TableInfo;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The latest that a client has seen under one name.
 *
 * @param version the least that the service may still list; only its word stands behind this
 * @param sealed the latest manifest; null if the client has opened none
 */
public record Pin(long version, boolean encrypted, @Nullable Sealed sealed) {
  static final Pin NONE = new Pin(Long.MIN_VALUE, false, null);

  private static final String OLDER = "is older than a version that this client has seen";

  /** A manifest, by its {@link Lineage} and its hash. */
  public record Sealed(String table, String catalog, long created, long counter, String hash) {
    static Sealed of(Lineage lineage, String hash) {
      return new Sealed(
          lineage.table(), lineage.catalog(), lineage.created(), lineage.counter(), hash);
    }

    boolean precedes(Sealed other) {
      return table.equals(other.table) ? counter < other.counter : created <= other.created;
    }
  }

  /** What is wrong with a table as it is listed. */
  Optional<String> fault(TableInfo listed) {
    if (listed.version() < version) {
      return Optional.of(OLDER);
    }
    return encrypted && listed.encryption() == null
        ? Optional.of("is public, and was encrypted when this client last saw it")
        : Optional.empty();
  }

  /** What is wrong with a manifest that comes from that catalog. */
  Optional<String> fault(Lineage lineage, String hash, String catalog) {
    if (sealed == null || (sealed.hash.equals(hash) && sealed.counter == lineage.counter())) {
      return Optional.empty();
    }
    if (!sealed.table.equals(lineage.table())) {
      if (lineage.created() < sealed.created || lineage.created() == 0) {
        return Optional.of(OLDER);
      }
      return lineage.catalog().equals(catalog) || lineage.catalog().equals(sealed.catalog)
          ? Optional.empty()
          : Optional.of("has been swapped for one that was made on another service or tenant");
    }
    long missed = lineage.counter() - sealed.counter;
    if (missed < 0) {
      return Optional.of(OLDER);
    }
    boolean descends =
        missed > lineage.ancestors().size()
            || (missed > 0 && lineage.ancestors().get((int) missed - 1).equals(sealed.hash));
    return descends
        ? Optional.empty()
        : Optional.of("has a history that lacks a change which this client has seen");
  }

  /** Never moves back, since another process may have got further meanwhile. */
  Pin after(TableInfo listed) {
    return listed.version() < version
        ? this
        : new Pin(listed.version(), encrypted || listed.encryption() != null, sealed);
  }

  Pin after(Sealed manifest) {
    return sealed == null || sealed.precedes(manifest) ? new Pin(version, true, manifest) : this;
  }

  /** Once the table is gone, none of its manifests may come back. */
  Pin ended(long nextVersion) {
    return new Pin(
        Math.max(version, nextVersion),
        false,
        sealed == null
            ? null
            : new Sealed(sealed.table, sealed.catalog, sealed.created, Long.MAX_VALUE, ""));
  }
}
