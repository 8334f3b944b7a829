package programs.servers;

import org.springframework.http.server.reactive.ReactorHttpHandlerAdapter;
import org.springframework.web.reactive.function.server.RouterFunctions;
import org.springframework.web.reactive.function.server.ServerRequest;
import org.springframework.web.reactive.function.server.ServerResponse;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;
import reactor.netty.http.HttpProtocol;
import reactor.netty.http.server.HttpServer;

public final class OnWebFlux {
  static Mono<ServerResponse> handle(ServerRequest request) {
    int id = Orders.idOf(request.path());
    return request
        .bodyToMono(String.class)
        .defaultIfEmpty("")
        .map(body -> Orders.accept(id))
        .publishOn(Schedulers.boundedElastic())
        .map(accepted -> Orders.price(accepted))
        .publishOn(Schedulers.parallel())
        .flatMap(status -> ServerResponse.status(Orders.answer(id, status)).build());
  }

  public static void main(String[] arguments) throws Exception {
    ReactorHttpHandlerAdapter adapter =
        new ReactorHttpHandlerAdapter(
            RouterFunctions.toHttpHandler(RouterFunctions.route(any -> true, OnWebFlux::handle)));
    HttpServer server = HttpServer.create().protocol(HttpProtocol.HTTP11, HttpProtocol.H2C);
    server =
        server.route(
            routes ->
                routes
                    .ws("/echo", (in, out) -> out.sendString(in.receive().asString()))
                    .route(any -> true, adapter));
    Orders.serveOn(server.host("127.0.0.1").port(0).bindNow().port());
  }
}
