package dev.tacit.files;

/** Which comes first in a date such as 07/01/2021. */
enum DateOrder {
  MONTH_FIRST("month first", "%m/%d/%Y"),
  DAY_FIRST("day first", "%d/%m/%Y");

  private final String words;
  private final String pattern;

  DateOrder(String words, String pattern) {
    this.words = words;
    this.pattern = pattern;
  }

  String option() {
    return "--date-format " + pattern;
  }

  @Override
  public String toString() {
    return words;
  }
}
