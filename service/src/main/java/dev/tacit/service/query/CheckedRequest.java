package dev.tacit.service.query;

/**
 * A checked request that is not yet a job.
 *
 * @param replica the one that must run it
 * @param start what must be durable before it runs
 */
record CheckedRequest(Ticket ticket, String replica, Runnable start) {}
