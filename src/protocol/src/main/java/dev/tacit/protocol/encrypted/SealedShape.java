package dev.tacit.protocol.encrypted;

/**
 * What a column's sealed pages and index show. The widths come in classes, and never shrink.
 *
 * @param textBytes the room for the texts of one page; 0 unless it is text
 * @param longest no text has more bytes, unless this is past {@link #ORDERED_TEXT}
 * @param dictionaryBytes the room for the dictionary of text with planes
 * @param key whether no two rows share a value. Only a load or a rebuild finds that out, and any
 *     change that could add a value ends it, so that no change shows whether it did
 */
public record SealedShape(int textBytes, int longest, long dictionaryBytes, boolean key) {
  public static final SealedShape NONE = new SealedShape(0, 0, 0, false);

  /** An index holds texts of up to this many bytes as they are, and longer ones as hashes. */
  public static final int ORDERED_TEXT = 31;

  public boolean hashed() {
    return longest > ORDERED_TEXT;
  }

  public SealedShape withKey(boolean distinct) {
    return new SealedShape(textBytes, longest, dictionaryBytes, distinct);
  }

  public SealedShape withDictionaryBytes(long room) {
    return new SealedShape(textBytes, longest, room, key);
  }
}
