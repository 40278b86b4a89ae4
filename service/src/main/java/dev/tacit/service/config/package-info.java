/** The service's settings, and the budget of memory that follows from them. */
package dev.tacit.service.config;
