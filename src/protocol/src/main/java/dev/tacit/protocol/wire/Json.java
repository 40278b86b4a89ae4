package dev.tacit.protocol.wire;

import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.plan.Limits;
import java.util.NoSuchElementException;
import java.util.Optional;
import java.util.stream.Stream;
import tools.jackson.core.JacksonException;
import tools.jackson.core.StreamReadConstraints;
import tools.jackson.core.StreamWriteFeature;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.ObjectReader;
import tools.jackson.databind.json.JsonMapper;

/**
 * The JSON form of the protocol's records. Unknown fields are ignored, so that they can be added.
 */
public final class Json {
  private static final JsonMapper MAPPER =
      JsonMapper.builder(
              JsonFactory.builder()
                  .streamReadConstraints(
                      StreamReadConstraints.builder()
                          .maxStringLength((int) Limits.DICTIONARY_BYTES)
                          .maxNumberLength(10_000)
                          .build())
                  .build())
          .enable(StreamWriteFeature.WRITE_BIGDECIMAL_AS_PLAIN)
          .build();

  private Json() {}

  /** Builds the readers of these types ahead of their first use. */
  public static void prepare(Stream<Class<?>> types) {
    types.forEach(MAPPER::readerFor);
  }

  public static byte[] write(Object value) {
    return MAPPER.writeValueAsBytes(value);
  }

  /** Reads a record, or fails with the given code. */
  public static <T> T read(byte[] json, Class<T> type, ErrorCode failure) {
    return read(json, MAPPER.readerFor(type), type, failure);
  }

  /** The same, but it fails on an unknown field at any depth. */
  public static <T> T readStrictly(byte[] json, Class<T> type, ErrorCode failure) {
    return read(
        json,
        MAPPER.readerFor(type).with(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES),
        type,
        failure);
  }

  private static <T> T read(byte[] json, ObjectReader reader, Class<T> type, ErrorCode failure) {
    try {
      return Optional.ofNullable(reader.<T>readValue(json)).orElseThrow();
    } catch (JacksonException | NoSuchElementException e) {
      throw new TacitException(
          failure,
          "Not the JSON of a Tacit "
              + type.getSimpleName()
              + ". Check that both sides are Tacit, of versions that work together.",
          e);
    }
  }
}
