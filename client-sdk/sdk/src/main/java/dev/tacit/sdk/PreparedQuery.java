package dev.tacit.sdk;

import dev.tacit.protocol.error.TacitException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What came of preparing one query.
 *
 * @param cubes the ids of those that serve it, new or not
 * @param refusals why a step on encrypted tables has none
 * @param seconds that its cubes took; the first query's include the read of the tables
 * @param explanation how it runs now; null if it is refused
 * @param failure that refusal
 */
public record PreparedQuery(
    List<String> cubes,
    List<String> refusals,
    double seconds,
    @Nullable Explanation explanation,
    @Nullable TacitException failure) {}
