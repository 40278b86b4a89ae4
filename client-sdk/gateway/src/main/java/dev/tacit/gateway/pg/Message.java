package dev.tacit.gateway.pg;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.primitives.Bytes;
import java.io.DataInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A message from the client, read field by field. */
final class Message {
  static final int LONGEST = 16 << 20;

  final char type;
  private final ByteBuffer body;

  private Message(char type, byte[] body) {
    this.type = type;
    this.body = ByteBuffer.wrap(body);
  }

  static Message read(DataInputStream in, int longest) throws IOException {
    return read((char) in.readUnsignedByte(), in, longest);
  }

  /** Reads what follows the type, which the first message of a connection lacks. */
  static Message read(char type, DataInputStream in, int longest) throws IOException {
    int length = in.readInt();
    if (length < Integer.BYTES) {
      throw PgException.violation();
    } else if (length > longest) {
      throw new PgException(
          "08P01", "The message is over " + longest + " bytes. Load many rows as a file.");
    }
    byte[] body = in.readNBytes(length - Integer.BYTES);
    if (body.length < length - Integer.BYTES) {
      throw new EOFException();
    }
    return new Message(type, body);
  }

  int length() {
    return body.limit();
  }

  ByteBuffer rest() {
    return body;
  }

  char letter() {
    return (char) bytes(1)[0];
  }

  int int16() {
    return Short.toUnsignedInt(ByteBuffer.wrap(bytes(Short.BYTES)).getShort());
  }

  int int32() {
    return ByteBuffer.wrap(bytes(Integer.BYTES)).getInt();
  }

  /** A count of 16 bits, and that many items. */
  <T extends @Nullable Object> List<T> list(Supplier<T> item) {
    List<T> items = new ArrayList<>();
    for (int count = int16(); count > 0; count--) {
      items.add(item.get());
    }
    return items;
  }

  /** A length and that many bytes; empty for NULL. */
  Optional<byte[]> value() {
    int length = int32();
    return length == -1 ? Optional.empty() : Optional.of(bytes(length));
  }

  String text() {
    int end = body.position();
    while (end < body.limit() && body.get(end) != 0) {
      end++;
    }
    byte[] text = bytes(end - body.position());
    letter();
    return utf8(text);
  }

  static String utf8(byte[] bytes) {
    if (Bytes.contains(bytes, (byte) 0)) {
      throw new PgException(
          "22021", "The text holds a zero byte. Remove it, or store it as bytea.");
    }
    try {
      return UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString();
    } catch (CharacterCodingException e) {
      throw new PgException("22021", "The text is not UTF-8. Set the client's encoding to UTF8.");
    }
  }

  private byte[] bytes(int count) {
    if (count < 0 || count > body.remaining()) {
      throw PgException.violation();
    }
    byte[] bytes = new byte[count];
    body.get(bytes);
    return bytes;
  }
}
