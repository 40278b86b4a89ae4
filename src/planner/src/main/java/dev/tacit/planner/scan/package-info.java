/** Plans the steps of a query on encrypted tables, from their public shapes. */
package dev.tacit.planner.scan;
