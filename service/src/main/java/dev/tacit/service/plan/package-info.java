/** Builds and caches the cubes and plans of templates on public tables. */
package dev.tacit.service.plan;
