/** Takes the constants out of a parse tree, before Calcite can see them. */
package dev.tacit.sql.secret;
