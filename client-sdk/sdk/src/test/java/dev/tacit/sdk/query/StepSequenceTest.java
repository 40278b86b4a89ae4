package dev.tacit.sdk.query;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.plan.AccessPath;
import dev.tacit.protocol.plan.Explained;
import dev.tacit.protocol.table.Column;
import dev.tacit.protocol.table.DataType;
import dev.tacit.protocol.table.Snapshot;
import dev.tacit.protocol.table.TableInfo;
import dev.tacit.sdk.call.Activity;
import dev.tacit.sdk.step.DeferredFailure;
import dev.tacit.sdk.step.ExplainedStep;
import dev.tacit.sdk.step.Pages;
import dev.tacit.sdk.step.StepRun;
import dev.tacit.sdk.trust.Corruption;
import dev.tacit.sdk.trust.HaltedKeys;
import dev.tacit.sdk.trust.TrustRecords;
import dev.tacit.sql.algebra.Secret;
import dev.tacit.sql.resolve.Parsed;
import dev.tacit.sql.split.Query;
import dev.tacit.sql.split.Splitter;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class StepSequenceTest {
  private static final Query TWO_STEPS =
      Splitter.split(
          Parsed.query("SELECT SUM(x) FROM t UNION ALL SELECT MAX(x) FROM t", List.of())
              .resolve(
                  new Snapshot(
                      List.of(
                          new TableInfo(
                              "t", 1, 9, List.of(new Column("x", DataType.BIGINT, false)))))));

  private final List<String> events = new ArrayList<>();
  private final HaltedKeys halts = new HaltedKeys(new TrustRecords.Volatile());

  /** The runner lets go of its reader between the exchange and the answer. */
  @Test
  void noRowIsDecodedUntilTheAnswerIsAskedFor() {
    Supplier<?> answer = exchange(() -> {}, () -> {});
    assertThat(events).containsExactly("request", "request");
    assertThat(answer.get()).hasToString("[[null], [null]]");
    assertThat(events).containsExactly("request", "request", "decode", "decode");
  }

  @Test
  void aCorruptReplyStopsTheKeyThoughALaterRoundAsksForARepeat() {
    Supplier<?> answer =
        exchange(
            () -> {
              throw Corruption.of("is forged");
            },
            () -> {
              throw TableInfo.changed("t");
            });
    assertThatThrownBy(answer::get).extracting("code").isEqualTo(ErrorCode.CORRUPT_REPLY);
    assertThatThrownBy(() -> exchange(() -> {}, () -> {})).hasMessageContaining("tacit trust t");
    assertThat(events).containsExactly("request", "request");
  }

  @Test
  void rowsThatMakeNoSenseAfterAFailedConstantStopNoKey() {
    TacitException failure = new TacitException(ErrorCode.ARITHMETIC, "Division by zero.");
    DeferredFailure deferred = new DeferredFailure();
    deferred.inputs(
        () -> {
          throw failure;
        });
    deferred.attempt(
        () -> {
          throw Corruption.contradiction();
        },
        List.of());
    assertThatThrownBy(deferred::raise).isSameAs(failure);
    assertThat(deferred.corruption()).isEmpty();
  }

  private Supplier<?> exchange(Runnable... replies) {
    assertThat(TWO_STEPS.steps()).hasSameSizeAs(replies);
    List<StepRun> steps = Stream.of(replies).<StepRun>map(Scripted::new).toList();
    return new StepSequence(TWO_STEPS, steps, List.of(), halts, new Activity()).exchange(null);
  }

  private final class Scripted implements StepRun {
    @Override
    public AccessPath path() {
      return AccessPath.PUBLIC;
    }

    @Override
    public Explained optimization() {
      throw new AssertionError("a run explains nothing");
    }

    private final Runnable reply;

    Scripted(Runnable reply) {
      this.reply = reply;
    }

    @Override
    public Pages pages(IntFunction<Secret> secrets, DeferredFailure deferred) {
      return Pages.one(() -> exchange(deferred));
    }

    private Supplier<List<List<Object>>> exchange(DeferredFailure deferred) {
      events.add("request");
      deferred.unlessCorrupt(
          () -> {
            reply.run();
            return true;
          },
          false);
      return () -> {
        events.add("decode");
        return List.of();
      };
    }

    @Override
    public Stream<String> keys() {
      return Stream.of("key");
    }

    @Override
    public long mostRows() {
      return 1;
    }

    @Override
    public int rounds() {
      return 1;
    }

    @Override
    public void uploadKeys() {}

    @Override
    public ExplainedStep explain(Map<String, Long> keys) {
      throw new UnsupportedOperationException();
    }
  }
}
