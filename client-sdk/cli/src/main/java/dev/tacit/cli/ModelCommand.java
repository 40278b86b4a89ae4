package dev.tacit.cli;

import dev.tacit.sdk.Models;
import java.nio.file.Path;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** {@code tacit model}. */
@Command(
    name = "model",
    description = "Import, list and drop the decision trees that PREDICT can name.",
    synopsisSubcommandLabel = "COMMAND")
public final class ModelCommand {
  private final Terminal terminal;

  public ModelCommand(Terminal terminal) {
    this.terminal = terminal;
  }

  @Command(
      name = "import",
      description =
          "Read a PMML tree, in place of any model of that name. It stays on this machine.")
  void importFrom(
      @Parameters(paramLabel = "NAME") String name, @Parameters(paramLabel = "FILE") Path file) {
    terminal.out().println("Imported " + describe(models().importPmml(name, file)));
  }

  @Command(description = "Show each model with its inputs.")
  void list() {
    models().list().forEach(model -> terminal.out().println(describe(model)));
  }

  @Command(description = "Remove a model.")
  void drop(@Parameters(paramLabel = "NAME") String name) {
    models().drop(name);
    terminal.out().println("Dropped " + name);
  }

  private Models models() {
    return Models.open(terminal.variables());
  }

  private static String describe(Models.Info model) {
    return model.name()
        + "("
        + String.join(", ", model.inputs())
        + "): depth "
        + model.depth()
        + ", "
        + model.leaves()
        + (model.leaves() == 1 ? " leaf" : " leaves");
  }
}
