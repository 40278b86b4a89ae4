/** Runs the statements that define tables and change their rows, within a transaction. */
package dev.tacit.sdk.statement;
