/** Circuits that compare a group's totals with hidden thresholds, on the service. */
package dev.tacit.planner.cube.gate;
