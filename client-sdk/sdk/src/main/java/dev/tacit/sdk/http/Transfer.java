package dev.tacit.sdk.http;

import com.google.common.base.Throwables;
import com.google.common.primitives.Bytes;
import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.plan.Limits;
import dev.tacit.sdk.call.Activity;
import java.io.IOException;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.net.http.HttpTimeoutException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Flow;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/**
 * One request and its reply, given up when bytes stop moving or the caller cancels. The JDK's own
 * timeout ends at the reply's headers, and its body stream ignores interrupts.
 */
final class Transfer {
  private static final long MAX_REPLY_BYTES = Limits.SEALED_BYTES + Limits.REPLY_BYTES;
  private static final long POLL_MILLIS = 50;

  /** Less than this is no progress, so a trickle cannot hold a caller either. */
  private static final int PROGRESS_BYTES = 4096;

  private final Duration silence;
  private final Duration work;
  private final List<byte[]> received = new ArrayList<>();
  private long receivedBytes;
  private long sentBytes;
  private long bytesAtProgress;
  private long progressAt = System.nanoTime();
  private boolean answered;

  /** Says that the service stopped, as against being out of reach. */
  static final class Stalled extends HttpTimeoutException {
    private static final long serialVersionUID = 1L;

    Stalled(Duration waited) {
      super("nothing moved for " + waited.toSeconds() + " s");
    }
  }

  /**
   * @param silence how long bytes may stand still
   * @param work how much longer the reply may take to begin
   */
  Transfer(Duration silence, Duration work) {
    this.silence = silence;
    this.work = work;
  }

  /** The body of a request, which counts as progress as it leaves. */
  HttpRequest.BodyPublisher watch(HttpRequest.BodyPublisher body) {
    return body.contentLength() == 0
        ? body
        : HttpRequest.BodyPublishers.fromPublisher(
            socket -> body.subscribe(new Counting(socket)), body.contentLength());
  }

  /** {@code grace} is how long it goes on after a cancel. Giving up closes the connection. */
  HttpResponse<Void> run(HttpClient http, HttpRequest request, Duration grace, Activity activity)
      throws IOException, InterruptedException {
    CompletableFuture<HttpResponse<Void>> response =
        http.sendAsync(
            request,
            head -> {
              begin();
              return HttpResponse.BodySubscribers.ofByteArrayConsumer(this::receive);
            });
    try {
      for (long graceMillis = grace.toMillis(); ; ) {
        try {
          return response.get(POLL_MILLIS, TimeUnit.MILLISECONDS);
        } catch (TimeoutException e) {
          graceMillis -= activity.cancelled() ? POLL_MILLIS : 0;
          if (graceMillis < 0) {
            activity.checkWanted();
          }
          requireProgress();
        }
      }
    } catch (ExecutionException e) {
      Throwable cause = Objects.requireNonNull(e.getCause());
      Throwables.throwIfInstanceOf(cause, Error.class);
      Throwables.throwIfInstanceOf(cause, IOException.class);
      throw new IOException(cause);
    } finally {
      response.cancel(true);
    }
  }

  /** Whether the reply has begun. */
  synchronized boolean answered() {
    return answered;
  }

  synchronized byte[] body() {
    requireBounded();
    return Bytes.concat(received.toArray(byte[][]::new));
  }

  private synchronized void begin() {
    answered = true;
    progressAt = System.nanoTime();
  }

  private synchronized void receive(Optional<byte[]> part) {
    receivedBytes += part.map(bytes -> bytes.length).orElse(0);
    part.filter(bytes -> receivedBytes <= MAX_REPLY_BYTES).ifPresent(received::add);
    moved();
  }

  private synchronized void sent(int bytes) {
    sentBytes += bytes;
    moved();
  }

  private void moved() {
    if (sentBytes + receivedBytes - bytesAtProgress >= PROGRESS_BYTES) {
      bytesAtProgress = sentBytes + receivedBytes;
      progressAt = System.nanoTime();
    }
  }

  private synchronized void requireProgress() throws Stalled {
    requireBounded();
    Duration limit = answered ? silence : silence.plus(work);
    if (System.nanoTime() - progressAt > limit.toNanos()) {
      throw new Stalled(limit);
    }
  }

  private void requireBounded() {
    if (receivedBytes > MAX_REPLY_BYTES) {
      throw new TacitException(
          ErrorCode.BAD_REPLY,
          "The reply is past the limit of "
              + MAX_REPLY_BYTES / 1_000_000
              + " MB. Check that TACIT_URL names a Tacit service.");
    }
  }

  private final class Counting implements Flow.Subscriber<ByteBuffer> {
    private final Flow.Subscriber<? super ByteBuffer> socket;

    Counting(Flow.Subscriber<? super ByteBuffer> socket) {
      this.socket = socket;
    }

    @Override
    public void onSubscribe(Flow.Subscription subscription) {
      socket.onSubscribe(subscription);
    }

    @Override
    public void onNext(ByteBuffer bytes) {
      sent(bytes.remaining());
      socket.onNext(bytes);
    }

    @Override
    public void onError(Throwable failure) {
      socket.onError(failure);
    }

    @Override
    public void onComplete() {
      socket.onComplete();
    }
  }
}
