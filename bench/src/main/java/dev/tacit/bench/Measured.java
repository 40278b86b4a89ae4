package dev.tacit.bench;

/**
 * One query from end to end.
 *
 * @param peakBytes the most resident memory that its service had, over all the queries that it ran
 */
record Measured(String name, Series series, long peakBytes) {}
