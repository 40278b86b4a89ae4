/** Benchmarks with their targets, and drills that crash, fill and soak a service. */
package dev.tacit.bench;
