package dev.tacit.sdk.change;

import dev.tacit.sdk.log.NumberedRow;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What an UPDATE or DELETE does to each row of its table. */
public interface RowEditor {
  /** The columns that it needs of a row. */
  Set<Integer> reads();

  /** The columns that it assigns; none for DELETE. */
  List<Integer> assigned();

  boolean matches(NumberedRow row);

  /** The new value of the nth assigned column, as if the row matched. */
  @Nullable Object value(int nth, NumberedRow row);

  /** Whether that value needs no row. */
  boolean constant(int nth);

  /** About the work for each row. */
  long operations();
}
