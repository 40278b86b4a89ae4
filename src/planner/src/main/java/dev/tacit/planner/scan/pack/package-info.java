/** Gives a scan its levels, packs its inputs and results, and writes its circuit. */
package dev.tacit.planner.scan.pack;
