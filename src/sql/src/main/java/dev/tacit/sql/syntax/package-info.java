/** The forms of a parse tree that Calcite lacks, and how the grammar builds each form. */
package dev.tacit.sql.syntax;
