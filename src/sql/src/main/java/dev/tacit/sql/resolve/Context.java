package dev.tacit.sql.resolve;

import dev.tacit.sql.algebra.Expr;
import dev.tacit.sql.algebra.Typing;

/** What the parts of one statement share while they are typed. */
final class Context {
  private final boolean template;
  private int sources;

  Context(boolean template) {
    this.template = template;
  }

  int newSource() {
    return ++sources;
  }

  /** What a value is sorted and grouped by. A template says that outright, and means each value. */
  Expr sortKey(Expr value) {
    return template ? value : Typing.sortKey(value);
  }
}
