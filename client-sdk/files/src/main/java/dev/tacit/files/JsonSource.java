package dev.tacit.files;

import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.table.DataType.Kind;
import java.io.IOException;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.StreamReadConstraints;
import tools.jackson.core.StreamReadFeature;
import tools.jackson.core.exc.JacksonIOException;
import tools.jackson.core.exc.StreamConstraintsException;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.core.json.JsonReadFeature;

/** JSON Lines, or one array of objects. The columns are the keys, in the order that they appear. */
final class JsonSource implements Source {
  /** A comment or a code fence on top is no JSON, and is best refused as such. */
  private static final Pattern START =
      Pattern.compile("\\s*((//|#|```).*\\s+)?(\\[\\s*)?\\{\\s*[\"}]");

  private static final int MAX_KEYS = 16_384;
  private static final int MAX_STRING_CHARACTERS = 100_000_000;
  private static final int MAX_KEY_CHARACTERS = 50_000;
  private static final int MAX_DIGITS = 1000;
  private static final int MAX_NESTING = 500;

  private static final JsonFactory JSON =
      JsonFactory.builder()
          .streamReadConstraints(
              StreamReadConstraints.builder()
                  .maxStringLength(MAX_STRING_CHARACTERS)
                  .maxNameLength(MAX_KEY_CHARACTERS)
                  .maxNumberLength(MAX_DIGITS)
                  .maxNestingDepth(MAX_NESTING)
                  .build())
          .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
          // Python writes NaN, which --null can then name.
          .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
          .build();

  /** A key's place among the columns, and the kinds of value that it has. */
  private record Key(int index, Set<JsonToken> tokens) {}

  private final TextFile file;
  private final Map<String, Key> keys = new LinkedHashMap<>();
  private final List<String> names;

  static boolean recognises(TextFile file) throws IOException {
    return START.matcher(file.start()).lookingAt();
  }

  /** Reads the whole file, since its last object may bring a new key. */
  JsonSource(TextFile file) {
    this.file = file;
    forEachObject(this::learnKeys);
    names = List.copyOf(keys.keySet());
    if (names.isEmpty()) {
      throw Refusals.badFile("The file's objects are all empty. Their keys must name the columns.");
    }
  }

  private void learnKeys(JsonParser parser) {
    for (String name = parser.nextName(); name != null; name = parser.nextName()) {
      Key key = keys.get(name);
      if (key == null) {
        if (keys.size() == MAX_KEYS) {
          throw badLine(parser, "the objects have too many keys. Write one object for each row.");
        }
        key = new Key(keys.size(), EnumSet.noneOf(JsonToken.class));
        keys.put(checked(name, parser), key);
      }
      key.tokens().add(parser.nextToken());
      // Passing over a string would not notice that it has no end.
      parser.finishToken();
      parser.skipChildren();
    }
  }

  @Override
  public List<String> names() {
    return names;
  }

  @Override
  public String unit() {
    return "line";
  }

  @Override
  public boolean fillsEveryField() {
    return true;
  }

  /** Strings are left to their values, as in CSV: JSON has no other way to write a date. */
  @Override
  public @Nullable Kind kind(int field) {
    List<JsonToken> tokens = values(field).toList();
    if (tokens.stream().anyMatch(JsonToken::isStructStart)) {
      throw Refusals.badFile(
          "Column \"%s\" holds objects or arrays, and a table cannot hold nested values. Name the other columns with --columns."
              .formatted(Header.tidy(names.get(field))));
    }
    if (tokens.isEmpty() || !tokens.stream().allMatch(JsonToken::isNumeric)) {
      return null;
    }
    return tokens.contains(JsonToken.VALUE_NUMBER_FLOAT) ? Kind.DECIMAL : Kind.INTEGER;
  }

  @Override
  public boolean holdsNumbers(int field) {
    return values(field).anyMatch(JsonToken::isNumeric);
  }

  private Stream<JsonToken> values(int field) {
    return Objects.requireNonNull(keys.get(names.get(field))).tokens().stream()
        .filter(token -> token != JsonToken.VALUE_NULL);
  }

  @Override
  public DecimalMark usualMark() {
    return DecimalMark.POINT;
  }

  @Override
  public long scan(int[] fields, Sink sink, Consumer<String> notes) {
    @Nullable String[] cells = new String[names.size()];
    return forEachObject(
        parser -> {
          long line = parser.currentTokenLocation().getLineNr();
          Arrays.fill(cells, null);
          for (String name = parser.nextName(); name != null; name = parser.nextName()) {
            Key key = keys.get(name);
            if (key == null) {
              throw Refusals.changed();
            }
            JsonToken token = parser.nextToken();
            // A number keeps the digits that the file has; it never passes through a double.
            if (token.isScalarValue() && token != JsonToken.VALUE_NULL) {
              cells[key.index()] = checked(parser.getString(), parser);
            }
            parser.skipChildren();
          }
          sink.accept(line, cells);
        });
  }

  /** Gives the reader the parser at the start of each object, and returns their count. */
  private long forEachObject(Consumer<JsonParser> reader) {
    try (JsonParser parser = JSON.createParser(ObjectReadContext.empty(), file.open())) {
      long count = 0;
      for (JsonToken token = parser.nextToken(); token != null; token = parser.nextToken()) {
        if (token == JsonToken.START_OBJECT) {
          reader.accept(parser);
          count++;
        } else if (token != JsonToken.END_ARRAY && (token != JsonToken.START_ARRAY || count > 0)) {
          throw badLine(parser, "a row is not an object. Write one object on each line.");
        }
      }
      return count;
    } catch (IOException e) {
      throw Refusals.unreadable(file.content(), e);
    } catch (JacksonIOException e) {
      throw Refusals.unreadable(file.content(), Objects.requireNonNull(e.getCause()));
    } catch (StreamConstraintsException e) {
      throw Refusals.badFile(
          ("The JSON has a string of over %d characters, a key of over %d, a number of over %d"
                  + " digits, or over %d levels. Shorten it, and close every quote.")
              .formatted(MAX_STRING_CHARACTERS, MAX_KEY_CHARACTERS, MAX_DIGITS, MAX_NESTING));
    } catch (JacksonException e) {
      throw Refusals.badFile(
          "Bad JSON%s: %s. Write one whole object on each line."
              .formatted(
                  e.getLocation() == null ? "" : " at line " + e.getLocation().getLineNr(),
                  // What follows the character is advice on the parser's own settings.
                  Header.tidy(e.getOriginalMessage().replaceFirst("(?s) \\(code \\d.*", ")"))));
    }
  }

  private String checked(String text, JsonParser parser) {
    if (text.indexOf(0) >= 0) {
      throw badLine(parser, TextFile.NUL);
    }
    // An escape can write half a surrogate pair too, which is no more text than invalid bytes are.
    if (text.codePoints().anyMatch(point -> Character.getType(point) == Character.SURROGATE)) {
      throw badLine(parser, file.invalid());
    }
    return text;
  }

  private static TacitException badLine(JsonParser parser, String message) {
    return Refusals.badFile(
        "Bad row at line " + parser.currentTokenLocation().getLineNr() + ": " + message);
  }
}
