/** What only the owner of a table knows. A plan holds functions of it, and never its values. */
package dev.tacit.planner.scan.owner;
