package dev.tacit.sdk.vault;

import dev.tacit.protocol.encrypted.ColumnShape;
import dev.tacit.protocol.encrypted.FirstFormat;
import dev.tacit.protocol.encrypted.Manifest;
import dev.tacit.protocol.encrypted.TableShape;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads the values of a table in the {@link FirstFormat} from its planes, to upgrade it. */
final class FirstFormatValues {
  private FirstFormatValues() {}

  /**
   * Those of a column in one chunk. Only the owner's own ciphertexts are decrypted, since how a
   * change goes on after a forged one could tell the service about the key.
   */
  static List<@Nullable Object> read(
      Manifest manifest, TableKey key, Store.Reader reader, int chunk, int column, Coding coding) {
    TableShape table = manifest.shape();
    List<byte[]> readable = reader.chunk(table.name(), column, chunk);
    String id = manifest.chunks().get(chunk).get(column);
    if (!Seal.digest(readable).equals(id)) {
      throw TableShape.damaged(table.label(chunk, column, id), "it is not what was stored");
    }
    ColumnShape shape = coding.shape();
    List<long[]> planes =
        key.decryptPlanes(Planes.tags(shape, chunk, column, 0, readable.size()), readable);
    List<ColumnShape.Slice> words = FirstFormat.words(shape);
    int[] slots = Planes.shuffle(key).buckets(chunk);
    List<@Nullable Object> values = new ArrayList<>();
    for (int row = 0;
        row < Math.min(slots.length, table.rows() - (long) chunk * slots.length);
        row++) {
      BigInteger code = BigInteger.ZERO;
      for (ColumnShape.Slice word : words) {
        code =
            code.or(
                BigInteger.valueOf(planes.get(word.plane())[slots[row]]).shiftLeft(word.shift()));
      }
      boolean missing = shape.column().nullable() && planes.get(0)[slots[row]] == 0;
      values.add(missing ? null : coding.storedValue(code));
    }
    return values;
  }
}
