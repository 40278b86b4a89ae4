/** Runs rules with Calcite's planners. It knows no rule itself. */
package dev.tacit.sql.optimizer;
