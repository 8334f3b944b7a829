package programs.servers;

import io.netty.bootstrap.ServerBootstrap;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.channel.nio.NioIoHandler;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import io.netty.handler.codec.http.DefaultFullHttpResponse;
import io.netty.handler.codec.http.FullHttpRequest;
import io.netty.handler.codec.http.FullHttpResponse;
import io.netty.handler.codec.http.HttpObjectAggregator;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.HttpServerCodec;
import io.netty.handler.codec.http.HttpVersion;
import io.netty.util.concurrent.DefaultEventExecutorGroup;
import io.netty.util.concurrent.EventExecutorGroup;
import java.net.InetSocketAddress;

@SuppressWarnings("FutureReturnValueIgnored")
public final class OnNetty extends SimpleChannelInboundHandler<FullHttpRequest> {
  private static final EventExecutorGroup WORKERS = new DefaultEventExecutorGroup(2);

  @Override
  protected void channelRead0(ChannelHandlerContext context, FullHttpRequest request) {
    int id = Orders.accept(Orders.idOf(request.uri()));
    WORKERS.execute(() -> context.writeAndFlush(responseWith(Orders.answer(id, Orders.price(id)))));
  }

  static FullHttpResponse responseWith(int status) {
    FullHttpResponse response =
        new DefaultFullHttpResponse(HttpVersion.HTTP_1_1, HttpResponseStatus.valueOf(status));
    response.headers().set("Content-Length", 0);
    return response;
  }

  public static void main(String[] arguments) throws Exception {
    ChannelInitializer<Channel> pipeline =
        new ChannelInitializer<>() {
          @Override
          protected void initChannel(Channel channel) {
            channel
                .pipeline()
                .addLast(new HttpServerCodec(), new HttpObjectAggregator(100), new OnNetty());
          }
        };
    ServerBootstrap server =
        new ServerBootstrap()
            .group(new MultiThreadIoEventLoopGroup(2, NioIoHandler.newFactory()))
            .channel(NioServerSocketChannel.class)
            .childHandler(pipeline);
    Channel listening = server.bind("127.0.0.1", 0).sync().channel();
    Orders.serveOn(((InetSocketAddress) listening.localAddress()).getPort());
  }
}
