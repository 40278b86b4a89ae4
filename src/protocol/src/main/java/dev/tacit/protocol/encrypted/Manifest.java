package dev.tacit.protocol.encrypted;

import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * One version of an encrypted table. Its owner writes it, and the service keeps it.
 *
 * @param chunks for each chunk, the blob of each column and then that of the live rows
 * @param dictionaries the sealed blob of each text column, by name
 * @param batches the ids of the loads that it holds
 * @param sealed the offsets and ranges, in base64, under an AEAD that also covers the other fields
 */
public record Manifest(
    int format,
    TableShape shape,
    List<List<String>> chunks,
    Map<String, String> dictionaries,
    List<String> batches,
    String sealed) {
  public static final int FORMAT = 1;

  public List<String> blobs() {
    return Stream.concat(chunks.stream().flatMap(List::stream), dictionaries.values().stream())
        .toList();
  }
}
