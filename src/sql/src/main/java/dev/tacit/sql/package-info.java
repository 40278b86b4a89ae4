/** Takes SQL to steps: parse, take out the secrets, resolve, rewrite by rules, and split. */
package dev.tacit.sql;
