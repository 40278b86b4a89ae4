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
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.dialect.CalciteSqlDialect;

/** A statement with its secrets taken out. Its tree can be resolved once. */
public final class Parsed {
  private final SqlNode tree;
  private final boolean template;
  private final List<Secret> secrets;

  public final Marks marks;

  public Parsed(Redacted statement) {
    this.template = statement.template();
    this.tree = statement.tree();
    this.secrets = statement.secrets();
    this.marks = statement.marks();
  }

  /** Parses what a user wrote, with the values bound to its {@code ?} marks. */
  public static Parsed query(String sql, List<?> arguments) {
    return guarded(() -> new Parsed(new QueryRewriter(arguments).rewrite(Parser.parse(sql))));
  }

  /** The same, with the models that it may name. */
  public static Parsed query(String sql, List<?> arguments, Function<String, DecisionTree> models) {
    return guarded(
        () -> new Parsed(new QueryRewriter(arguments, models).rewrite(Parser.parse(sql))));
  }

  /** Parses the definition of a new view, with the secrets that it must not have. */
  public static Parsed newView(String sql) {
    return guarded(
        () -> new Parsed(new QueryRewriter(List.of()).inView().rewrite(Parser.parse(sql))));
  }

  /** Parses the stored definition of a view, none of whose literals is a secret. */
  public static Parsed view(String sql) {
    return guarded(
        () -> new Parsed(new QueryRewriter(List.of()).withoutSecrets().rewrite(Parser.parse(sql))));
  }

  /** Parses a template. */
  public static Parsed template(String sql) {
    return guarded(() -> new Parsed(new QueryRewriter(null).rewrite(Parser.parse(sql))));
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
