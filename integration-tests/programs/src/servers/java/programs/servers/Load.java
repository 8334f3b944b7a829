package programs.servers;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/**
 * Takes a port, a number of connections and a number of rounds. In each round all connections have
 * a request open at once. It prints each with its status.
 */
public final class Load {
  public static void main(String[] arguments) throws Exception {
    int port = Integer.parseInt(arguments[0]);
    int connections = Integer.parseInt(arguments[1]);
    if (arguments[2].equals("http2")) {
      overHttp2(port, connections);
      return;
    }
    Connection[] open = new Connection[connections];
    Arrays.setAll(open, index -> new Connection(port));
    for (int first = 0;
        first < connections * Integer.parseInt(arguments[2]);
        first += connections) {
      for (int index = 0; index < connections; index++) {
        int id = first + index;
        String head = " HTTP/1.1\r\nHost: shop\r\nContent-Length: " + (id % 2 * 3) + "\r\n\r\n";
        open[index].send(title(id) + "?token=hunter2hunter2" + head);
      }
      // A body comes apart from its head.
      for (int index = 0; index < connections; index++) {
        open[index].send((first + index) % 2 == 1 ? "tea" : "");
      }
      for (int index = 0; index < connections; index++) {
        System.out.println(title(first + index) + " " + open[index].status());
        open[index] = open[index].isClosed ? new Connection(port) : open[index];
      }
    }
  }

  /** The first request upgrades the connection, and the others share it. */
  private static void overHttp2(int port, int count) {
    HttpClient client = HttpClient.newHttpClient();
    List<CompletableFuture<HttpResponse<Void>>> answers = new ArrayList<>();
    for (int id = 0; id < count; id++) {
      URI uri = URI.create("http://127.0.0.1:" + port + "/orders/" + id);
      answers.add(
          client.sendAsync(
              HttpRequest.newBuilder(uri).build(), HttpResponse.BodyHandlers.discarding()));
      answers.get(0).join();
    }
    for (int id = 0; id < count; id++) {
      HttpResponse<Void> answer = answers.get(id).join();
      boolean isHttp2 = answer.version() == HttpClient.Version.HTTP_2;
      System.out.println("GET /orders/" + id + " " + (isHttp2 ? answer.statusCode() : 0));
    }
  }

  private static String title(int id) {
    return (id % 2 == 0 ? "GET" : "POST") + " /orders/" + id;
  }

  private static final class Connection {
    private final Socket socket;
    private final BufferedReader answer;
    boolean isClosed;

    Connection(int port) {
      try {
        socket = new Socket(InetAddress.getLoopbackAddress(), port);
        answer =
            new BufferedReader(
                new InputStreamReader(socket.getInputStream(), StandardCharsets.US_ASCII));
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }

    void send(String text) throws IOException {
      socket.getOutputStream().write(text.getBytes(StandardCharsets.US_ASCII));
    }

    /** No answer has a body. */
    String status() throws IOException {
      String status = answer.readLine().split(" ", -1)[1];
      boolean isChunked = false;
      for (String line = answer.readLine(); !line.isEmpty(); line = answer.readLine()) {
        isChunked |= line.endsWith("chunked");
        isClosed |= line.equals("Connection: close");
      }
      for (int line = 0; isChunked && line < 2; line++) {
        answer.readLine();
      }
      return status;
    }
  }
}
