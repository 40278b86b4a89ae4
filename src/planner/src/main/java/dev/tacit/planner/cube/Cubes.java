package dev.tacit.planner.cube;

import dev.tacit.protocol.plan.Domain;
import dev.tacit.protocol.plan.Plan;
import java.math.BigInteger;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The cubes of a template, one for each round but a fetch.
 *
 * @param groups how many groups the plan numbers, those that no row has included
 * @param stock the rows to fetch from, if the template returns rows
 * @param hiddenKeys the code of each group, if the template sums and a group's number is not its
 *     code
 */
public record Cubes(
    int groups,
    List<Domain.Ordered> keys,
    int keyLimbBits,
    Plan.@Nullable Descent descent,
    List<Cube> rounds,
    @Nullable RowBuckets stock,
    List<BigInteger> hiddenKeys) {}
