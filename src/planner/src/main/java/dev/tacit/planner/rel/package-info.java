/** What Calcite needs to price any circuit: its operators, its depth and its cost. */
package dev.tacit.planner.rel;
