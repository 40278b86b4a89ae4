/** Enforces keys, references and checks on the rows that a statement adds and removes. */
package dev.tacit.sdk.constraint;
