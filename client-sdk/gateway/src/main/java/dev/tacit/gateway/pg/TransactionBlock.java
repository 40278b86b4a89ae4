package dev.tacit.gateway.pg;

import dev.tacit.sql.parse.Parser;
import dev.tacit.sql.syntax.TransactionStatement;
import java.util.function.Consumer;

/**
 * A connection's transaction. As in PostgreSQL, changes that are sent together outside a block have
 * an implicit one, which ends when the client asks whether the gateway is ready.
 */
final class TransactionBlock {
  /** As the protocol has it: I for idle, T in a block, and E in one that has failed. */
  char status = 'I';

  private final Consumer<String> control;
  private final UndoLog undo;
  private final Runnable ended;
  private boolean implicit;

  /**
   * {@code control} runs a statement on the client's transaction, and {@code ended} follows each
   * block.
   */
  TransactionBlock(Consumer<String> control, UndoLog undo, Runnable ended) {
    this.control = control;
    this.undo = undo;
    this.ended = ended;
  }

  void requireUsable(PgSql sql) {
    if (status == 'E' && !sql.tokens.get(0).is("COMMIT", "END", "ROLLBACK", "ABORT")) {
      throw new PgException("25P02", "A statement in this transaction failed. Run ROLLBACK.");
    }
  }

  /** Comes before a change that more statements will follow. */
  void ensure() {
    if (status == 'I' && !implicit) {
      control.accept("BEGIN");
      implicit = true;
    }
  }

  void sync() {
    if (implicit) {
      implicit = false;
      control.accept("COMMIT");
    }
  }

  void failed() {
    if (status == 'I') {
      undo.rollBack(null);
    } else {
      status = 'E';
    }
    if (implicit) {
      implicit = false;
      control.accept("ROLLBACK");
    }
  }

  /** Returns the statement's tag. */
  String run(PgSql sql) {
    TransactionStatement statement = Parser.transaction(sql.text).orElseThrow();
    TransactionStatement.Verb verb = statement.verb();
    if (verb == TransactionStatement.Verb.COMMIT || verb == TransactionStatement.Verb.ROLLBACK) {
      return end(verb == TransactionStatement.Verb.COMMIT && status != 'E');
    }
    control.accept(sql.text);
    if (verb == TransactionStatement.Verb.BEGIN && status == 'I') {
      implicit = false;
      status = 'T';
    } else if (verb == TransactionStatement.Verb.SAVEPOINT) {
      undo.mark(statement.savepoint());
    } else if (verb == TransactionStatement.Verb.RELEASE) {
      undo.release(statement.savepoint());
    } else if (verb == TransactionStatement.Verb.ROLLBACK_TO) {
      undo.rollBack(statement.savepoint());
      status = implicit ? 'I' : 'T';
      return "ROLLBACK";
    }
    return verb.name();
  }

  private String end(boolean commits) {
    if (!commits) {
      undo.rollBack(null);
    }
    status = 'I';
    implicit = false;
    String word = commits ? "COMMIT" : "ROLLBACK";
    control.accept(word);
    ended.run();
    return word;
  }
}
