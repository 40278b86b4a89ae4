package dev.tacit.distribution.command;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tacit.cli.Terminal;
import dev.tacit.distribution.Main;
import java.io.PrintWriter;
import java.io.Reader;
import java.io.StringWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

class HelpTest {
  private static final Pattern WORD = Pattern.compile("\"[^\"]*\"|\\S+");

  private final StringWriter out = new StringWriter();
  private final Terminal terminal =
      new Terminal(
          Reader.nullReader(),
          new PrintWriter(out),
          new PrintWriter(new StringWriter()),
          Map.of(),
          false);

  @Test
  void everyCommandsHelpEndsInExamplesThatParse() {
    List<String> commands = new ArrayList<>(Main.commands(terminal).getSubcommands().keySet());
    commands.add("");
    for (String command : commands) {
      out.getBuffer().setLength(0);
      assertThat(Main.run(terminal, (command + " --help").strip().split(" "))).isZero();
      String help = out.toString();
      assertThat(help).contains("\nExamples:\n  tacit " + command);
      help.substring(help.indexOf("\nExamples:\n")).lines().skip(2).forEach(this::parse);
    }
  }

  private void parse(String example) {
    assertThat(example).startsWith("  tacit ");
    String[] arguments =
        WORD.matcher(example)
            .results()
            .map(word -> word.group())
            .skip(1)
            .takeWhile(word -> !word.matches("[<>&|]"))
            .toArray(String[]::new);
    assertThat(Main.commands(terminal).parseArgs(arguments).hasSubcommand()).as(example).isTrue();
  }

  @Test
  void theVersionNeedsNoCommand() {
    assertThat(Main.run(terminal, "--version")).isZero();
    assertThat(out.toString()).startsWith("Tacit ").hasLineCount(1);
  }
}
