package dev.tacit.gateway.pg;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.io.ByteArrayDataOutput;
import com.google.common.io.ByteStreams;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Gathers messages to the client until they are taken. */
final class Replies {
  private final ByteArrayOutputStream pending = new ByteArrayOutputStream();

  /** A column as the client is told of it. */
  record Field(String name, PgType type, boolean array) {
    Field(String name, PgType type) {
      this(name, type, false);
    }

    boolean carries(Object value) {
      return value instanceof List ? array : !array && type.carries(value);
    }

    byte[] write(Object value, boolean binary) {
      return array ? PgArrays.write((List<?>) value, type, binary) : type.write(value, binary);
    }
  }

  /** The form of each of a message's values: none or one code stands for all. */
  record Formats(List<Integer> codes) {
    static final Formats TEXT = new Formats(List.of());
    static final Formats BINARY = new Formats(List.of(1));

    boolean binary(int index) {
      if (codes.size() > 1 && index >= codes.size()) {
        throw PgException.violation();
      }
      return !codes.isEmpty() && codes.get(codes.size() == 1 ? 0 : index) == 1;
    }
  }

  byte[] take() {
    byte[] bytes = pending.toByteArray();
    pending.reset();
    return bytes;
  }

  void putBack(byte[] bytes) {
    pending.writeBytes(bytes);
  }

  int size() {
    return pending.size();
  }

  /** A message of whole numbers of 32 bits, or of nothing. */
  void send(char type, int... numbers) {
    write(type, body -> Arrays.stream(numbers).forEach(body::writeInt));
  }

  void parameter(String name, String value) {
    write('S', body -> Stream.of(name, value).forEach(part -> text(body, part)));
  }

  /** Tells a client of a later minor version that it gets 3.0, and none of its extensions. */
  void negotiate(List<String> extensions) {
    write(
        'v',
        body -> {
          body.writeInt(3 << 16);
          body.writeInt(extensions.size());
          extensions.forEach(name -> text(body, name));
        });
  }

  void ready(char status) {
    write('Z', body -> body.writeByte(status));
  }

  void complete(String tag) {
    write('C', body -> text(body, tag));
  }

  void error(PgException failure) {
    report('E', "ERROR", failure.state, String.valueOf(failure.getMessage()));
  }

  void fatal(PgException failure) {
    report('E', "FATAL", failure.state, String.valueOf(failure.getMessage()));
  }

  void notice(String sentence) {
    report('N', "NOTICE", "00000", sentence);
  }

  void parameterTypes(List<Integer> oids) {
    write(
        't',
        body -> {
          body.writeShort(oids.size());
          oids.forEach(body::writeInt);
        });
  }

  /** No fields are those of a statement that gives no rows. */
  void describe(List<Field> fields, Formats formats) {
    if (fields.isEmpty()) {
      send('n');
      return;
    }
    write(
        'T',
        body -> {
          body.writeShort(fields.size());
          for (int i = 0; i < fields.size(); i++) {
            text(body, fields.get(i).name);
            // No table and column of origin, and then no type modifier.
            body.write(new byte[Integer.BYTES + Short.BYTES]);
            Field field = fields.get(i);
            body.writeInt(field.array ? field.type.arrayOid : field.type.oid);
            body.writeShort(field.array ? -1 : field.type.width);
            body.writeInt(-1);
            body.writeShort(formats.binary(i) ? 1 : 0);
          }
        });
  }

  /** Starts a COPY: G for one from the client, and H for one to it. */
  void copy(char type, boolean binary, int columns) {
    write(
        type,
        body -> {
          body.writeByte(binary ? 1 : 0);
          body.writeShort(columns);
          IntStream.range(0, columns).forEach(column -> body.writeShort(binary ? 1 : 0));
        });
  }

  void copyData(byte[] bytes) {
    write('d', body -> body.write(bytes));
  }

  void row(List<@Nullable Object> values, List<Field> fields, Formats formats) {
    write('D', body -> body.write(tuple(values, fields, formats)));
  }

  /** A row as a message holds it, which is also its form in a binary COPY. */
  static byte[] tuple(List<@Nullable Object> values, List<Field> fields, Formats formats) {
    ByteArrayDataOutput body = ByteStreams.newDataOutput();
    body.writeShort(values.size());
    for (int i = 0; i < values.size(); i++) {
      Object value = values.get(i);
      if (value == null) {
        body.writeInt(-1);
      } else {
        byte[] bytes = fields.get(i).write(value, formats.binary(i));
        body.writeInt(bytes.length);
        body.write(bytes);
      }
    }
    return body.toByteArray();
  }

  private void report(char type, String severity, String state, String message) {
    write(
        type,
        body ->
            Stream.of("S" + severity, "V" + severity, "C" + state, "M" + message, "")
                .forEach(field -> text(body, field)));
  }

  private static void text(ByteArrayDataOutput body, String text) {
    body.write(text.replace('\0', '\uFFFD').getBytes(UTF_8));
    body.writeByte(0);
  }

  private void write(char type, Consumer<ByteArrayDataOutput> content) {
    ByteArrayDataOutput body = ByteStreams.newDataOutput();
    content.accept(body);
    byte[] bytes = body.toByteArray();
    pending.write(type);
    pending.writeBytes(ByteBuffer.allocate(4).putInt(Integer.BYTES + bytes.length).array());
    pending.writeBytes(bytes);
  }
}
