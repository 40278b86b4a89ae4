/** Layouts that seat the cells of a cube in slots, and look each condition up. */
package dev.tacit.planner.cube.sparse;
