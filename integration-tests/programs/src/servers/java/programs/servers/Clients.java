package programs.servers;

import io.netty.bootstrap.Bootstrap;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.channel.nio.NioIoHandler;
import io.netty.channel.socket.nio.NioSocketChannel;
import io.netty.handler.codec.http.DefaultFullHttpRequest;
import io.netty.handler.codec.http.HttpClientCodec;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpResponse;
import io.netty.handler.codec.http.HttpVersion;
import java.util.concurrent.CompletableFuture;
import org.apache.hc.client5.http.async.methods.SimpleRequestBuilder;
import org.apache.hc.client5.http.classic.methods.HttpGet;
import org.apache.hc.client5.http.impl.async.CloseableHttpAsyncClient;
import org.apache.hc.client5.http.impl.async.HttpAsyncClients;
import org.apache.hc.client5.http.impl.classic.CloseableHttpClient;
import org.apache.hc.client5.http.impl.classic.HttpClients;
import retrofit2.Call;
import retrofit2.Retrofit;
import retrofit2.http.GET;
import retrofit2.http.Header;
import retrofit2.http.Path;

/** Takes a port, and asks for one order with each client. */
public final class Clients {
  interface Shop {
    @GET("orders/{id}")
    Call<Void> order(@Path("id") int id, @Header("traceparent") String traceparent);
  }

  static String traceparent(int id) {
    return String.format("00-0af7651916cd43dd8448eb211c80319c-%016x-01", id + 1);
  }

  static int ask(int port, int id) throws Exception {
    String host = "http://127.0.0.1:" + port + "/";
    return switch (id) {
      case 2 -> {
        Shop shop = new Retrofit.Builder().baseUrl(host).build().create(Shop.class);
        yield shop.order(id, traceparent(id)).execute().code();
      }
      case 3 -> byApache(host + "orders/" + id, id);
      case 4 -> byApacheLater(host + "orders/" + id, id);
      default -> byNetty(port, id);
    };
  }

  static int byApache(String uri, int id) throws Exception {
    HttpGet request = new HttpGet(uri);
    request.addHeader("traceparent", traceparent(id));
    try (CloseableHttpClient client = HttpClients.createDefault()) {
      return client.execute(request, response -> response.getCode());
    }
  }

  static int byApacheLater(String uri, int id) throws Exception {
    try (CloseableHttpAsyncClient client = HttpAsyncClients.createDefault()) {
      client.start();
      SimpleRequestBuilder request = SimpleRequestBuilder.get(uri);
      request.addHeader("traceparent", traceparent(id));
      return client.execute(request.build(), null).get().getCode();
    }
  }

  static int byNetty(int port, int id) throws Exception {
    CompletableFuture<Integer> status = new CompletableFuture<>();
    Bootstrap client =
        new Bootstrap()
            .group(new MultiThreadIoEventLoopGroup(1, NioIoHandler.newFactory()))
            .channel(NioSocketChannel.class)
            .handler(new HttpClientCodec());
    Channel channel = client.connect("127.0.0.1", port).sync().channel();
    channel
        .pipeline()
        .addLast(
            new SimpleChannelInboundHandler<HttpResponse>() {
              @Override
              protected void channelRead0(ChannelHandlerContext context, HttpResponse response) {
                status.complete(response.status().code());
              }
            });
    HttpRequest request =
        new DefaultFullHttpRequest(HttpVersion.HTTP_1_1, HttpMethod.GET, "/orders/" + id);
    request.headers().set("Host", "shop").set("traceparent", traceparent(id));
    channel.writeAndFlush(request).sync();
    return status.get();
  }

  public static void main(String[] arguments) throws Exception {
    for (int id = 2; id <= 5; id++) {
      System.out.println(id + " " + ask(Integer.parseInt(arguments[0]), id));
    }
    System.exit(0);
  }
}
