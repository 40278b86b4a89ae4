package dev.tacit.protocol.table;

import java.time.Instant;
import java.time.LocalDateTime;

/**
 * A bound TIMESTAMP that also knows its instant, as JDBC's {@code Timestamp} does. It becomes that
 * instant where it meets a TIMESTAMPTZ, whatever the session's zone is.
 */
public record Moment(LocalDateTime clock, Instant instant) {}
