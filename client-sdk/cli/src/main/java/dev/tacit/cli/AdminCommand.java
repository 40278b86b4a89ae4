package dev.tacit.cli;

import static java.util.Objects.requireNonNull;

import dev.tacit.protocol.admin.AccessRole;
import dev.tacit.protocol.admin.AuditEntry;
import dev.tacit.protocol.admin.Grant;
import dev.tacit.protocol.admin.Token;
import dev.tacit.protocol.admin.TokenRequest;
import dev.tacit.sdk.TacitAdmin;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code tacit admin}. Lists go to standard output, a line each, with tabs between the fields. */
@Command(
    name = "admin",
    description = "Manage tenants, tokens and grants, and read the audit log.",
    synopsisSubcommandLabel = "COMMAND")
public final class AdminCommand {
  private static final String TENANT =
      "Another tenant than the caller's; needs the service's admin token.";

  private final Terminal terminal;

  @Spec private @Nullable CommandSpec spec;

  public AdminCommand(Terminal terminal) {
    this.terminal = terminal;
  }

  @Command(description = "Make or remove a tenant; with no name, list them.")
  void tenant(
      @Option(names = "--remove", description = "Remove it, once it has no tables.") boolean remove,
      @Parameters(paramLabel = "NAME", arity = "0..1") @Nullable String name) {
    if (name == null) {
      usage(!remove, "tenant", "--remove needs a NAME.");
      admin().tenants().forEach(this::line);
    } else if (remove) {
      admin().removeTenant(name);
    } else {
      admin().createTenant(name);
      terminal
          .err()
          .println("Give it an admin with: tacit admin token NAME --role admin --tenant " + name);
    }
  }

  @Command(description = "Make an API token and print it, once; with no name, list them.")
  void token(
      @Option(names = "--role", paramLabel = "ROLE", description = "analyst, writer or admin.")
          @Nullable AccessRole role,
      @Option(names = "--days", paramLabel = "N", description = "Default: it does not expire.")
          @Nullable Integer days,
      @Option(names = "--tenant", paramLabel = "TENANT", description = TENANT)
          @Nullable String tenant,
      @Parameters(
              paramLabel = "NAME",
              arity = "0..1",
              description = "Who it is for, as the audit log will say.")
          @Nullable String name) {
    if (name == null || role == null) {
      usage(
          name == null && role == null && days == null,
          "token",
          "A new token needs a NAME and a --role.");
      admin()
          .tokens(tenant)
          .forEach(
              token ->
                  line(
                      token.id(),
                      token.name(),
                      token.role().name().toLowerCase(Locale.ROOT),
                      token.created(),
                      Objects.toString(token.expires(), "never expires")));
      return;
    }
    Token token = admin().createToken(tenant, new TokenRequest(name, role, days));
    line(requireNonNull(token.secret()));
    terminal
        .err()
        .println(
            "The token cannot be shown again. To end it: tacit admin revoke --token "
                + token.id()
                + (tenant == null ? "" : " --tenant " + tenant));
  }

  @Command(
      description =
          "Let a tenant query a public table, as OWNER.TABLE; with no table, list the grants.")
  void grant(
      @Option(names = "--rows", description = "Allow queries that return rows.") boolean rows,
      @Option(names = "--aggregates-only", description = "Allow only aggregates.")
          boolean aggregatesOnly,
      @Option(
              names = "--publish",
              split = ",",
              paramLabel = "A",
              description =
                  "The columns whose dictionaries, ranges and values it may get. Default: none.")
          @Nullable List<String> published,
      @Option(names = "--publish-all", description = "Every column, later ones too.") boolean all,
      @Parameters(paramLabel = "TABLE", arity = "0..1") @Nullable String table,
      @Parameters(paramLabel = "TENANT", arity = "0..1") @Nullable String tenant) {
    if (table == null && !rows && !aggregatesOnly && published == null && !all) {
      admin().grants().forEach(this::print);
      return;
    }
    usage(
        tenant != null && rows != aggregatesOnly,
        "grant",
        "A grant needs a TABLE, a TENANT, and one of --rows and --aggregates-only.");
    usage(!all || published == null, "grant", "Give --publish or --publish-all, not both.");
    print(
        admin()
            .grant(
                requireNonNull(table),
                requireNonNull(tenant),
                new Grant.Terms(
                    rows, all ? null : Objects.requireNonNullElse(published, List.of()))));
  }

  @Command(description = "End a grant, or with --token, a token.")
  void revoke(
      @Option(
              names = "--token",
              paramLabel = "ID",
              description = "As `tacit admin token` lists it.")
          @Nullable String token,
      @Option(names = "--tenant", paramLabel = "TENANT", description = TENANT) @Nullable String of,
      @Parameters(paramLabel = "TABLE", arity = "0..1") @Nullable String table,
      @Parameters(paramLabel = "TENANT", arity = "0..1") @Nullable String tenant) {
    usage(
        token != null ? table == null : tenant != null && of == null,
        "revoke",
        "Give a TABLE and a TENANT, or --token ID.");
    if (token != null) {
      // A secret given in its place must not go into a URL.
      usage(
          token.matches("[0-9a-f]{16}"),
          "revoke",
          "--token takes the id that `tacit admin token` lists, not the token itself.");
      admin().revokeToken(of, token);
    } else {
      admin().revokeGrant(requireNonNull(table), requireNonNull(tenant));
    }
  }

  @Command(description = "Print who ran which template and changed what, from the oldest entry.")
  void audit(
      @Option(
              names = "--after",
              paramLabel = "ID",
              defaultValue = "0",
              description = "Begin after this entry.")
          long after,
      @Option(names = "--tenant", paramLabel = "TENANT", description = TENANT)
          @Nullable String tenant) {
    TacitAdmin admin = admin();
    for (List<AuditEntry> page = admin.audit(tenant, after);
        !page.isEmpty();
        page = admin.audit(tenant, page.get(page.size() - 1).id())) {
      page.forEach(
          entry ->
              line(
                  entry.id(),
                  entry.at(),
                  entry.subject(),
                  entry.action(),
                  entry.target(),
                  Objects.toString(entry.template(), "")));
    }
  }

  private void print(Grant grant) {
    List<String> published = grant.terms().published();
    line(
        grant.table(),
        grant.tenant(),
        grant.terms().rows() ? "rows and aggregates" : "aggregates only",
        "publishes "
            + (published == null
                ? "every column"
                : published.isEmpty() ? "no column" : String.join(", ", published)));
  }

  /** Other people wrote some of this text, so it must not forge a line or drive the terminal. */
  private void line(Object... fields) {
    terminal
        .out()
        .println(
            Arrays.stream(fields)
                .map(field -> InertWriter.line(field.toString()))
                .collect(Collectors.joining("\t")));
  }

  private void usage(boolean right, String command, String message) {
    if (!right) {
      throw new CommandLine.ParameterException(
          requireNonNull(spec).subcommands().get(command), message);
    }
  }

  private TacitAdmin admin() {
    return TacitAdmin.connect(terminal.variables());
  }
}
