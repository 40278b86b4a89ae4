/** The result of planning a scan: a plan, or the obstacle to one. */
package dev.tacit.planner.scan.outcome;
