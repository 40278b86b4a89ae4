package dev.tacit.sdk.finish;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tacit.protocol.plan.Limits;
import dev.tacit.sdk.call.Activity;
import dev.tacit.sql.algebra.Block;
import dev.tacit.sql.algebra.Builtin;
import dev.tacit.sql.algebra.Expr;
import dev.tacit.sql.algebra.Secret;
import dev.tacit.sql.algebra.SortOrder;
import dev.tacit.sql.algebra.Typing;
import java.math.BigDecimal;
import java.util.Collections;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class FinisherTest {
  private static final Expr NUMBER = Typing.integer(0);

  @Test
  void aStepTooLargeToHoldPassesThroughAUnionAJoinAndATopK() {
    List<List<Object>> small = List.of(List.of(BigDecimal.ONE), List.of(BigDecimal.TEN));
    List<List<Object>> large = Collections.nCopies(Limits.CUBE_CELLS + 1, small.get(1));
    Block.Leaf united =
        new Block.United(3, List.of(Block.over(new Block.Fetched(2, 1, false), List.of(NUMBER))));
    Block join =
        new Block(
            Block.Joined.cross(new Block.Fetched(1, 0, false), united),
            List.of(Typing.call(Builtin.EQUAL, column(1), column(3))),
            List.of(column(1)),
            null);
    SortOrder firstTwo = new SortOrder(List.of(new SortOrder.Key(0, false, false)), 0, 2L);
    Finisher finisher =
        new Finisher(List.<Secret>of()::get, step -> step == 0 ? small : large, new Activity());

    assertThat(finisher.rows(Block.over(new Block.Sorted(4, join, firstTwo), List.of(NUMBER))))
        .containsExactly(small.get(1), small.get(1));
  }

  @Test
  void onlyWorkPastOnePassOverTheStepsIsLimited() {
    Budget budget = new Budget(new Activity());
    for (long row = 0; row < Limits.CLIENT_ROWS; row++) {
      if (row % 16 == 0) {
        budget.allowForRowOfAStep();
      }
      budget.visit();
      budget.visit();
    }
    assertThatThrownBy(
            () -> LongStream.range(0, 2 * Limits.CLIENT_ROWS).forEach(i -> budget.visit()))
        .hasMessageContaining("by equality");
  }

  private static Expr column(int source) {
    return Expr.ColumnRef.to(source, 0, NUMBER);
  }
}
