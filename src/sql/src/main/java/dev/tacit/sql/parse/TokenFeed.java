package dev.tacit.sql.parse;

import com.google.common.base.Ascii;
import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.limit.Deadline;
import dev.tacit.sql.Position;
import dev.tacit.sql.algebra.SqlWriter;
import dev.tacit.sql.parse.grammar.Grammar;
import dev.tacit.sql.parse.grammar.GrammarTokenManager;
import dev.tacit.sql.parse.grammar.ParseException;
import dev.tacit.sql.parse.grammar.SimpleCharStream;
import dev.tacit.sql.parse.grammar.Token;
import java.io.Reader;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.calcite.avatica.util.Casing;

/** Gives the grammar PostgreSQL's tokens and keywords in place of Calcite's. */
final class TokenFeed extends GrammarTokenManager {
  private static final int MAX_NAME_LENGTH = 1024;

  /** PostgreSQL's reserved words, less those that the grammar can tell from a name. */
  static final Set<String> RESERVED =
      Set.of(
          """
          ALL AND ANY ARRAY AS BOTH CASE CAST COLLATE CREATE CROSS CURRENT_DATE CURRENT_TIME
          CURRENT_TIMESTAMP DEFAULT DISTINCT ELSE EXCEPT FALSE FETCH FOR FROM FULL GROUP HAVING
          ILIKE IN INNER INTERSECT INTO IS ISNULL JOIN LATERAL LEADING LEFT LIKE LIMIT LOCALTIME
          LOCALTIMESTAMP NATURAL NOT NOTNULL NULL OFFSET ON OR ORDER OUTER OVERLAPS PLACING
          RETURNING RIGHT SELECT SIMILAR SOME SYMMETRIC TABLE TABLESAMPLE THEN TRAILING TRUE UNION
          USING WHEN WHERE WINDOW WITH
          """
              .split("\\s+"));

  private static final Pattern OPERATOR = Pattern.compile("::|[-+*/<>=~!@#%^&|`]{1,63}");
  private static final Map<String, Integer> KINDS = kinds();

  private final String sql;
  private final Tokens tokens;
  private final TextLimits limits = new TextLimits();
  private final Grammar grammar;
  private int line = 1;
  private int lineStart;
  private int counted;

  /** Its value is where it starts, by which the grammar keeps the text of a CHECK or a view. */
  private static final class PlacedToken extends Token {
    private static final long serialVersionUID = 1L;
    private final int offset;

    PlacedToken(int offset) {
      this.offset = offset;
    }

    @Override
    public Object getValue() {
      return offset;
    }
  }

  private TokenFeed(String sql) {
    super(new SimpleCharStream(Reader.nullReader(), 1, 1, 1));
    this.sql = sql;
    this.tokens = new Tokens(sql);
    this.grammar = new Grammar(this);
    grammar.setUnquotedCasing(Casing.TO_LOWER);
    grammar.setQuotedCasing(Casing.UNCHANGED);
    grammar.setIdentifierMaxLength(Integer.MAX_VALUE);
  }

  static Grammar grammar(String sql) {
    return new TokenFeed(sql).grammar;
  }

  private static Map<String, Integer> kinds() {
    Map<String, Integer> kinds = new HashMap<>();
    for (int kind = 0; kind < tokenImage.length; kind++) {
      if (tokenImage[kind].startsWith("\"")) {
        kinds.put(tokenImage[kind].substring(1, tokenImage[kind].length() - 1), kind);
      }
    }
    Stream.of("~", "~*", "!~", "!~*").forEach(symbol -> kinds.put(symbol, REGEX_MATCH));
    return kinds;
  }

  @Override
  public Token getNextToken() {
    Deadline.check();
    for (; counted < tokens.offset(); counted++) {
      if (sql.charAt(counted) == '\n') {
        line++;
        lineStart = counted + 1;
      }
    }
    Position position = new Position(line, counted - lineStart + 1);
    int offset = counted;
    Token read = position.locate(this::read);
    Token token = new PlacedToken(offset);
    token.kind = read.kind;
    token.image = read.image;
    token.beginLine = token.endLine = position.line();
    token.beginColumn = token.endColumn = position.column();
    limits.read(token);
    return token;
  }

