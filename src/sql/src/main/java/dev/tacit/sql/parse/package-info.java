/** Turns text into a parse tree, within the limits on its size. */
package dev.tacit.sql.parse;
