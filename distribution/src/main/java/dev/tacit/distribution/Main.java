package dev.tacit.distribution;

import dev.tacit.bridge.Engine;
import dev.tacit.cli.AdminCommand;
import dev.tacit.cli.DescribeCommand;
import dev.tacit.cli.DropCommand;
import dev.tacit.cli.ExplainCommand;
import dev.tacit.cli.ExportCommand;
import dev.tacit.cli.KeysCommand;
import dev.tacit.cli.LinkCommand;
import dev.tacit.cli.LoadCommand;
import dev.tacit.cli.ModelCommand;
import dev.tacit.cli.PolicyCommand;
import dev.tacit.cli.PrepareCommand;
import dev.tacit.cli.SqlCommand;
import dev.tacit.cli.TablesCommand;
import dev.tacit.cli.Terminal;
import dev.tacit.cli.TrustCommand;
import dev.tacit.protocol.error.OutOfMemory;
import dev.tacit.protocol.error.TacitException;
import java.util.Arrays;
import java.util.Objects;
import java.util.Set;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** The {@code tacit} command. It exits with 0 on success, 1 on failure and 2 on wrong usage. */
@Command(
    name = "tacit",
    description = "SQL on a service that sees neither the constants nor the answer.",
    synopsisSubcommandLabel = "COMMAND")
public final class Main {
  /**
   * These begin in DuckDB's or SQLite's native code, which fails obscurely on an unsupported
   * platform. The engine says what to do there, so it loads first.
   */
  private static final Set<String> NATIVE = Set.of("demo", "serve", "load");

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      scope = CommandLine.ScopeType.INHERIT,
      description = "Show this help.")
  boolean help;

  @Option(
      names = {"-V", "--version"},
      versionHelp = true,
      description = "Show the version.")
  boolean showVersion;

  private Main() {}

  public static void main(String[] args) {
    System.exit(run(Terminal.system(), args));
  }

  public static int run(Terminal terminal, String... args) {
    int status =
        commands(terminal)
            .execute(Arrays.stream(args).map(Main::shieldComment).toArray(String[]::new));
    terminal.out().flush();
    return status;
  }

  public static CommandLine commands(Terminal terminal) {
    CommandLine tacit =
        new CommandLine(new Main())
            .addSubcommand(new DemoCommand(terminal))
            .addSubcommand(new ServeCommand(terminal))
            .addSubcommand(new GatewayCommand(terminal))
            .addSubcommand(new LoadCommand(terminal))
            .addSubcommand(new ExportCommand(terminal))
            .addSubcommand(new SqlCommand(terminal))
            .addSubcommand(new ExplainCommand(terminal))
            .addSubcommand(new PrepareCommand(terminal))
            .addSubcommand(new TablesCommand(terminal))
            .addSubcommand(new DescribeCommand(terminal))
            .addSubcommand(new DropCommand(terminal))
            .addSubcommand(new TrustCommand(terminal))
            .addSubcommand(new PolicyCommand(terminal))
            .addSubcommand(new LinkCommand(terminal))
            .addSubcommand(new ModelCommand(terminal))
            .addSubcommand(new KeysCommand(terminal))
            .addSubcommand(new AdminCommand(terminal))
            .addSubcommand(new DoctorCommand(terminal))
            .setCaseInsensitiveEnumValuesAllowed(true)
            .setExpandAtFiles(false)
            .setOut(terminal.out())
            .setErr(terminal.err())
            // The terminal would spell the colours' escape codes out.
            .setColorScheme(CommandLine.Help.defaultColorScheme(CommandLine.Help.Ansi.OFF))
            .setExecutionStrategy(parsed -> execute(parsed, terminal))
            .setExecutionExceptionHandler(
                (failure, command, parsed) -> {
                  if (!(failure instanceof TacitException known)) {
                    throw failure;
                  }
                  terminal.report(known);
                  return 1;
                });
    tacit.getCommandSpec().version(version());
    Examples.addTo(tacit);
    return tacit;
  }

  private static int execute(CommandLine.ParseResult parsed, Terminal terminal) {
    Integer helped = CommandLine.executeHelpRequest(parsed);
    if (helped != null) {
      return helped;
    }
    try {
      if (parsed.hasSubcommand() && NATIVE.contains(parsed.subcommand().commandSpec().name())) {
        Engine.load();
      }
    } catch (TacitException e) {
      terminal.report(e);
      return 1;
    }
    try {
      return new CommandLine.RunLast().execute(parsed);
    } catch (OutOfMemoryError e) {
      terminal.report(OutOfMemory.refusal());
      return 1;
    }
  }

  /** The number is in the jar's manifest. */
  static String version() {
    return "Tacit "
        + Objects.requireNonNullElse(
            Main.class.getPackage().getImplementationVersion(), "(not packaged)");
  }

  /** SQL that begins with a comment would be taken for an option. */
  private static String shieldComment(String argument) {
    return argument.startsWith("--") && argument.contains("\n") ? " " + argument : argument;
  }
}
