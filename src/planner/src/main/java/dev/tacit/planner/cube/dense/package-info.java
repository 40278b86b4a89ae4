/** Layouts that contract a cube as a matrix. */
package dev.tacit.planner.cube.dense;
