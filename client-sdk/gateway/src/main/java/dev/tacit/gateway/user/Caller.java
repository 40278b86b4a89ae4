package dev.tacit.gateway.user;

/**
 * The source of a request.
 *
 * @param via the protocol
 */
public record Caller(User user, String via, String address) {}
