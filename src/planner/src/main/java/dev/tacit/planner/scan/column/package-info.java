/** The planes of an encrypted table, and arithmetic on them before it has levels. */
package dev.tacit.planner.scan.column;
