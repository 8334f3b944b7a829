package programs.async;

import java.net.URI;
import java.net.URLConnection;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import okhttp3.OkHttpClient;
import okhttp3.Request;
import okhttp3.Response;

/** Takes a port, and asks for each further argument in the way that this names. */
public class PriceClient {
  private static final String TRACE = "00-0af7651916cd43dd8448eb211c80319c-b7ad6b716920333";

  static String ask(String way, URI uri) throws Exception {
    if (way.equals("connection")) {
      URLConnection connection = uri.toURL().openConnection();
      connection.setRequestProperty("TraceParent", TRACE + "1-01");
      return new String(connection.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
    }
    if (way.equals("okhttp")) {
      Request request =
          new Request.Builder().url(uri.toString()).header("traceparent", TRACE + "2-01").build();
      try (Response response = new OkHttpClient().newCall(request).execute()) {
        return response.body().string();
      }
    }
    HttpRequest.Builder request = HttpRequest.newBuilder(uri).version(HttpClient.Version.HTTP_1_1);
    if (way.equals("header")) {
      request.header("traceparent", TRACE + "3-01");
    }
    return HttpClient.newHttpClient()
        .send(request.build(), HttpResponse.BodyHandlers.ofString())
        .body();
  }

  public static void main(String[] args) throws Exception {
    for (String way : Arrays.copyOfRange(args, 1, args.length)) {
      System.out.println(ask(way, URI.create("http://127.0.0.1:" + args[0] + "/?" + way)));
    }
  }
}
