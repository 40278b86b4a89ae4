/** Checks a template, and has DuckDB aggregate a public table into its cube. */
package dev.tacit.planner.cube;
