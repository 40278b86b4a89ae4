package dev.tacit.gateway.pg;

import com.google.common.util.concurrent.ThreadFactoryBuilder;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.tacit.gateway.user.Actions;
import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import java.io.Closeable;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;

/** Listens for clients of PostgreSQL's protocol, version 3.0, and gives each a thread. */
public final class PostgresServer implements AutoCloseable {
  private static final int MOST_SESSIONS = 200;

  /** The rest are logins, and cancel requests, which a full house must not keep out. */
  private static final int MOST_SOCKETS = 400;

  private static final int LOGIN_SECONDS = 30;

  private final ServerSocket listener;
  private final @Nullable Supplier<SSLContext> tls;
  private final Actions actions;
  private final ReplicaLocks replicas;
  private final AdvisoryLocks locks;
  private final Set<Socket> sockets = ConcurrentHashMap.newKeySet();
  private final Set<Socket> sessions = ConcurrentHashMap.newKeySet();
  private final Map<Long, Executor> cancellable = new ConcurrentHashMap<>();
  private final ExecutorService threads =
      Executors.newCachedThreadPool(
          new ThreadFactoryBuilder().setNameFormat("tacit-postgres-%d").setDaemon(true).build());

  public PostgresServer(
      InetSocketAddress address, @Nullable Supplier<SSLContext> tls, Actions actions, Path home) {
    this.tls = tls;
    this.actions = actions;
    try {
      listener = new ServerSocket(address.getPort(), MOST_SESSIONS, address.getAddress());
    } catch (IOException e) {
      throw new TacitException(
          ErrorCode.CONFIGURATION,
          "Cannot listen on port " + address.getPort() + ". Choose another --postgres-port.",
          e);
    }
    replicas = new ReplicaLocks(home);
    locks = new AdvisoryLocks(replicas);
    threads.execute(this::accept);
  }

  public int port() {
    return listener.getLocalPort();
  }

  private void accept() {
    while (!listener.isClosed()) {
      try {
        Socket socket = listener.accept();
        sockets.add(socket);
        if (sockets.size() > MOST_SOCKETS || listener.isClosed()) {
          drop(socket);
        } else {
          threads.execute(() -> serve(socket));
        }
      } catch (IOException | RejectedExecutionException e) {
        // The listener is closed, or the process is out of descriptors for now.
        Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(100));
      }
    }
  }

  private void serve(Socket socket) {
    CompletableFuture.delayedExecutor(LOGIN_SECONDS, TimeUnit.SECONDS)
        .execute(
            () -> {
              if (!sessions.contains(socket)) {
                drop(socket);
              }
            });
    try {
      socket.setTcpNoDelay(true);
      socket.setKeepAlive(true);
      new Connection(socket, tls == null ? null : tls.get(), actions, cancellable, locks)
          .serve(() -> admit(socket));
    } catch (IOException e) {
      // The client has left.
    } finally {
      drop(socket);
    }
  }

  private void admit(Socket socket) {
    sessions.add(socket);
    if (sessions.size() > MOST_SESSIONS) {
      throw new PgException(
          "53300", "The gateway has " + MOST_SESSIONS + " connections. Close some, or use a pool.");
    }
  }

  private void drop(Socket socket) {
    sockets.remove(socket);
    sessions.remove(socket);
    closeQuietly(socket);
  }

  private static void closeQuietly(Closeable resource) {
    try {
      resource.close();
    } catch (IOException e) {
      // Nothing is left to save.
    }
  }

  @Override
  public void close() {
    closeQuietly(listener);
    closeQuietly(replicas);
    sockets.forEach(this::drop);
    threads.shutdown();
  }
}
