package dev.tacit.cli;

import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.table.Column;
import dev.tacit.protocol.table.LoadMode;
import dev.tacit.protocol.table.Policy;
import dev.tacit.protocol.table.Role;
import dev.tacit.protocol.table.TableLayout;
import dev.tacit.sdk.InputFile;
import dev.tacit.sdk.LoadOptions;
import dev.tacit.sdk.LoadResult;
import dev.tacit.sdk.TacitClient;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ArgGroup;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code tacit load}. */
@Command(
    name = "load",
    description = "Create a table from a CSV, TSV, .tbl, JSON Lines or Parquet file.",
    footerHeading = "%nExamples:%n",
    footer = {
      "  tacit load --public sales sales.csv",
      "  tacit load --encrypted pay export.csv --encoding windows-1252",
      "  xzcat events.jsonl.xz | tacit load --public --append events -"
    },
    sortOptions = false)
public final class LoadCommand implements Runnable {
  private final Terminal terminal;

  @ArgGroup(multiplicity = "1")
  private Kind kind = new Kind();

  @ArgGroup private Mode mode = new Mode();

  @Option(
      names = "--batch-id",
      paramLabel = "ID",
      description = "Ignore this load if the table already has it.")
  private @Nullable String batchId;

  @Option(
      names = "--dry-run",
      description = "Read the file and show its types and size; load nothing.")
  private boolean dryRun;

  @Mixin private FileFlags reading = new FileFlags();

  @Option(
      names = "--aggregates-only",
      description = "Public: allow only aggregates, with noise unless --exact is given.")
  private boolean aggregatesOnly;

  @Mixin private ProtectionFlags protection = new ProtectionFlags();

  @Option(
      names = "--unpublished",
      split = ",",
      paramLabel = "A",
      description = "Public: never send these columns' values to a client. See `tacit policy -h`.")
  private List<String> unpublished = new ArrayList<>();

  @Option(
      names = "--publish",
      split = ",",
      paramLabel = "A",
      description = "With --aggregates-only, the only columns whose values clients may get.")
  private List<String> published = new ArrayList<>();

  @Option(
      names = "--filter",
      split = ",",
      paramLabel = "A",
      description =
          "Encrypted: the server filters and groups by these columns. Without --filter and --sum,"
              + " it does so by dates and columns of up to 256 values.")
  private @Nullable List<String> filtered;

  @Option(
      names = "--sum",
      split = ",",
      paramLabel = "A",
      description =
          "Encrypted: the server sums these columns. Without --filter and --sum, it sums the"
              + " numbers that are no keys.")
  private @Nullable List<String> summed;

  @Option(
      names = "--search",
      split = ",",
      paramLabel = "A",
      description =
          "Encrypted: the server filters these text columns by ranges and LIKE, however many values"
              + " they have.")
  private @Nullable List<String> searched;

  @Option(
      names = "--no-planes",
      description =
          "Encrypted: store only the columns and their indexes, which is far smaller. The server"
              + " looks rows up, and the client reads columns for the rest.")
  private boolean noPlanes;

  @Option(
      names = "--key",
      split = ",",
      paramLabel = "COLUMN",
      description =
          "Encrypted: the columns of the primary key. Single rows are then changed by it at little"
              + " cost.")
  private List<String> key = List.of();

  @Option(
      names = "--depth",
      paramLabel = "N",
      description = "Encrypted: the products that a query may chain (default: 7).")
  private @Nullable Integer depth;

  @Option(
      names = "--security",
      paramLabel = "128|192|256",
      description = "Encrypted: the bits of security (default: 128).")
  private @Nullable Integer security;

  @Option(
      names = "--layout",
      paramLabel = "digits|word",
      description =
          "Encrypted: digits (default) is fast; word is small, and compares computed values.")
  private @Nullable String layout;

  @Parameters(index = "0", paramLabel = "TABLE")
  private String table = "";

  @Parameters(
      index = "1",
      paramLabel = "FILE",
      description = "The file, perhaps gzipped, or - for standard input.")
  private Path file = Path.of("");

  private static final class Kind {
    @Option(
        names = "--public",
        required = true,
        description = "The service may read the table; queries on it stay private.")
    boolean readable;

    @Option(
        names = "--encrypted",
        required = true,
        description = "Only this keyring can read the table.")
    boolean encrypted;
  }

