package programs.servers;

import io.vertx.core.Vertx;
import io.vertx.core.http.HttpClientRequest;
import io.vertx.core.http.HttpMethod;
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
    if (request.path().equals("/relay")) {
      vertx
          .createHttpClient()
          .request(HttpMethod.GET, request.localAddress().port(), "127.0.0.1", "/orders/12")
          .compose(HttpClientRequest::send)
          .onComplete(answer -> request.response().end());
      return;
    }
    if (request.path().equals("/audited")) {
      vertx
          .<Void>executeBlocking(OnVertx::pause, false)
          .onComplete(OnVertx::audit)
          .onSuccess(nothing -> request.response().end());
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

  static Void pause() throws InterruptedException {
    Thread.sleep(300);
    return null;
  }

  /** As a listener it is one object for all requests. */
  static void audit(Void result, Throwable failure) {
    Orders.accept(1);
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
