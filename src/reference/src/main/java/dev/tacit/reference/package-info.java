/** Plain DuckDB and TPC-H, which tests and benchmarks check answers against. */
package dev.tacit.reference;
