package dev.tacit.protocol.circuit;

import java.util.List;

/**
 * One operation on earlier nodes.
 *
 * @param operands for {@link Op#DOT}, the plaintext that multiplies each argument; for {@link
 *     Op#WEIGH}, the number
 * @param scale for an input, a lowering or a weighing, the factor modulo t by which its plaintext
 *     exceeds its value; 0 leaves it to the engine
 */
public record Node(
    Op op, int level, List<Integer> args, List<Integer> operands, int value, long scale) {}
