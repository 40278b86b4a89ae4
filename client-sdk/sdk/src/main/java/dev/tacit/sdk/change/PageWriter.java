package dev.tacit.sdk.change;

import dev.tacit.protocol.encrypted.PageFile;
import dev.tacit.protocol.encrypted.PageLayout;
import dev.tacit.sdk.vault.PageCipher;
import dev.tacit.sdk.vault.Seal;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Seals the pages of one file, and cuts them into blobs whose sizes follow from the layout alone.
 * Sealing may happen on any one thread, and sending waits for the change's own, which keeps the
 * order of requests.
 */
final class PageWriter {
  private final Seal seal;
  private final PageLayout layout;
  private final int pagesPerPart;
  private final List<PageFile.Part> parts;
  private final List<Blob> unsent = new ArrayList<>();
  private long left;
  private @Nullable Blob open;

  private static final class Blob {
    final String id = Seal.randomId();
    final PageCipher cipher;
    final byte[] sealed;
    int pages;

    Blob(Seal seal, int bytes) {
      this.cipher = seal.pages(id);
      this.sealed = new byte[bytes];
    }
  }

  /** It goes on after the {@code kept} parts. */
  PageWriter(Seal seal, PageLayout layout, List<PageFile.Part> kept, int partBytes) {
    this.seal = seal;
    this.layout = layout;
    this.pagesPerPart = Math.max(1, partBytes / layout.pageBytes());
    this.parts = new ArrayList<>(kept);
    this.left = layout.allPages() - new PageFile(kept).pages();
  }

  void add(byte[] content) {
    Blob blob = open;
    if (blob == null) {
      blob = new Blob(seal, (int) Math.min(left, pagesPerPart) * layout.pageBytes());
    }
    blob.cipher.seal(blob.pages, content, blob.sealed, blob.pages * layout.pageBytes());
    blob.pages++;
    left--;
    boolean full = blob.pages * layout.pageBytes() == blob.sealed.length;
    open = full ? null : blob;
    if (full) {
      unsent.add(blob);
      parts.add(new PageFile.Part(blob.id, blob.pages));
    }
  }

  /** Sends the blobs that are full. */
  void send(BlobSender sender) {
    unsent.forEach(blob -> sender.send(blob.id, List.of(blob.sealed)));
    unsent.clear();
  }

  /** Once every page is added. */
  PageFile file() {
    return new PageFile(List.copyOf(parts));
  }
}
