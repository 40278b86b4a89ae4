package dev.tacit.sdk.vault;

import dev.tacit.protocol.encrypted.FileName;
import dev.tacit.protocol.encrypted.PageFile;
import dev.tacit.protocol.encrypted.PageLayout;
import dev.tacit.protocol.encrypted.TableShape;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.plan.Limits;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Downloads and opens the pages of one file of a table. It is for one thread. */
public final class SealedPages {
  public final PageLayout layout;

  private final TableShape shape;
  private final FileName name;
  private final Seal seal;
  private final Store.Reader reader;

  /** The id of each part, by its first page. */
  private final NavigableMap<Long, String> parts = new TreeMap<>();

  private long cipherStart = -1;
  private @Nullable PageCipher cipher;

  /** Takes pages that are still sealed, one after another. */
  public interface Sink {
    void put(long first, byte[] sealed);
  }

  SealedPages(TableShape shape, FileName name, PageFile file, Seal seal, Store.Reader reader) {
    this.shape = shape;
    this.name = name;
    this.seal = seal;
    this.reader = reader;
    this.layout = PageLayout.of(shape, name);
    long start = 0;
    for (PageFile.Part part : file.parts()) {
      parts.put(start, part.id());
      start += part.pages();
    }
  }

  /** How many pages one request gets. */
  public int pagesPerRequest() {
    return Math.max(1, Limits.PAGES_BYTES / 4 / layout.pageBytes());
  }

  /** Makes requests that follow from the two numbers alone. */
  public void download(long first, long end, Sink sink) {
    for (long next = first; next < end; next += pagesPerRequest()) {
      int count = (int) Math.min(pagesPerRequest(), end - next);
      byte[] sealed = reader.pages(shape.name(), name, next, count);
      if (sealed.length != count * layout.pageBytes()) {
        throw damaged(next, "the service sent another length");
      }
      sink.put(next, sealed);
    }
  }

  /** Downloads pages, and gives each one's content. */
  void read(long first, long end, Sink contents) {
    download(
        first,
        end,
        (start, pages) -> {
          for (int i = 0; i < pages.length / layout.pageBytes(); i++) {
            contents.put(start + i, open(start + i, pages, i * layout.pageBytes()));
          }
        });
  }

  /** The content of the page that stands at that offset. */
  public byte[] open(long page, byte[] sealed, int offset) {
    Map.Entry<Long, String> part = part(page);
    if (cipher == null || cipherStart != part.getKey()) {
      cipher = seal.pages(part.getValue());
      cipherStart = part.getKey();
    }
    byte[] content = cipher.open((int) (page - cipherStart), sealed, offset, layout.pageBytes());
    if (content == null) {
      throw damaged(page, "it is not what its key sealed there");
    }
    return content;
  }

  private Map.Entry<Long, String> part(long page) {
    return Objects.requireNonNull(parts.floorEntry(page));
  }

  private TacitException damaged(long page, String how) {
    return TableShape.damaged(shape.pageLabel(name, page, part(page).getValue()), how);
  }
}
