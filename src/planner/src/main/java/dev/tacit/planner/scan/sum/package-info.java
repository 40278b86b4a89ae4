/** Turns group keys into masks, and aggregates into sums that no slot overflows. */
package dev.tacit.planner.scan.sum;
