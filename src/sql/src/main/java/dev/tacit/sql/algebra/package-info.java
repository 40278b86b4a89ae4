/** Typed expressions and blocks: their meaning, their values and their SQL. */
package dev.tacit.sql.algebra;
