/** Parses the statements that change a table. */
package dev.tacit.sql.change;
