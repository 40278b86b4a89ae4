package dev.tacit.protocol.encrypted;

import java.util.ArrayList;
import java.util.List;

/**
 * Sealed pages of one size, in order. A page opens only under its part's id and its number there,
 * so the manifest that lists the parts binds it to its table, column and place.
 */
public record PageFile(List<Part> parts) {
  public static final PageFile EMPTY = new PageFile(List.of());

  /** The first pages of a blob. */
  public record Part(String id, int pages) {}

  /** The pages of one part, from {@code first} on. */
  public record Stretch(String id, int first, int pages) {}

  public long pages() {
    return parts.stream().mapToLong(Part::pages).sum();
  }

  /** Where the pages from {@code first} up to {@code end} lie. */
  public List<Stretch> stretches(long first, long end) {
    List<Stretch> found = new ArrayList<>();
    long start = 0;
    for (Part part : parts) {
      long from = Math.max(first, start);
      long to = Math.min(end, start + part.pages);
      if (from < to) {
        found.add(new Stretch(part.id, (int) (from - start), (int) (to - from)));
      }
      start += part.pages;
    }
    return found;
  }

  public List<Part> upTo(long end) {
    return stretches(0, end).stream().map(kept -> new Part(kept.id, kept.pages)).toList();
  }
}
