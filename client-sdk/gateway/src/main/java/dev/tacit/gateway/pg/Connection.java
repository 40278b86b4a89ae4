package dev.tacit.gateway.pg;

import dev.tacit.gateway.user.Actions;
import dev.tacit.gateway.user.Caller;
import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.security.SecureRandom;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLSocket;
import org.jspecify.annotations.Nullable;

/** Takes a new socket through TLS and the login to a session, or delivers its cancel request. */
final class Connection {
  private static final int VERSION_3 = 3 << 16;
  private static final int LOOK_AHEAD = 1 << 16;
  private static final int CANCEL_REQUEST = 80_877_102;
  private static final int TLS_REQUEST = 80_877_103;
  private static final int GSS_REQUEST = 80_877_104;
  private static final int ASK_FOR_PASSWORD = 3;
  private static final int LONGEST_BEFORE_LOGIN = 10_000;
  private static final SecureRandom RANDOM = new SecureRandom();

  private final @Nullable SSLContext tls;
  private final Actions actions;
  private final Map<Long, Executor> cancellable;
  private final AdvisoryLocks locks;
  private final Replies replies = new Replies();
  private Socket socket;

  Connection(
      Socket socket,
      @Nullable SSLContext tls,
      Actions actions,
      Map<Long, Executor> cancellable,
      AdvisoryLocks locks) {
    this.locks = locks;
    this.socket = socket;
    this.tls = tls;
    this.actions = actions;
    this.cancellable = cancellable;
  }

  /** {@code admit} is called once the user is known, and may refuse. */
  void serve(Runnable admit) throws IOException {
    try {
      start(admit);
    } catch (RuntimeException | OutOfMemoryError e) {
      PgException failure = PgException.of(e);
      replies.fatal(failure);
      flush();
    } finally {
      socket.close();
    }
  }

  private void start(Runnable admit) throws IOException {
    // With no buffer, no byte that came before TLS can be taken for one that came under it.
    for (int tries = 0; tries < 3; tries++) {
      Message first =
          Message.read(' ', new DataInputStream(socket.getInputStream()), LONGEST_BEFORE_LOGIN);
      int code = first.int32();
      if (code == CANCEL_REQUEST) {
        long key = ((long) first.int32() << Integer.SIZE) | Integer.toUnsignedLong(first.int32());
        Optional.ofNullable(cancellable.get(key)).ifPresent(Executor::cancel);
        return;
      } else if (code == TLS_REQUEST && tls != null && !(socket instanceof SSLSocket)) {
        socket.getOutputStream().write('S');
        socket = tls.getSocketFactory().createSocket(socket, null, true);
      } else if (code == TLS_REQUEST || code == GSS_REQUEST) {
        socket.getOutputStream().write('N');
      } else if (code >> 16 == VERSION_3 >> 16) {
        logIn(first, code != VERSION_3, admit);
        return;
      } else {
        break;
      }
    }
    throw PgException.violation();
  }

  private void logIn(Message startup, boolean laterVersion, Runnable admit) throws IOException {
    if (tls != null && !(socket instanceof SSLSocket)) {
      throw new PgException("28000", "The gateway requires TLS. Connect with sslmode=verify-full.");
    }
    Map<String, String> parameters = new HashMap<>();
    for (String name = startup.text(); !name.isEmpty(); name = startup.text()) {
      parameters.put(name, startup.text());
    }
    List<String> extensions =
        parameters.keySet().stream().filter(name -> name.startsWith("_pq_.")).toList();
    if (laterVersion || !extensions.isEmpty()) {
      replies.negotiate(extensions);
    }
    replies.send('R', ASK_FOR_PASSWORD);
    flush();
    DataInputStream in = new DataInputStream(new BufferedInputStream(socket.getInputStream()));
    Message password = Message.read(in, LONGEST_BEFORE_LOGIN);
    if (password.type != 'p') {
      throw PgException.violation();
    }
    Caller caller =
        actions.logIn(
            parameters.getOrDefault("user", ""),
            password.text(),
            "postgres",
            socket.getInetAddress().getHostAddress());
    admit.run();
    long key = RANDOM.nextLong() >>> 1;
    Login login =
        new Login(
            caller, parameters.getOrDefault("database", "tacit"), (int) (key >>> Integer.SIZE));
    Session session =
        new Session(
            actions,
            new Variables(login, parameters, actions.timeZone(), actions.maxRead()),
            locks.connect(),
            new Session.Wire(in, socket.getOutputStream(), replies, () -> closed(in)));
    replies.send('R', 0);
    Variables.FIXED.forEach(replies::parameter);
    replies.parameter("session_authorization", login.user());
    replies.send('K', login.processId(), (int) key);
    cancellable.put(key, session.executor);
    try {
      session.serve();
    } finally {
      cancellable.remove(key);
    }
  }

  /** Looks past the messages that wait for their turn, and leaves them unread. */
  private boolean closed(DataInputStream in) {
    try {
      int patience = socket.getSoTimeout();
      socket.setSoTimeout(1);
      in.mark(LOOK_AHEAD);
      try {
        return in.readNBytes(LOOK_AHEAD).length < LOOK_AHEAD;
      } catch (SocketTimeoutException open) {
        return false;
      } finally {
        in.reset();
        socket.setSoTimeout(patience);
      }
    } catch (IOException broken) {
      return true;
    }
  }

  private void flush() throws IOException {
    socket.getOutputStream().write(replies.take());
  }
}
