/**
 * Cubes that an owner prepares from encrypted tables: what one holds, how it is laid over planes,
 * and which steps it serves. The circuits are those of public tables, with planes for operands.
 */
package dev.tacit.planner.prepared;
