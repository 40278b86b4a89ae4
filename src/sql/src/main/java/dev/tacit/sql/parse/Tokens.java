package dev.tacit.sql.parse;

import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.sql.Position;
import java.util.Arrays;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A cursor on SQL text, which reads on demand. Its errors never repeat the text. */
public final class Tokens {
  private static final int MAX_NAME_LENGTH = 1024;

  /** Group n is the nth kind. A comment that is never closed is one symbol, to the end. */
  private static final Pattern TOKEN =
      Pattern.compile(
          """
          (?: \\s++ | --[^\\r\\n]*+ | /\\*.*?\\*/ )*+
          (?: ([\\p{L}_][\\p{L}\\p{M}\\p{N}_$]*+)
            | ((?:"[^"]*+")++)
            | ((?:'[^']*+')++)
            | ((?:\\d++\\.?\\d*+|\\.\\d++)(?:[eE][+-]?\\d++)?)
            | (/\\*.*+|.)
            | (\\z) )
          """,
          Pattern.COMMENTS | Pattern.DOTALL);

  /** What a token is. */
  public enum Kind {
    WORD,
    QUOTED_NAME,
    TEXT,
    NUMBER,
    SYMBOL,
    END
  }

  private final String sql;
  private final Matcher matcher;
  private Kind kind = Kind.END;
  private String token = "";
  private int start;

  public Tokens(String sql) {
    this.sql = sql;
    this.matcher = TOKEN.matcher(sql);
    read(0);
  }

  private void read(int from) {
    if (!matcher.region(from, sql.length()).lookingAt()) {
      throw new IllegalStateException("every character starts a token");
    }
    int group = 1;
    while (matcher.start(group) < 0) {
      group++;
    }
    kind = Kind.values()[group - 1];
    token = matcher.group(group);
    start = matcher.start(group);
  }

  public boolean at(Kind wanted) {
    return kind == wanted;
  }

  /** Whether the next token is one of these keywords or symbols. */
  public boolean at(String... choices) {
    return Arrays.stream(choices).anyMatch(token::equalsIgnoreCase);
  }

  /** The next token as it is written. */
  String written() {
    return token;
  }

  /** Takes the next token, without its quotes. */
  public String next() {
    String taken = token;
    if (kind == Kind.QUOTED_NAME || kind == Kind.TEXT) {
      String quote = token.substring(0, 1);
      taken = token.substring(1, token.length() - 1).replace(quote + quote, quote);
    }
    read(start + token.length());
    return taken;
  }

  /** Takes all of these keywords or symbols in turn, or none of them. */
  public boolean take(String... sequence) {
    int from = start;
    for (String part : sequence) {
      if (!at(part)) {
        if (start != from) {
          read(from);
        }
        return false;
      }
      next();
    }
    return true;
  }

  public void expect(String wanted) {
    if (!take(wanted)) {
      throw expected(wanted.length() == 1 ? '"' + wanted + '"' : wanted);
    }
  }

  public String name(String what) {
    if (at("U") && sql.startsWith("&\"", start + 1)) {
      int from = start;
      take("U", "&");
      next();
      if (take("UESCAPE")) {
        next();
      }
      return new Tokens(UnicodeEscapes.decode(sql, from, start)).name(what);
    }
    boolean quoted = at(Kind.QUOTED_NAME);
    if (!(quoted ? token.length() > 2 : at(Kind.WORD)) || token.length() > MAX_NAME_LENGTH) {
      throw expected("the name of " + what);
    }
    return quoted ? next() : next().toLowerCase(Locale.ROOT);
  }

  public int wholeNumber() {
    if (!token.matches("\\d{1,9}")) {
      throw expected("a whole number of up to 9 digits");
    }
    return Integer.parseInt(next());
  }

  /**
   * Takes the text up to the end, with blanks in place of what came before, so that positions in it
   * stay right.
   */
  public String rest() {
    String rest = sql.substring(0, start).replaceAll("[^\r\n]", " ") + sql.substring(start);
    read(sql.length());
    return rest;
  }

  public void end() {
    take(";");
    if (!at(Kind.END)) {
      throw expected("the end of the statement");
    }
  }

  /** Where the next token starts. */
  public int offset() {
    return start;
  }

  public TacitException expected(String what) {
    return error(ErrorCode.SYNTAX_ERROR, "Syntax error. Write " + what + " here.");
  }

  public TacitException error(ErrorCode code, String message) {
    return error(start, code, message);
  }

  public TacitException error(int offset, ErrorCode code, String message) {
    return Position.of(sql, offset).error(code, message);
  }
}
