/** Turns conditions into masks, which are 1 on the rows that match. */
package dev.tacit.planner.scan.mask;