  private static final class Mode {
    @Option(names = "--append", description = "Add the rows to the table.")
    boolean append;

    @Option(names = "--replace", description = "Replace the table if it exists.")
    boolean replace;
  }

  public LoadCommand(Terminal terminal) {
    this.terminal = terminal;
  }

  @Override
  public void run() {
    LoadOptions options = options();
    // The terminal's reader has decoded its input, and a file's bytes may not be UTF-8.
    try (InputFile input =
        file.toString().equals("-")
            ? InputFile.of(System.in, "the input", options)
            : InputFile.of(file, options)) {
      load(input, options);
    }
  }

  private LoadOptions withUnpublished(InputFile source, LoadOptions options) {
    if (aggregatesOnly && unpublished.isEmpty() && kind.readable) {
      List<Column> columns = TacitClient.inspect(source, reading.options()).columns();
      return options.policy(policy(ProtectionFlags.allBut(published, columns)));
    } else if (!published.isEmpty()) {
      throw new TacitException(
          ErrorCode.BAD_REQUEST,
          "--publish goes with --public --aggregates-only, in place of --unpublished. Add those, or"
              + " leave it out.");
    }
    return options;
  }

  private Policy policy(List<String> hidden) {
    return new Policy(aggregatesOnly, hidden, protection.protection(aggregatesOnly, null));
  }

  private void load(InputFile source, LoadOptions asked) {
    LoadOptions options = withUnpublished(source, asked);
    // A dry run of a new table asks the service nothing, so it must not need one.
    try (TacitClient client = dryRun && !mode.append ? null : terminal.connect()) {
      LoadResult result =
          kind.encrypted
              ? loadEncrypted(client, source, options.listener(ChangeReport.ofLoad(terminal)))
              : client == null
                  ? TacitClient.inspect(source, options)
                  : client.loadPublic(table, source, options);
      result.notes().forEach(note -> terminal.err().println("note: " + note));
      String rows = Sizes.count(result.rows(), "row");
      terminal
          .out()
          .println(
              result.applied()
                  ? "Loaded " + rows + " into " + table
                  : dryRun
                      ? "Would load " + rows + " into " + table
                      : "Table "
                          + table
                          + " already has batch "
                          + batchId
                          + "; nothing was loaded");
      int width =
          result.columns().stream().mapToInt(column -> column.name().length()).max().orElse(1);
      result
          .columns()
          .forEach(
              c ->
                  terminal
                      .out()
                      .printf(
                          "  %-" + width + "s  %s%s%n",
                          c.name(),
                          c.type(),
                          c.nullable() ? ", has NULLs" : ""));
      // It can hold more than this load asked for, or have lost a column to a replace.
      Policy policy =
          kind.readable && client != null && !dryRun ? client.policy(table) : Policy.OPEN;
      if (!policy.equals(Policy.OPEN)) {
        PolicyCommand.print(policy, terminal.out());
        ProtectionFlags.warn(aggregatesOnly ? policy : Policy.OPEN, result.columns(), terminal);
      }
    }
  }

  private LoadResult loadEncrypted(
      @Nullable TacitClient client, InputFile source, LoadOptions options) {
    if (client == null) {
      return TacitClient.inspectEncrypted(source, options);
    }
    // Ctrl-C ends the process, and closing the client withdraws what it has uploaded.
    Thread cancel = new Thread(client::close);
    Runtime.getRuntime().addShutdownHook(cancel);
    LoadResult result = client.loadEncrypted(table, source, options);
    Runtime.getRuntime().removeShutdownHook(cancel);
    return result;
  }

  private LoadOptions options() {
    LoadOptions options =
        reading
            .options()
            .mode(mode.append ? LoadMode.APPEND : mode.replace ? LoadMode.REPLACE : LoadMode.CREATE)
            .policy(policy(unpublished));
    options = batchId == null ? options : options.batchId(batchId);
    options = filtered == null ? options : options.role(Role.FILTER, filtered);
    options = summed == null ? options : options.role(Role.SUM, summed);
    options = searched == null ? options : options.role(Role.SEARCH, searched);
    options = noPlanes ? options.noPlanes() : options;
    options = options.key(key);
    options = depth == null ? options : options.depth(depth);
    options = security == null ? options : options.security(security);
    options = layout == null ? options : options.layout(TableLayout.parse(layout));
    return dryRun ? options.dryRun() : options;
  }
}
