package dev.tacit.protocol.encrypted;

import java.util.Map;

/** The versions of the encrypted tables that a reader holds, by name. */
public record Versions(Map<String, Long> tables) {}
