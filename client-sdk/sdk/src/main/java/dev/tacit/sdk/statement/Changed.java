package dev.tacit.sdk.statement;

import dev.tacit.sdk.query.Answer;
import org.jspecify.annotations.Nullable;

/**
 * What a change came to.
 *
 * @param rows how many it inserted, updated or deleted
 * @param returned null without RETURNING
 */
public record Changed(long rows, @Nullable Answer returned) {
  static final Changed NOTHING = new Changed(0, null);
}
