package programs.servers;

import io.netty.buffer.Unpooled;
import io.netty.channel.embedded.EmbeddedChannel;
import io.netty.handler.codec.http.HttpServerCodec;
import java.lang.ref.WeakReference;
import java.nio.charset.StandardCharsets;

/** A channel of Netty's stays open, and nothing holds the request that it has read. */
public final class Unanswered {
  public static void main(String[] arguments) {
    EmbeddedChannel channel = new EmbeddedChannel(new HttpServerCodec());
    String head = "POST /orders/7 HTTP/1.1\r\nContent-Length: 3\r\n\r\n";
    channel.writeInbound(Unpooled.copiedBuffer(head, StandardCharsets.UTF_8));
    WeakReference<Object> request = new WeakReference<>(channel.readInbound());
    System.gc();
    System.out.println(request.get() == null ? "collected" : "held");
    channel.writeInbound(Unpooled.copiedBuffer("tea", StandardCharsets.UTF_8));
    channel.writeOutbound(OnNetty.responseWith(202));
  }
}
