package dev.tacit.sdk.query;

import dev.tacit.sdk.call.Activity;
import dev.tacit.sdk.finish.Finisher;
import dev.tacit.sql.algebra.Secret;
import dev.tacit.sql.algebra.SortOrder;
import dev.tacit.sql.split.PagedFinish;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** Finishes the parts of an answer in turn, and keeps count for its OFFSET and LIMIT. */
final class AnswerPages {
  private final PagedFinish.@Nullable Window window;
  private final IntFunction<Secret> secrets;
  private final IntFunction<List<List<@Nullable Object>>> wholeSteps;
  private final Activity activity;
  private long toSkip;
  private long toKeep = Long.MAX_VALUE;

  AnswerPages(
      PagedFinish finish,
      IntFunction<Secret> secrets,
      IntFunction<List<List<@Nullable Object>>> wholeSteps,
      Activity activity) {
    this.window = finish.window();
    this.secrets = secrets;
    this.wholeSteps = wholeSteps;
    this.activity = activity;
    if (window != null) {
      SortOrder exact = window.order().exact(secrets);
      toSkip = exact.offset();
      toKeep = Objects.requireNonNullElse(exact.limit(), Long.MAX_VALUE);
    }
  }

  /** Gives the answer's next rows, from a part and a page of its step. */
  void finish(
      PagedFinish.Part part,
      List<List<@Nullable Object>> page,
      Consumer<List<@Nullable Object>> answer) {
    if (toKeep == 0) {
      return;
    }
    Finisher finisher = reading(part.step(), page);
    if (window == null) {
      part.blocks().forEach(block -> finisher.forEach(block, answer));
      return;
    }
    List<List<@Nullable Object>> rows =
        part.blocks().stream().flatMap(block -> finisher.rows(block).stream()).toList();
    List<List<@Nullable Object>> kept = rows.stream().skip(toSkip).limit(toKeep).toList();
    toSkip = Math.max(0, toSkip - rows.size());
    toKeep -= kept.size();
    reading(PagedFinish.WINDOW, kept).forEach(window.above(), answer);
  }

  /** A finisher keeps what it has read, so each page needs its own. */
  private Finisher reading(@Nullable Integer paged, List<List<@Nullable Object>> page) {
    return new Finisher(
        secrets, step -> Objects.equals(paged, step) ? page : wholeSteps.apply(step), activity);
  }
}
