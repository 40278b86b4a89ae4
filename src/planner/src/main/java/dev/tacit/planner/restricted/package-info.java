/**
 * Plans a template on an aggregates-only table. The plan and its refusals follow from published
 * values and coarse shapes, and the rows are read only once it stands.
 */
package dev.tacit.planner.restricted;
