package dev.tacit.sql.resolve;

import dev.tacit.protocol.limit.Deadline;
import dev.tacit.protocol.table.Snapshot;
import dev.tacit.sql.algebra.Secret;
import dev.tacit.sql.optimizer.Optimizer;
import dev.tacit.sql.parse.Parser;
import dev.tacit.sql.secret.DecisionTree;
import dev.tacit.sql.secret.Marks;
import dev.tacit.sql.secret.QueryRewriter;
import dev.tacit.sql.secret.Redacted;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.dialect.CalciteSqlDialect;
import org.jspecify.annotations.Nullable;

/** A statement with its secrets taken out. Its tree can be resolved once. */
public final class Parsed {
  private final SqlNode tree;
  private final boolean template;
  private final List<Secret> secrets;

  public final Marks marks;

  /** Parses it anew, and changes its tree before the secrets are taken out. */
  private final Function<UnaryOperator<SqlNode>, Redacted> source;

  private final UnaryOperator<SqlNode> change;

  private Parsed(Function<UnaryOperator<SqlNode>, Redacted> source, UnaryOperator<SqlNode> change) {
    Redacted statement = guarded(() -> source.apply(change));
    this.source = source;
    this.change = change;
    this.template = statement.template();
    this.tree = statement.tree();
    this.secrets = statement.secrets();
    this.marks = statement.marks();
  }

  private static Parsed whole(String sql, Supplier<QueryRewriter> rewriter) {
    return new Parsed(
        change -> rewriter.get().rewrite(change.apply(Parser.parse(sql))),
        UnaryOperator.identity());
  }

  /** Parses what a user wrote, with the values bound to its {@code ?} marks. */
  public static Parsed query(String sql, List<?> arguments) {
    return whole(sql, () -> new QueryRewriter(arguments));
  }

  /** The same, with the models that it may name. */
  public static Parsed query(String sql, List<?> arguments, Function<String, DecisionTree> models) {
    return whole(sql, () -> new QueryRewriter(arguments, models));
  }

  /**
   * A query that is put together from parts of a change. Each call of the supplier makes a new
   * tree.
   */
  public static Parsed part(Supplier<SqlNode> query, List<?> arguments) {
    return new Parsed(
        change -> new QueryRewriter(arguments).rewritePart(change.apply(query.get())),
        UnaryOperator.identity());
  }

  /** The statement as it was written, with the queries of those views in place of their names. */
  public Parsed expanding(Function<String, ViewExpansion.@Nullable Definition> views) {
    Map<String, Optional<ViewExpansion.Definition>> known = new ConcurrentHashMap<>();
    Function<String, ViewExpansion.@Nullable Definition> once =
        name ->
            known
                .computeIfAbsent(name, absent -> Optional.ofNullable(views.apply(name)))
                .orElse(null);
    return new Parsed(source, tree -> new ViewExpansion(once).apply(tree));
  }

  /** The same statement with a new tree. No view is asked for a second time. */
  public Parsed again() {
    return new Parsed(source, change);
  }

  /** Parses the definition of a new view, with the secrets that it must not have. */
  public static Parsed newView(String sql) {
    return whole(sql, () -> new QueryRewriter(List.of()).inView());
  }

  /** Parses the stored definition of a view, none of whose literals is a secret. */
  public static Parsed view(String sql) {
    return whole(sql, () -> new QueryRewriter(List.of()).withoutSecrets());
  }

  /** Parses a template. */
  public static Parsed template(String sql) {
    return whole(sql, () -> new QueryRewriter(null));
  }

  public List<Secret> secrets() {
    return secrets;
  }

  /** Text that is equal for statements which differ only in their secrets. */
  public String shape() {
    return guarded(() -> tree.toSqlString(CalciteSqlDialect.DEFAULT).getSql());
  }

  /** Resolves the names, and makes relational algebra. */
  public Resolved resolve(Snapshot snapshot) {
    return resolve(snapshot, Optimizer.ALL_RULES);
  }

  public Resolved resolve(Snapshot snapshot, Optimizer optimizer) {
    return guarded(() -> new Resolver(snapshot, optimizer).resolve(tree, template));
  }

  public static <T> T guarded(Supplier<T> work) {
    return Deadline.within(Deadline.STATEMENT, work);
  }
}
