/**
 * Reads delimited text, JSON and Parquet. A source yields cells as text, a first pass settles each
 * column's type, and a second pass turns the cells into values.
 */
package dev.tacit.files;
