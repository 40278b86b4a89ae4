package dev.tacit.protocol.admin;

import org.jspecify.annotations.Nullable;

/**
 * Asks for an API token.
 *
 * @param name who it is for; tokens of one name are one identity
 * @param days how long it lasts; null for no end
 */
public record TokenRequest(String name, AccessRole role, @Nullable Integer days) {}
