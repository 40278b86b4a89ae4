package dev.tacit.cli;

import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jline.reader.CompletingParsedLine;
import org.jline.reader.EOFError;
import org.jline.reader.ParsedLine;
import org.jline.reader.Parser;

/** Tells the line editor when an input is whole, and which word the cursor is behind. */
final class ShellParser implements Parser {
  private static final Pattern COMMAND =
      Pattern.compile("(\\\\[^\\s;]*)\\s*(.*?)[\\s;]*|(?i:(help|quit|exit))[\\s;]*");

  /** A name up to the cursor, with any qualifier and opening quote. */
  private record Word(String line, int cursor, String word) implements CompletingParsedLine {
    @Override
    public int wordCursor() {
      return word.length();
    }

    @Override
    public int wordIndex() {
      return 0;
    }

    @Override
    public List<String> words() {
      return List.of(word);
    }

    @Override
    public CharSequence escape(CharSequence candidate, boolean complete) {
      return candidate;
    }

    @Override
    public int rawWordCursor() {
      return word.length();
    }

    @Override
    public int rawWordLength() {
      return word.length();
    }
  }

  /** The name and any argument of a command to the shell itself; empty for SQL. */
  static Optional<List<String>> command(String input) {
    Matcher command = COMMAND.matcher(input.strip());
    if (!command.matches()) {
      return Optional.empty();
    }
    if (command.group(1) == null) {
      return Optional.of(List.of(command.group(3).toLowerCase(Locale.ROOT)));
    }
    String argument = command.group(2).replace("\"", "");
    return Optional.of(
        argument.isEmpty() ? List.of(command.group(1)) : List.of(command.group(1), argument));
  }

  @Override
  public ParsedLine parse(String line, int cursor, ParseContext context) {
    if (context == ParseContext.ACCEPT_LINE
        && command(line).isEmpty()
        && Statements.rest(line).isUnfinished()) {
      throw new EOFError(-1, -1, "The statement has no end");
    }
    int start = cursor - Statements.rest(line.substring(0, cursor)).openName();
    while (start > 0 && isInName(line.charAt(start - 1))) {
      start--;
    }
    return new Word(line, cursor, line.substring(start, cursor));
  }

  private static boolean isInName(char c) {
    return Character.isLetterOrDigit(c) || c == '_' || c == '.';
  }

  @Override
  public boolean isEscapeChar(char c) {
    return false;
  }
}
