package dev.tacit.protocol.table;

/**
 * How a table is encrypted.
 *
 * @param keyId the secret key that alone can read it
 * @param depth the products that a query may chain; each adds to the size of the table
 */
public record Encryption(String keyId, String ring, int depth) {}
