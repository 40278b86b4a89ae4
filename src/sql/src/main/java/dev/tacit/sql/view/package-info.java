/** Matches a block with a materialized view, and suggests one. */
package dev.tacit.sql.view;
