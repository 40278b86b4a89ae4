/** Splits a query into steps for the service and a finish for the client. */
package dev.tacit.sql.split;