  private Token read() {
    return switch (tokens.kind()) {
      case END -> token(EOF, "");
      case WORD -> word(name(tokens.next()));
      case NUMBER -> number();
      case SYMBOL -> symbol();
      // The first character of an image tells a text from a word.
      case TEXT -> token(QUOTED_STRING, "'" + text());
      case QUOTED_NAME -> token(QUOTED_IDENTIFIER, SqlWriter.name(name(quoted())));
      case UNCLOSED ->
          throw new TacitException(
              ErrorCode.SYNTAX_ERROR,
              "Syntax error: this quote or comment is never closed. Close it, and double a quote"
                  + " inside a text.");
    };
  }

  private Token word(String word) {
    String upper = Ascii.toUpperCase(word);
    int kind = KINDS.getOrDefault(upper, IDENTIFIER);
    return token(RESERVED.contains(upper) || isUnreserved(grammar, kind) ? kind : IDENTIFIER, word);
  }

  static boolean isUnreserved(Grammar grammar, int kind) {
    try {
      return grammar.isUnreserved(kind);
    } catch (ParseException e) {
      throw new AssertionError(e);
    }
  }

  private static String name(String name) {
    if (name.isEmpty() || name.length() > MAX_NAME_LENGTH) {
      throw new TacitException(
          ErrorCode.SYNTAX_ERROR,
          "Syntax error. Write a name of 1 to " + MAX_NAME_LENGTH + " characters here.");
    }
    return name;
  }

  private Token number() {
    int end = tokens.offset() + tokens.written().length();
    String digits = tokens.next();
    if (tokens.kind() == Tokens.Kind.WORD && tokens.offset() == end) {
      throw new TacitException(
          ErrorCode.SYNTAX_ERROR,
          "Syntax error: a letter follows a number. Put a space between them, or write a name that"
              + " starts with a digit in double quotes.");
    }
    if (digits.contains("e") || digits.contains("E")) {
      return token(APPROX_NUMERIC_LITERAL, digits);
    }
    return digits.contains(".")
        // Calcite would take 2. for an integer.
        ? token(digits.endsWith(".") ? APPROX_NUMERIC_LITERAL : DECIMAL_NUMERIC_LITERAL, digits)
        : token(UNSIGNED_INTEGER_LITERAL, digits);
  }

  private Token symbol() {
    int start = tokens.offset();
    Matcher run = OPERATOR.matcher(sql).region(start, sql.length());
    int end = run.lookingAt() ? run.end() : start + 1;
    StringBuilder symbol = new StringBuilder(tokens.next());
    if (sql.charAt(start) == '$' && tokens.kind() == Tokens.Kind.NUMBER) {
      return token(IDENTIFIER, "$" + tokens.next());
    }
    String rest = sql.substring(start, end).replaceFirst("(?:--|/\\*).*", "");
    // As in PostgreSQL, the sign in a<-1 belongs to the number.
    int length =
        rest.matches("[-+*/<>=]+") ? rest.replaceFirst("[-+]+$", "").length() : rest.length();
    while (symbol.length() < length) {
      symbol.append(tokens.next());
    }
    return token(KINDS.getOrDefault(symbol.toString(), BEL), symbol.toString());
  }

  /** A text goes on in the next one, if a line ends between them. */
  private String text() {
    StringBuilder text = new StringBuilder();
    boolean more;
    do {
      boolean plain = tokens.written().startsWith("'");
      int end = tokens.offset() + tokens.written().length();
      text.append(quoted());
      more =
          plain
              && tokens.written().startsWith("'")
              && tokens.kind() == Tokens.Kind.TEXT
              && sql.substring(end, tokens.offset()).contains("\n");
    } while (more);
    return text.toString();
  }

  private String quoted() {
    String written = tokens.next();
    String escape = "\\";
    if (Quoting.hasUnicodeEscapes(written) && tokens.written().equalsIgnoreCase("UESCAPE")) {
      tokens.next();
      escape = tokens.kind() == Tokens.Kind.TEXT ? Quoting.value(tokens.next(), escape) : "";
    }
    return Quoting.value(written, escape);
  }

  private static Token token(int kind, String image) {
    Token token = new Token();
    token.kind = kind;
    token.image = image;
    return token;
  }
}
