package dev.tacit.sdk.query;

/** Takes the rows of an answer that come before its last page. */
public interface PageSink {
  /** It must not wait. */
  void put(Answer page);

  /** Whether the next page should wait for the reader. */
  boolean full();
}
