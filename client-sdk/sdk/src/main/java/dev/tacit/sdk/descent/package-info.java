/** Finds the value at a rank, one digit in each round, for MIN, MAX, percentiles and LIMIT. */
package dev.tacit.sdk.descent;
