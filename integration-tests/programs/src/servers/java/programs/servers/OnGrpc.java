package programs.servers;

import io.grpc.CallOptions;
import io.grpc.Channel;
import io.grpc.ClientInterceptors;
import io.grpc.ManagedChannelBuilder;
import io.grpc.Metadata;
import io.grpc.MethodDescriptor;
import io.grpc.ServerServiceDefinition;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import io.grpc.inprocess.InProcessChannelBuilder;
import io.grpc.inprocess.InProcessServerBuilder;
import io.grpc.netty.shaded.io.grpc.netty.NettyServerBuilder;
import io.grpc.stub.ClientCalls;
import io.grpc.stub.MetadataUtils;
import io.grpc.stub.ServerCalls;
import io.grpc.stub.StreamObserver;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.stream.IntStream;

/**
 * With a port and a count it is the client, and prints the status of each call. With one argument
 * it calls itself twice, in process.
 */
public final class OnGrpc implements MethodDescriptor.Marshaller<Integer> {
  private static final MethodDescriptor<Integer, Integer> PRICE =
      MethodDescriptor.newBuilder(new OnGrpc(), new OnGrpc())
          .setType(MethodDescriptor.MethodType.UNARY)
          .setFullMethodName("shop.Orders/Price")
          .build();

  @Override
  public InputStream stream(Integer number) {
    return new ByteArrayInputStream(new byte[] {number.byteValue()});
  }

  @Override
  public Integer parse(InputStream bytes) {
    try {
      return bytes.read();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static void serve(int id, StreamObserver<Integer> answer) {
    int status = Orders.answer(id, Orders.price(Orders.accept(id)));
    if (status == 200) {
      answer.onNext(id);
      answer.onCompleted();
    } else {
      answer.onError((status == 404 ? Status.NOT_FOUND : Status.INTERNAL).asException());
    }
  }

  static String ask(Channel channel, int id) {
    Metadata headers = new Metadata();
    headers.put(
        Metadata.Key.of("traceparent", Metadata.ASCII_STRING_MARSHALLER), Clients.traceparent(id));
    Channel traced =
        ClientInterceptors.intercept(channel, MetadataUtils.newAttachHeadersInterceptor(headers));
    try {
      ClientCalls.blockingUnaryCall(traced, PRICE, CallOptions.DEFAULT, id);
      return id + " OK";
    } catch (StatusRuntimeException e) {
      return id + " " + e.getStatus().getCode();
    }
  }

  public static void main(String[] arguments) throws Exception {
    if (arguments.length == 2) {
      Channel channel =
          ManagedChannelBuilder.forAddress("127.0.0.1", Integer.parseInt(arguments[0]))
              .usePlaintext()
              .build();
      IntStream ids = IntStream.range(0, Integer.parseInt(arguments[1])).parallel();
      ids.mapToObj(id -> ask(channel, id)).forEachOrdered(System.out::println);
      return;
    }
    ServerServiceDefinition orders =
        ServerServiceDefinition.builder("shop.Orders")
            .addMethod(PRICE, ServerCalls.asyncUnaryCall(OnGrpc::serve))
            .build();
    if (arguments.length == 1) {
      InProcessServerBuilder.forName("shop").addService(orders).build().start();
      Channel channel = InProcessChannelBuilder.forName("shop").build();
      System.out.println(ask(channel, 2) + ", " + ask(channel, 3));
      return;
    }
    NettyServerBuilder server =
        NettyServerBuilder.forAddress(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
    Orders.serveOn(server.addService(orders).build().start().getPort());
  }
}
