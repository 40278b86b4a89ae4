package dev.tacit.protocol.circuit;

import java.util.List;

/**
 * One operation on earlier nodes.
 *
 * @param operands for {@link Op#DOT}, the plaintext that multiplies each argument
 */
public record Node(Op op, int level, List<Integer> args, List<Integer> operands, int value) {}
