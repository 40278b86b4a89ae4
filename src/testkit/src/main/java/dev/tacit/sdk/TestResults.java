package dev.tacit.sdk;

import dev.tacit.sdk.call.Activity;
import dev.tacit.sdk.query.Answer;
import dev.tacit.sdk.query.ExplainedQuery;

/** Gives the test kit the SDK's own conversions, which only this package can reach. */
public final class TestResults {
  private TestResults() {}

  public static QueryResult of(Answer answer, Activity activity) {
    return ApiTypes.result(answer, activity);
  }

  public static Explanation of(ExplainedQuery query) {
    return ApiTypes.explanation(query);
  }
}
