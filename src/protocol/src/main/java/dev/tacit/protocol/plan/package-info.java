/** The plan of a step on public tables, as the service sends it. */
package dev.tacit.protocol.plan;
