/**
 * Reads delimited text, JSON and Parquet for both kinds of table. A source yields cells as text, a
 * first pass profiles every column to settle its type, and a second pass turns the cells into
 * values.
 */
package dev.tacit.sdk.file;
