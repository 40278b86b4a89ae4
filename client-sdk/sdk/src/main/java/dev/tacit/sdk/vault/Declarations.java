package dev.tacit.sdk.vault;

import com.google.common.collect.FluentIterable;
import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.sql.change.ColumnSpec;
import dev.tacit.sql.syntax.Constraint;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a table's definition says beyond its shape. It is sealed, and names columns as the table
 * spells them.
 *
 * @param referencedBy the tables that have, or had, a reference to it
 * @param comments by column, and under the empty name the table's own
 */
public record Declarations(
    List<Constraint.Key> keys,
    List<Constraint.Reference> references,
    List<Constraint.Check> checks,
    List<Constraint.Index> indexes,
    List<String> referencedBy,
    Map<String, String> defaults,
    Map<String, Sequence> sequences,
    Map<String, String> comments) {
  public static final Declarations NONE =
      new Declarations(
          List.of(), List.of(), List.of(), List.of(), List.of(), Map.of(), Map.of(), Map.of());

  /**
   * The numbers of an identity column. The service counts how many are drawn under the id. They
   * begin at {@code restart}, if it has one.
   */
  public record Sequence(String id, ColumnSpec.Identity identity, @Nullable Long restart) {
    public long first() {
      return Objects.requireNonNullElse(restart, identity.start());
    }

    @Override
    public String toString() {
      return "Sequence[redacted]";
    }

    public static Sequence fresh(ColumnSpec.Identity identity) {
      return new Sequence(Seal.randomId(), identity, null);
    }
  }

  public Stream<Constraint> constraints() {
    return Stream.<List<? extends Constraint>>of(keys, references, checks, indexes)
        .flatMap(List::stream);
  }

  public Optional<Constraint> named(String name) {
    return constraints().filter(constraint -> name.equalsIgnoreCase(constraint.name())).findFirst();
  }

  public Optional<Constraint.Key> primaryKey() {
    return keys.stream().filter(Constraint.Key::primary).findFirst();
  }

  /** Those to one table. */
  public List<Constraint.Reference> referencesTo(String table) {
    return references.stream()
        .filter(reference -> reference.table().equalsIgnoreCase(table))
        .toList();
  }

  /** The SQL that DEFAULT stands for in an assignment. */
  public String defaultOf(String column) {
    if (sequences.keySet().stream().anyMatch(column::equalsIgnoreCase)) {
      throw new TacitException(
          ErrorCode.UNSUPPORTED,
          "Only a new row draws a number for " + column + ". Delete the row, and insert it again.");
    }
    return defaults.entrySet().stream()
        .filter(entry -> entry.getKey().equalsIgnoreCase(column))
        .map(Map.Entry::getValue)
        .findFirst()
        .orElse("NULL");
  }

  public Declarations withConstraints(Stream<Constraint> constraints) {
    FluentIterable<Constraint> all = FluentIterable.from(constraints.toList());
    return new Declarations(
        all.filter(Constraint.Key.class).toList(),
        all.filter(Constraint.Reference.class).toList(),
        all.filter(Constraint.Check.class).toList(),
        all.filter(Constraint.Index.class).toList(),
        referencedBy,
        defaults,
        sequences,
        comments);
  }

  public Declarations with(Constraint added) {
    return withConstraints(Stream.concat(constraints(), Stream.of(added)));
  }

  public Declarations without(Predicate<Constraint> dropped) {
    return withConstraints(constraints().filter(dropped.negate()));
  }

  public Declarations withReferrer(String table) {
    return new Declarations(
        keys,
        references,
        checks,
        indexes,
        Stream.concat(referencedBy.stream(), Stream.of(table)).distinct().toList(),
        defaults,
        sequences,
        comments);
  }

  public Declarations withDefault(String column, @Nullable String sql) {
    return new Declarations(
        keys,
        references,
        checks,
        indexes,
        referencedBy,
        put(defaults, column, sql),
        sequences,
        comments);
  }

  public Declarations withSequence(String column, @Nullable Sequence sequence) {
    return new Declarations(
        keys,
        references,
        checks,
        indexes,
        referencedBy,
        defaults,
        put(sequences, column, sequence),
        comments);
  }

  public Declarations withComment(String column, @Nullable String text) {
    return new Declarations(
        keys,
        references,
        checks,
        indexes,
        referencedBy,
        defaults,
        sequences,
        put(comments, column, text));
  }

  private static <T> Map<String, T> put(Map<String, T> old, String key, @Nullable T value) {
    Map<String, T> changed = new TreeMap<>(old);
    changed.compute(key, (same, before) -> value);
    return changed;
  }

  @Override
  public String toString() {
    return "Declarations[redacted]";
  }
}
