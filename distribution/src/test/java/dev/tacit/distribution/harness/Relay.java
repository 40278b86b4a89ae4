package dev.tacit.distribution.harness;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** Passes TCP on to a server of the test's own, and can be cut to make an outage. */
public final class Relay implements AutoCloseable {
  private final ServerSocket listener = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
  private final Set<Socket> sockets = ConcurrentHashMap.newKeySet();
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private volatile boolean cut;

  public Relay(InetSocketAddress server) throws IOException {
    threads.execute(
        () -> {
          while (!listener.isClosed()) {
            try {
              Socket near = listener.accept();
              if (cut) {
                near.close();
                continue;
              }
              Socket far = new Socket(server.getAddress(), server.getPort());
              threads.execute(() -> pass(near, far));
              threads.execute(() -> pass(far, near));
            } catch (IOException e) {
              // The relay is closed, or the server is not up yet.
            }
          }
        });
  }

  public String address() {
    return "127.0.0.1:" + listener.getLocalPort();
  }

  public void cut() throws IOException {
    cut = true;
    for (Socket socket : sockets) {
      socket.close();
    }
  }

  public void mend() {
    cut = false;
  }

  private void pass(Socket from, Socket to) {
    sockets.add(from);
    try (from;
        to) {
      to.setTcpNoDelay(true);
      from.getInputStream().transferTo(to.getOutputStream());
    } catch (IOException e) {
      // Either end has gone, and both are closed.
    }
    sockets.remove(from);
  }

  @Override
  public void close() throws IOException {
    listener.close();
    cut();
    threads.shutdownNow();
  }
}
