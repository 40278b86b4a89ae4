package dev.tacit.protocol.encrypted;

import java.util.List;

/**
 * Private retrieval of sealed pages. Page p of all the files together is one record, and the
 * client's inputs pick one record in each bucket. It depends on the template and the table's shape
 * alone, and both sides make the same circuit of it.
 *
 * @param key the id of the secret key that its inputs are under
 * @param files of equal length
 */
public record FetchRequest(
    int version, String template, String table, String key, List<FileName> files, Design design) {
  public static final int VERSION = 1;

  /**
   * How the records are dealt and picked.
   *
   * @param tables each holds every record, in one of its {@code width} buckets
   * @param low the radix of the low digit of a record's place in its bucket
   * @param parts the most digits' marks that share an input
   */
  public record Design(int tables, int width, int low, int parts) {}
}
