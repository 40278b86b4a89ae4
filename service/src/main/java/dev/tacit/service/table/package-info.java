/** The versions of tables, with their loads, uploads, links and grants. */
package dev.tacit.service.table;
