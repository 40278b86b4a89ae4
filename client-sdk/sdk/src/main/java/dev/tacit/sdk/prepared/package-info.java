/**
 * Runs a step on a prepared cube: makes its rounds, and turns the groups that come back, and the
 * table's log, into the step's rows.
 */
package dev.tacit.sdk.prepared;
