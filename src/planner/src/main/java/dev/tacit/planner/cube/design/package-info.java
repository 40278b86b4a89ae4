/** What all layouts of a cube share: their formulas, and how they are priced. */
package dev.tacit.planner.cube.design;
