package dev.tacit.protocol.plan;

import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.SettingOffer;
import dev.tacit.protocol.error.TacitException;
import java.util.List;

/** The stated limits. The planner refuses to pass them, and the client refuses a plan that does. */
public final class Limits {
  public static final int SQL_CHARACTERS = 1 << 20;
  public static final int CUBE_CELLS = 8_000_000;
  public static final int GROUPS = 1 << 20;
  public static final int PUBLIC_GROUPS = 1 << 22;
  public static final int ROWS = 1 << 16;
  public static final int DEFAULT_ROWS = 1000;
  public static final int LISTED_ROWS = 4096;
  public static final int STEPS = 64;
  public static final int ROUNDS = 128;
  public static final int TEST_POINTS = 1 << 20;
  public static final int NARROWED_TEST_POINTS = 1 << 17;
  public static final long CLIENT_ROWS = 100_000_000;
  public static final int TABULATION_POINTS = 1 << 22;
  public static final long DICTIONARY_BYTES = 100_000_000;

  /** Each round of a plan has its own copy of the dictionaries that it compares. */
  public static final long PLAN_DICTIONARY_BYTES = 350_000_000;

  public static final long HASH_TABLE_BYTES = 32_000_000;
  public static final long REQUEST_BYTES = 128_000_000;
  public static final long REPLY_BYTES = 128_000_000;
  public static final long KEY_BYTES = 320_000_000;
  public static final long WORKING_MEMORY = 1_200_000_000;
  public static final long CACHE_BYTES = 2_400_000_000L;
  public static final long SCAN_MEMORY = 3_400_000_000L;
  public static final long SEALED_BYTES = 1 << 28;
  public static final int PAGES_BYTES = 16_000_000;
  public static final long LOG_BYTES = 1 << 26;
  public static final long PREPARED_BYTES = 4_000_000_000L;
  public static final int CPU_SECONDS = 1800;

  private Limits() {}

  /** The refusal of a row cap above {@link #ROWS}. */
  public static TacitException tooManyRows() {
    return new TacitException(
            ErrorCode.LIMIT_EXCEEDED,
            "The query may return more than the limit of "
                + ROWS
                + " rows. Lower its LIMIT and OFFSET.")
        .offering(List.of(SettingOffer.LOWER_ROW_CAP, SettingOffer.STREAM));
  }

  /** The refusal of more pages than a client can hold, for a finish that needs them all. */
  public static TacitException tooManyGathered() {
    return new TacitException(
        ErrorCode.LIMIT_EXCEEDED,
        "The client must hold all matching rows to finish the query, and the limit is "
            + CUBE_CELLS
            + ". Narrow the query, or leave out its ORDER BY.");
  }

  public static TacitException tooManySteps() {
    return new TacitException(
        ErrorCode.LIMIT_EXCEEDED,
        "The query needs over "
            + STEPS
            + " steps. Use fewer subqueries, CASE conditions and order statistics, or make a"
            + " condition PUBLIC(...).");
  }
}
