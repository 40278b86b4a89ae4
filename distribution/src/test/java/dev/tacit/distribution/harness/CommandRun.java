package dev.tacit.distribution.harness;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tacit.cli.Terminal;
import dev.tacit.distribution.Main;
import java.io.PrintWriter;
import java.io.Reader;
import java.io.StringWriter;
import java.util.Map;

/** What one run of the command line printed. */
public record CommandRun(String out, String err) {
  /** Runs it in this process, and fails unless it exits with that status. */
  public static CommandRun of(Map<String, String> variables, int status, String... args) {
    StringWriter out = new StringWriter();
    StringWriter err = new StringWriter();
    Terminal terminal =
        new Terminal(
            Reader.nullReader(), new PrintWriter(out), new PrintWriter(err), variables, false);
    assertThat(Main.run(terminal, args)).as("%s%s", out, err).isEqualTo(status);
    return new CommandRun(out.toString(), err.toString());
  }
}
