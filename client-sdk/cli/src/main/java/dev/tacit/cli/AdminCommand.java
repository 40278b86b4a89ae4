package dev.tacit.cli;

import static java.util.Objects.requireNonNull;

import dev.tacit.protocol.admin.AccessRole;
import dev.tacit.protocol.admin.AuditEntry;
import dev.tacit.protocol.admin.Grant;
import dev.tacit.protocol.admin.Token;
import dev.tacit.protocol.admin.TokenRequest;
import dev.tacit.protocol.table.Column;
import dev.tacit.protocol.table.RowProtection;
import dev.tacit.sdk.TacitAdmin;
import dev.tacit.sdk.TacitClient;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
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
      @Option(
              names = "--aggregates-only",
              description = "Allow only aggregates, with noise unless --exact is given.")
          boolean aggregatesOnly,
      @Mixin ProtectionFlags protection,
      @Option(names = "--days", paramLabel = "N", description = "Default: it does not expire.")
          @Nullable Integer days,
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
    if (table == null
        && !rows
        && !aggregatesOnly
        && published == null
        && !all
        && days == null
        && !protection.given()) {
      admin().grants().forEach(this::print);
      admin().grantsReceived().forEach(this::print);
      return;
    }
    Grant.Terms before =
        admin().grants().stream()
            .filter(grant -> grant.table().equalsIgnoreCase(table) && grant.tenant().equals(tenant))
            .map(Grant::terms)
            .findFirst()
            .orElse(null);
    boolean amends = before != null && !rows && !aggregatesOnly && protection.given();
    usage(
        tenant != null && (amends || rows != aggregatesOnly),
        "grant",
        "A grant needs a TABLE, a TENANT, and one of --rows and --aggregates-only.");
    usage(!all || published == null, "grant", "Give --publish or --publish-all, not both.");
    List<String> columns = all ? null : Objects.requireNonNullElse(published, List.of());
    if (before != null && amends) {
      usage(
          days != null || before.days() == null,
          "grant",
          "This grant expires, and a change starts its time anew. Add --days N.");
      columns = all || published != null ? columns : before.published();
    }
    RowProtection kept = before == null || rows ? null : before.protection();
    Grant grant =
        admin()
            .grant(
                requireNonNull(table),
                requireNonNull(tenant),
                new Grant.Terms(rows, columns, protection.protection(aggregatesOnly, kept), days));
    print(grant);
    if (!rows) {
      try (TacitClient client = terminal.connect()) {
        List<Column> own = ProtectionFlags.columns(client, table);
        ProtectionFlags.warn(grant.terms().policy(own), own, terminal);
      }
    }
  }

  @Command(description = "Hide a table that another tenant has granted to this one.")
  void decline(
      @Option(names = "--undo", description = "Accept it again.") boolean undo,
      @Parameters(paramLabel = "OWNER.TABLE") String table) {
    if (undo) {
      admin().acceptGrant(table);
    } else {
      admin().declineGrant(table);
    }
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
        ProtectionFlags.describe(grant.terms().protection()),
        "publishes "
            + (published == null
                ? "every column"
                : published.isEmpty() ? "no column" : String.join(", ", published)),
        grant.declined()
            ? "declined"
            : grant.expires() == null
                ? "never expires"
                : (grant.expires().isAfter(Instant.now()) ? "expires " : "expired ")
                    + grant.expires(),
        "spent " + grant.spent().toPlainString());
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
