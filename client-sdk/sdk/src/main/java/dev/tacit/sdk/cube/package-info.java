/**
 * Runs a step on public tables: checks the service's plan, lays out the inputs of each round, and
 * reads the replies.
 */
package dev.tacit.sdk.cube;
