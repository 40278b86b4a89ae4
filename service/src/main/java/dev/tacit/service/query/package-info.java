/** Takes rounds and scans as jobs: checks, queues, schedules and runs them. */
package dev.tacit.service.query;
