/** JMH benchmarks of planning, encryption and calls into the engine. */
package dev.tacit.bench.micro;
