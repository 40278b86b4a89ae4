/** The mathematics of fetching rows: decoding power sums, and cuckoo hashing. */
package dev.tacit.sdk.retrieval;
