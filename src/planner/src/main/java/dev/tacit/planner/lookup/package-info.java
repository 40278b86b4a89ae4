/** Fetches rows of a public table by private information retrieval. */
package dev.tacit.planner.lookup;
