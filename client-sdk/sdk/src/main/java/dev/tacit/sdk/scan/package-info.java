/** Runs a step on encrypted tables: sends its scans, and turns their sums into groups or rows. */
package dev.tacit.sdk.scan;
