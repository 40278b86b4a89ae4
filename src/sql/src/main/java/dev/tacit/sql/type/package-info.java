/** Casts, time zones and the arithmetic of doubles, as PostgreSQL has them. */
package dev.tacit.sql.type;
