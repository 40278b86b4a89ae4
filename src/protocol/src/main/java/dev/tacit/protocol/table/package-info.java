/** Tables, columns, types and values. */
package dev.tacit.protocol.table;
