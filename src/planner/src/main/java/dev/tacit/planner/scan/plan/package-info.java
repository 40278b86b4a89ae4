/** The finished plan of a step on encrypted tables, as the client runs it. */
package dev.tacit.planner.scan.plan;
