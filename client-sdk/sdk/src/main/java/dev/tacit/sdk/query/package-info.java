/** Takes a statement through its steps: splits it, gets their plans, runs them and finishes. */
package dev.tacit.sdk.query;
