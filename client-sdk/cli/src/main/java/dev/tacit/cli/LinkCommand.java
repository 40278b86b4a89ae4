package dev.tacit.cli;

import static java.util.Objects.requireNonNull;

import dev.tacit.protocol.admin.Link;
import dev.tacit.sdk.TacitAdmin;
import java.time.temporal.ChronoUnit;
import java.util.Locale;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code tacit link}. */
@Command(
    name = "link",
    description =
        "Make a public table that follows a PostgreSQL table; with only TABLE, show its link.",
    sortOptions = false)
public final class LinkCommand implements Runnable {
  private static final int DEFAULT_SECONDS = 300;

  private final Terminal terminal;

  @Spec private @Nullable CommandSpec spec;

  @Option(
      names = "--every",
      paramLabel = "SECONDS",
      description =
          "How often to read the source. Default: " + DEFAULT_SECONDS + "; 0 for only on request.")
  private @Nullable Integer seconds;

  @Option(names = "--refresh", description = "Read the source now.")
  private boolean refresh;

  @Parameters(index = "0", paramLabel = "TABLE")
  private String table = "";

  @Parameters(
      index = "1",
      arity = "0..1",
      paramLabel = "SOURCE",
      description = "A database that the service's operator has configured.")
  private @Nullable String source;

  @Parameters(
      index = "2",
      arity = "0..1",
      paramLabel = "RELATION",
      description = "A table or view there, such as shop.orders.")
  private @Nullable String relation;

  public LinkCommand(Terminal terminal) {
    this.terminal = terminal;
  }

  @Override
  public void run() {
    if (source == null ? seconds != null : relation == null || refresh) {
      throw new CommandLine.ParameterException(
          requireNonNull(spec).commandLine(),
          "Give a SOURCE and a RELATION, with or without --every; or neither, with or without"
              + " --refresh.");
    }
    TacitAdmin admin = TacitAdmin.connect(terminal.variables());
    Link.Status status =
        source != null
            ? admin.link(
                table,
                new Link(
                    source,
                    requireNonNull(relation),
                    Objects.requireNonNullElse(seconds, DEFAULT_SECONDS)))
            : refresh ? admin.refresh(table) : admin.linkStatus(table);
    Link link = status.link();
    terminal
        .out()
        .printf(
            Locale.ROOT,
            "%s has the %,d rows of %s in %s as of %s, and is refreshed %s.%n",
            status.table().name(),
            status.table().rows(),
            link.relation(),
            link.source(),
            status.checked().truncatedTo(ChronoUnit.SECONDS),
            link.seconds() == 0 ? "on request" : "every " + link.seconds() + " s");
  }
}
