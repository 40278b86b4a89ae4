package dev.tacit.protocol.circuit;

import java.util.List;

/**
 * One operation on earlier nodes.
 *
 * @param operands for {@link Op#DOT}, the plaintext that multiplies each argument
 * @param scale for an input or a lowering, the factor modulo t by which its plaintext exceeds its
 *     value; 0 leaves it to the engine
 */
public record Node(
    Op op, int level, List<Integer> args, List<Integer> operands, int value, long scale) {}
