package dev.tacit.protocol.encrypted;

/** Names a new upload. */
public record Opened(String id) {}
