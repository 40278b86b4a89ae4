package dev.tacit.sdk.trust;

import com.google.common.collect.ContiguousSet;
import com.google.common.collect.Lists;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;

/**
 * Where a manifest stands in the history of its table. It is sealed, so only an owner can make one.
 *
 * @param table an id, which lasts until the table is dropped or replaced
 * @param catalog the one that the table was created in
 * @param created in milliseconds; it orders the tables that have had one name
 * @param counter how many manifests and log records of the table came before
 * @param ancestors the hashes of the latest of those, the parent's first
 * @param rows an id of the rows, which only a rotation keeps
 */
public record Lineage(
    String table, String catalog, long created, long counter, List<String> ancestors, String rows) {
  /** A client that has missed up to this many changes can still tell a fork. */
  public static final int ANCESTORS = 64;

  /** More than its JSON, so that a manifest's size does not follow it. */
  public static final int BYTES = 320 + 36 * ANCESTORS;

  /** That of a manifest which seals none: the first of a table that is older than any other. */
  public static Lineage unsealed(String hash) {
    return new Lineage(hash, "", 0, 0, List.of(), hash);
  }

  static Lineage first(String catalog, long created) {
    return new Lineage(id(), catalog, created, 0, List.of(), id());
  }

  /** That of the manifest after the one with this lineage and hash. */
  public Lineage child(String hash) {
    return new Lineage(
        table,
        catalog,
        created,
        counter + 1,
        Stream.concat(Stream.of(hash), ancestors.stream()).limit(ANCESTORS).toList(),
        id());
  }

  /**
   * That of the end of its manifest's log, where each record counts as a change. {@code earlier}
   * has the latest hash first.
   */
  public Lineage afterRecords(List<String> earlier) {
    return new Lineage(
        table,
        catalog,
        created,
        counter + earlier.size(),
        Lists.transform(
            ContiguousSet.closedOpen(0, earlier.size() + ancestors.size()).asList(),
            index ->
                index < earlier.size()
                    ? earlier.get(index)
                    : ancestors.get(index - earlier.size())),
        rows);
  }

  public Lineage withRowsOf(Lineage other) {
    return new Lineage(table, catalog, created, counter, ancestors, other.rows);
  }

  private static String id() {
    return UUID.randomUUID().toString();
  }
}
