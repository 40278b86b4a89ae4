package dev.tacit.protocol.table;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.math.BigDecimal;
import java.util.Comparator;
import java.util.Locale;
import java.util.Map;
import java.util.StringJoiner;
import java.util.TreeMap;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.json.JsonFactory;

/** Writes JSON as PostgreSQL prints a JSONB: keys in order and once each, and plain numbers. */
final class JsonText {
  private static final JsonFactory JSON = new JsonFactory();
  private static final int MAX_EXPONENT = 1000;
  private static final Comparator<String> KEYS =
      Comparator.<String>comparingInt(key -> key.getBytes(UTF_8).length)
          .thenComparing(Values::compare);

  private JsonText() {}

  static String canonical(String text) {
    try (JsonParser parser = JSON.createParser(ObjectReadContext.empty(), text)) {
      require(parser.nextToken() != null);
      String value = value(parser);
      require(parser.nextToken() == null);
      return value;
    } catch (JacksonException | NumberFormatException e) {
      // Their messages quote the text.
      throw new IllegalArgumentException("not JSON");
    }
  }

  private static String value(JsonParser parser) {
    return switch (parser.currentToken()) {
      case START_OBJECT -> {
        Map<String, String> members = new TreeMap<>(KEYS);
        while (parser.nextToken() != JsonToken.END_OBJECT) {
          String key = parser.currentName();
          parser.nextToken();
          members.put(key, value(parser));
        }
        StringJoiner object = new StringJoiner(", ", "{", "}");
        members.forEach((key, value) -> object.add(quoted(key) + ": " + value));
        yield object.toString();
      }
      case START_ARRAY -> {
        StringJoiner array = new StringJoiner(", ", "[", "]");
        while (parser.nextToken() != JsonToken.END_ARRAY) {
          array.add(value(parser));
        }
        yield array.toString();
      }
      case VALUE_STRING -> quoted(parser.getString());
      case VALUE_NUMBER_INT, VALUE_NUMBER_FLOAT -> {
        BigDecimal number = new BigDecimal(parser.getString());
        require(Math.abs((long) number.scale()) <= MAX_EXPONENT);
        yield number.toPlainString();
      }
      default -> parser.getString();
    };
  }

  private static String quoted(String text) {
    StringBuilder quoted = new StringBuilder("\"");
    text.codePoints()
        .forEach(
            point -> {
              require(point != 0 && Character.getType(point) != Character.SURROGATE);
              int escape = "\"\\\b\f\n\r\t".indexOf(point);
              if (escape >= 0) {
                quoted.append('\\').append("\"\\bfnrt".charAt(escape));
              } else if (point < ' ') {
                quoted.append('\\').append(String.format(Locale.ROOT, "u%04x", point));
              } else {
                quoted.appendCodePoint(point);
              }
            });
    return quoted.append('"').toString();
  }

  private static void require(boolean valid) {
    if (!valid) {
      throw new IllegalArgumentException("not JSON that a JSONB holds");
    }
  }
}
