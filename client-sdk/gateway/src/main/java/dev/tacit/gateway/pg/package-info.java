/** Serves PostgreSQL's wire protocol, and the catalog that its tools ask for. */
package dev.tacit.gateway.pg;
