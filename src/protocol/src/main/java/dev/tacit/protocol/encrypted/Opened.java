package dev.tacit.protocol.encrypted;

/** Names a new reader or upload. */
public record Opened(String id) {}
