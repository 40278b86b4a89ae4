package dev.tacit.sql.parse;

import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.sql.Position;
import dev.tacit.sql.parse.grammar.Grammar;
import dev.tacit.sql.parse.grammar.GrammarConstants;
import dev.tacit.sql.parse.grammar.ParseException;
import dev.tacit.sql.parse.grammar.Token;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Words a failed parse. No message repeats a constant. */
final class SyntaxErrors {
  /** More choices than this would not help. */
  private static final int MOST_CHOICES = 7;

  private static final Set<String> STATEMENTS =
      Set.of(
          """
          ANALYZE CALL COPY DECLARE DESCRIBE DO EXECUTE EXPLAIN GRANT LOCK MERGE PREPARE REVOKE
          """
              .split("\\s+"));

  private SyntaxErrors() {}

  static TacitException of(ParseException failure, Grammar grammar) {
    Token token = failure.currentToken.next;
    Position position = new Position(token.beginLine, token.beginColumn);
    boolean constant = token.image.matches("(?s)['\\d].*|\\.\\d.*");
    String word = constant ? "" : token.image.toUpperCase(Locale.ROOT);
    Set<Integer> expected = new LinkedHashSet<>();
    Arrays.stream(failure.expectedTokenSequences).forEach(sequence -> expected.add(sequence[0]));
    if (failure.currentToken.image == null && STATEMENTS.contains(word)) {
      return position.error(
          ErrorCode.UNSUPPORTED,
          word
              + " is not supported. The statements are SELECT, INSERT, UPDATE, DELETE and those"
              + " about tables and transactions; `tacit explain`, `tacit tables` and `tacit load`"
              + " do the rest.");
    }
    String lacking = lacking(word, expected.contains(GrammarConstants.STAR));
    if (lacking != null && !expected.contains(GrammarConstants.QUOTED_STRING)) {
      return position.error(ErrorCode.UNSUPPORTED, lacking);
    }
    return position.error(
        ErrorCode.SYNTAX_ERROR,
        "Syntax error"
            + (token.kind == GrammarConstants.EOF
                ? " at the end"
                : constant ? "" : " near " + token.image)
            + ". "
            + remedy(token, expected, grammar));
  }

  private static String remedy(Token token, Set<Integer> expected, Grammar grammar) {
    boolean name = expected.contains(GrammarConstants.IDENTIFIER);
    if (name && TokenFeed.RESERVED.contains(token.image.toUpperCase(Locale.ROOT))) {
      return "Put a name or a value before it, or if it is a name, write it in double quotes.";
    } else if (token.image.equals("//")) {
      return "Divide with /, and start a comment with --.";
    } else if (token.image.startsWith("`") || (name && token.image.equals("["))) {
      return "Write a name in double quotes.";
    } else if (name && token.kind == GrammarConstants.QUOTED_STRING) {
      return "A text cannot stand here. Put an operator before it, or write a name in double"
          + " quotes.";
    }
    List<String> choices =
        expected.stream()
            .filter(kind -> !(name && TokenFeed.isUnreserved(grammar, kind)))
            .map(SyntaxErrors::describe)
            .distinct()
            .toList();
    if (choices.size() > MOST_CHOICES) {
      return expected.contains(GrammarConstants.QUOTED_STRING)
          ? "Write a value or a name here."
          : "Check for a missing comma, operator or parenthesis before it.";
    }
    return "Write " + String.join(", ", choices).replaceFirst(", (?!.*, )", " or ") + " here.";
  }

  private static String describe(int kind) {
    String image = GrammarConstants.tokenImage[kind];
    if (image.endsWith("IDENTIFIER>")) {
      return "a name";
    } else if (image.startsWith("<")) {
      return kind == GrammarConstants.EOF
          ? "the end of the statement"
          : image.contains("STRING") ? "a text" : "a whole number";
    }
    return image.matches("\"\\w+\"") ? image.replace("\"", "") : image;
  }

  /** What PostgreSQL has at such a word, and what to write instead. */
  private static @Nullable String lacking(String word, boolean afterValue) {
    return switch (word) {
      case "TABLESAMPLE" -> "TABLESAMPLE is not supported. Filter on a key, as in id % 100 = 0.";
      case "OVERLAPS" -> "OVERLAPS is not supported. Write start1 < end2 AND start2 < end1.";
      case "FOR" ->
          "FOR UPDATE and FOR SHARE stand at the end of a whole query. Move the clause there.";
      case "INTO" -> "SELECT INTO is not supported. Write CREATE TABLE name AS SELECT ...";
      case "=>" -> "Named arguments are not supported. Give the arguments in their order.";
      case "->", "->>", "#>", "#>>", "@>", "<@" ->
          afterValue
              ? "The operator "
                  + word
                  + " is not supported. Return the whole value, or load the field as a column."
              : null;
      case "&", "|", "#", "<<", ">>" ->
          afterValue
              ? "The operator " + word + " is not supported. Use / and % with a power of two."
              : null;
      default -> null;
    };
  }
}
