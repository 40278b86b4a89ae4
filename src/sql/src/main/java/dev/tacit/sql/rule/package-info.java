/** The rules that rewrite a query before it is split into steps. */
package dev.tacit.sql.rule;
