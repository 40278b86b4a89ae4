/** The JDBC driver, which adapts the SDK to Avatica. */
package dev.tacit.jdbc;
