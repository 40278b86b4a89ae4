package dev.tacit.files;

import java.io.IOException;
import java.io.Reader;

/**
 * Adds a last line that holds only {@link #END}. FastCSV accepts a quote that is never closed,
 * which swallows the rest of the file; the mark then turns up inside that field.
 */
final class EndMarkedReader extends Reader {
  /** Half a surrogate pair, which decoded text never has on its own. */
  static final char END = 0xDC01;

  private final Reader in;
  private char last = '\n';
  private boolean marked;

  EndMarkedReader(Reader in) {
    this.in = in;
  }

  @Override
  public int read(char[] buffer, int offset, int length) throws IOException {
    if (length == 0) {
      return 0;
    }
    if (marked) {
      return -1;
    }
    int count = in.read(buffer, offset, length);
    if (count < 0) {
      marked = last == '\n' || last == '\r';
      buffer[offset] = marked ? END : '\n';
      count = 1;
    }
    last = buffer[offset + count - 1];
    return count;
  }

  @Override
  public void close() throws IOException {
    in.close();
  }
}
