package dev.tacit.protocol.table;

/** A column of a table. */
public record Column(String name, DataType type, boolean nullable) {}
