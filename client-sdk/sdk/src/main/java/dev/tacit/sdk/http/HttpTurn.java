package dev.tacit.sdk.http;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.tacit.protocol.encrypted.TurnRequest;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.sdk.call.Activity;
import dev.tacit.sdk.http.Transport.Request;
import dev.tacit.sdk.vault.Seal;
import dev.tacit.sdk.vault.Store;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CountDownLatch;

/** A turn, which is asked for again and again so that it ends soon after its client does. */
final class HttpTurn implements Store.Turn {
  private final String id = Seal.randomId();
  private final Api api;
  private final Request request;
  private final CountDownLatch closed = new CountDownLatch(1);

  private HttpTurn(Api api, Set<String> tables) {
    this.api = api;
    this.request = Request.of("PUT", "/turns/" + id).json(new TurnRequest(List.copyOf(tables)));
  }

  static HttpTurn await(Api api, Set<String> tables, Duration longest, Activity activity) {
    HttpTurn turn = new HttpTurn(api, tables);
    try {
      do {
        activity.checkWanted();
      } while (!api.send(turn.request, activity).json(Boolean.class));
    } catch (RuntimeException e) {
      turn.close();
      throw e;
    }
    Thread keeper = new Thread(() -> turn.keep(Instant.now().plus(longest)), "tacit-turn");
    keeper.setDaemon(true);
    keeper.start();
    return turn;
  }

  private void keep(Instant end) {
    while (!Uninterruptibles.awaitUninterruptibly(closed, TurnRequest.LIFE.dividedBy(3))
        && Instant.now().isBefore(end)) {
      renew();
    }
    close();
  }

  /** It must not cross the request that ends the turn, or it would begin another. */
  private synchronized void renew() {
    try {
      if (closed.getCount() > 0) {
        api.send(request.repeated(Transport.Repeat.BRIEFLY), new Activity());
      }
    } catch (TacitException e) {
      // Without its turn a commit may lose a race, but is as safe.
    }
  }

  @Override
  public String id() {
    return id;
  }

  @Override
  public synchronized void close() {
    if (closed.getCount() > 0) {
      closed.countDown();
      api.release("/turns/" + id);
    }
  }
}
