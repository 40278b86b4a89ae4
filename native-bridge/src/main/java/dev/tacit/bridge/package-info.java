/** Loads the Go engine, and holds its objects by handle. */
package dev.tacit.bridge;
