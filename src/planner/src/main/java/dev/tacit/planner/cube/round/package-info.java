/** The rules for a cube, and the choice of its circuit. */
package dev.tacit.planner.cube.round;
