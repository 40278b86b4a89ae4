/** The rules for a scan, and the choice among its layouts. */
package dev.tacit.planner.scan.rule;
