package dev.tacit.planner.cube.design;

import dev.tacit.protocol.circuit.Program;
import dev.tacit.protocol.plan.Round;
import java.util.List;

/**
 * A round as the client sees it, with what the service runs for it.
 *
 * @param programs one for each plaintext modulus
 */
public record Scheduled(Round round, List<Program> programs) {}
