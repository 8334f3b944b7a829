package programs.servers;

import io.vertx.core.Vertx;
import io.vertx.core.http.HttpServerOptions;
import io.vertx.core.http.HttpServerRequest;

public final class OnVertx {
  static void handle(Vertx vertx, HttpServerRequest request) {
    if (request.path().equals("/early")) {
      request.bodyHandler(body -> Orders.accept(body.length()));
      request.response().setStatusCode(202).end();
      return;
    }
    if (request.path().equals("/nobody")) {
      vertx
          .eventBus()
          .request("nobody", 0)
          .mapEmpty()
          .otherwiseEmpty()
          .onSuccess(nothing -> request.response().setStatusCode(502).end());
      return;
    }
    int id = Orders.idOf(request.path());
    request
        .body()
        .compose(body -> vertx.executeBlocking(() -> Orders.accept(id)))
        .compose(accepted -> vertx.eventBus().<Integer>request("prices", id))
        .onSuccess(
            price ->
                vertx.runOnContext(
                    nothing ->
                        request.response().setStatusCode(Orders.answer(id, price.body())).end()));
  }

  public static void main(String[] arguments) throws Exception {
    Vertx vertx = Vertx.vertx();
    vertx.eventBus().<Integer>consumer("prices", order -> order.reply(Orders.price(order.body())));
    HttpServerOptions options = new HttpServerOptions().setHost("127.0.0.1").setPort(0);
    Orders.serveOn(
        vertx
            .createHttpServer(options.setAcceptBacklog(2000))
            .requestHandler(request -> handle(vertx, request))
            .listen()
            .await()
            .actualPort());
  }
}
