/** Has Calcite resolve names and normalize the plan, which then becomes typed blocks. */
package dev.tacit.sql.resolve;
