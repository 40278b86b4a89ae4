package dev.tacit.sdk.vault;

import dev.tacit.protocol.circuit.Powers;
import dev.tacit.protocol.encrypted.PageLayout;
import java.math.BigInteger;
import java.nio.ByteBuffer;

/** The root of one run of an index: how many entries it has, and the ends of each page's keys. */
public final class IndexRoot {
  private final PageLayout layout;
  private final byte[] content;
  private final long entries;

  IndexRoot(PageLayout layout, byte[] content) {
    this.layout = layout;
    this.content = content;
    this.entries = ByteBuffer.wrap(content).getLong();
  }

  /** Where the first key of a page stands in a root's content. Its last key follows. */
  public static int offset(PageLayout layout, int page) {
    return Long.BYTES + 2 * layout.keyBytes() * page;
  }

  /** Those that are not padding. */
  public int pages() {
    return Powers.cover(entries, layout.items());
  }

  public int entries(int page) {
    return (int) Math.min(layout.items(), entries - (long) page * layout.items());
  }

  public BigInteger first(int page) {
    return new BigInteger(1, content, offset(layout, page), layout.keyBytes());
  }

  public BigInteger last(int page) {
    return new BigInteger(1, content, offset(layout, page) + layout.keyBytes(), layout.keyBytes());
  }

  @Override
  public String toString() {
    return "IndexRoot[redacted]";
  }
}
