/** The scalar functions, one entry each. */
package dev.tacit.sql.function;
