package dev.tacit.sql.syntax;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What a table's definition says about some of its columns. */
public sealed interface Constraint {
  /** Null until it is given one. */
  @Nullable String name();

  List<String> columns();

  /** PRIMARY KEY or UNIQUE. */
  record Key(@Override @Nullable String name, @Override List<String> columns, boolean primary)
      implements Constraint {}

  /**
   * A foreign key.
   *
   * @param key the other table's columns, in the order of its own; empty for the primary key
   */
  record Reference(
      @Override @Nullable String name,
      @Override List<String> columns,
      String table,
      List<String> key,
      OnDelete onDelete)
      implements Constraint {}

  /** What becomes of a row when the one that it refers to is deleted. */
  enum OnDelete {
    REFUSE,
    CASCADE,
    SET_NULL
  }

  /**
   * A condition that no row may fail.
   *
   * @param spellings for each column that it reads, the name that this had when it was written
   */
  record Check(@Override @Nullable String name, String sql, Map<String, String> spellings)
      implements Constraint {
    @Override
    public List<String> columns() {
      return spellings.keySet().stream().sorted().toList();
    }

    @Override
    public String toString() {
      return "Check[name=" + name + "]";
    }
  }

  /** It is only a name, since every column has an index. */
  record Index(@Override @Nullable String name, @Override List<String> columns)
      implements Constraint {}
}
