package programs.servers;

import java.time.Duration;
import java.util.concurrent.TimeoutException;
import org.springframework.http.HttpStatus;
import org.springframework.http.server.reactive.ReactorHttpHandlerAdapter;
import org.springframework.web.reactive.function.server.RouterFunctions;
import org.springframework.web.reactive.function.server.ServerRequest;
import org.springframework.web.reactive.function.server.ServerResponse;
import org.springframework.web.server.ResponseStatusException;
import reactor.core.publisher.Mono;
import reactor.netty.http.server.HttpServer;

/** Each path ends in a 5xx, by an error that a chain passes along. */
public final class OnErrors {
  static final class Plugins extends ClassLoader {
    @Override
    public Class<?> loadClass(String name) {
      try {
        return super.loadClass(name);
      } catch (ClassNotFoundException e) {
        return Object.class;
      }
    }
  }

  static Mono<?> work(String path) {
    Mono<Integer> broken = Mono.fromCallable(() -> Orders.load(10));
    return switch (path) {
      case "/made" -> Mono.error(new IllegalArgumentException("no such order"));
      case "/parsed" -> Mono.just("ten").map(Integer::parseInt);
      case "/late" -> Mono.never().timeout(Duration.ofMillis(20));
      case "/recovered" -> broken.onErrorReturn(0).then(Mono.error(new Error("the second")));
      case "/wrapped" ->
          broken.onErrorMap(e -> new ResponseStatusException(HttpStatus.BAD_GATEWAY, "no", e));
      case "/thrown" -> broken;
      case "/caught" -> broken.onErrorReturn(0).map(zero -> parseOrZero("ten"));
      case "/loading" -> broken.onErrorReturn(0).map(zero -> new Plugins().loadClass("Tax"));
      case "/unused" -> broken.onErrorReturn(0).switchIfEmpty(Mono.error(new Error("unused")));
      default -> Mono.just(1).switchIfEmpty(Mono.error(new Error("unused")));
    };
  }

  static int parseOrZero(String number) {
    try {
      return Integer.parseInt(number);
    } catch (NumberFormatException e) {
      return 0;
    }
  }

  static Mono<ServerResponse> handle(ServerRequest request) {
    Mono<ServerResponse> refusal = ServerResponse.status(503).build();
    return work(request.path())
        .then(refusal)
        .onErrorResume(TimeoutException.class, timeout -> refusal);
  }

  public static void main(String[] arguments) throws Exception {
    ReactorHttpHandlerAdapter adapter =
        new ReactorHttpHandlerAdapter(
            RouterFunctions.toHttpHandler(RouterFunctions.route(any -> true, OnErrors::handle)));
    Orders.serveOn(HttpServer.create().host("127.0.0.1").port(0).handle(adapter).bindNow().port());
  }
}
