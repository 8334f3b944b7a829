//! Where servers work on a request and answer it, and where clients send one.

/// The numbers in the hooks below. The probe's `Server` says how each is read.
#[derive(Clone, Copy, Debug)]
pub enum Server {
    Jdk = 0,
    Tomcat = 1,
    Jetty = 2,
    /// Before 12.
    OldJetty = 3,
    Undertow = 4,
    Vertx = 5,
    Reactor = 6,
    Netty = 7,
    Grpc = 8,
    /// On the thread that runs the service.
    GrpcCall = 9,
}

impl Server {
    pub const ALL: [Server; 10] = {
        use Server::*;
        [Jdk, Tomcat, Jetty, OldJetty, Undertow, Vertx, Reactor, Netty, Grpc, GrpcCall]
    };
}

pub fn of(class: &str) -> Option<&'static str> {
    of_server(class).or_else(|| of_vertx(class)).or_else(|| of_grpc(class)).or_else(|| of_client(class))
}

/// `Givings.nothing` stands where a server hands a connection on, for its next request.
fn of_server(class: &str) -> Option<&'static str> {
    Some(match class {
        "sun.net.httpserver.ServerImpl$Exchange" => "run( around:doFilter( Served.within argument #0",
        "sun.net.httpserver.ExchangeImpl" => "sendResponseHeaders( return Served.answers 0 #0",

        "org.apache.catalina.core.StandardEngineValve" => "invoke( within Served.within 1 #1",
        "org.apache.catalina.connector.CoyoteAdapter" => "asyncDispatch( within Served.resumed 1",
        "org.apache.coyote.http11.Http11Processor"
        | "org.apache.coyote.http2.StreamProcessor"
        | "org.apache.coyote.ajp.AjpProcessor" => "prepareResponse( entry Served.answers 0 #1",
        "org.apache.coyote.Request" => "recycle( entry Served.recycles 0",
        "org.apache.tomcat.util.net.AbstractEndpoint" => "processSocket( within Givings.nothing",

        "org.eclipse.jetty.server.internal.HttpChannelState$HandlerInvoker" => {
            "run( within Served.within 0:this$0:org/eclipse/jetty/server/internal/HttpChannelState #2"
        }
        "org.eclipse.jetty.server.internal.HttpConnection$HttpStreamOverHTTP1" => {
            "send( entry Served.answers 1 2 #2\nsucceeded( within Givings.nothing"
        }
        "org.eclipse.jetty.http2.server.internal.HttpStreamOverHTTP2" => "send( entry Served.answers 1 2 #2",
        "org.eclipse.jetty.server.Server" => {
            "handle(Lorg/eclipse/jetty/server/HttpChannel;) within Served.within 1 #3\n\
             handleAsync(Lorg/eclipse/jetty/server/HttpChannel;) within Served.further 1 #3"
        }
        "org.eclipse.jetty.server.HttpChannel" => {
            "handle()Z within Served.resumed 0\n\
             commit( entry Served.answers 0 1 #3\n\
             recycle( entry Served.recycles 0\n\
             onCompleted( within Givings.nothing"
        }

        "io.undertow.server.Connectors" => "executeRootHandler( within Served.within 1 #4",
        "io.undertow.server.HttpServerExchange" => "startResponse( entry Served.answers 0 #4",
        "io.undertow.server.protocol.http.HttpReadListener" => "exchangeComplete( within Givings.nothing",

        "reactor.netty.http.server.HttpServerOperations" => {
            "onInboundNext( within Served.within 0 #6\n\
             afterMarkSentHeaders( entry Served.answers 0 #6\n\
             onOutboundComplete( entry Served.answers 0 #6\n\
             onOutboundError( entry Served.fails 0"
        }
        "reactor.netty.http.server.HttpTrafficHandler" => "handleLastHttpContent( within Givings.nothing",

        "io.netty.handler.codec.ByteToMessageDecoder" => {
            "fireChannelRead( around:fireChannelRead(Ljava/lang/Object;) Channels.reading receiver argument"
        }
        "io.netty.handler.codec.http.HttpObjectEncoder" => "encode( entry Channels.writing 1 2",
        _ => return None,
    })
}

/// Its classes change their names from release to release.
fn of_vertx(class: &str) -> Option<&'static str> {
    let (package, name) = class.strip_prefix("io.vertx.core.")?.rsplit_once('.').filter(|it| !it.1.contains('$'))?;
    Some(match package {
        "impl" | "internal" if name.contains("Context") => {
            "emit( around:handle( Served.dispatching argument\ndispatch( around:handle( Served.dispatching argument"
        }
        _ if !package.starts_with("http.impl") => return None,
        _ if name.contains("ServerResponse") => "prepareHeaders( return Served.answers 0 #5",
        _ if name.ends_with("ServerRequest") || name.ends_with("ServerRequestImpl") => {
            "onData( within Served.further 0 #5\n\
             onEnd( within Served.further 0 #5\n\
             handleData( within Served.further 0 #5\n\
             handleEnd( within Served.further 0 #5"
        }
        _ => return None,
    })
}

fn of_grpc(class: &str) -> Option<&'static str> {
    macro_rules! events {
        ($probe:literal) => {
            concat!(
                concat!("messagesAvailable( within ", $probe, "\n"),
                concat!("halfClosed( within ", $probe, "\n"),
                concat!("onReady( within ", $probe, "\n"),
                concat!("closed( within ", $probe),
            )
        };
    }
    Some(match class.strip_prefix("io.grpc.")? {
        "internal.ServerImpl$ServerTransportListenerImpl" => "streamCreated( within Served.called 1 2 3",
        "internal.ServerImpl$JumpToApplicationThreadServerStreamListener" => {
            events!("Served.resumed 0:stream:io/grpc/internal/ServerStream")
        }
        "internal.ServerCallImpl$ServerStreamListenerImpl" => {
            events!("Served.further 0:call:io/grpc/internal/ServerCallImpl #9")
        }
        "internal.AbstractServerStream" | "inprocess.InProcessTransport$InProcessStream$InProcessServerStream" => {
            "close(Lio/grpc/Status; entry Served.answers 0 1 #8"
        }
        "internal.ClientCallImpl" | "internal.DelayedClientCall" => "start( entry Requests.byGrpc 1 2",
        _ => return None,
    })
}

fn of_client(class: &str) -> Option<&'static str> {
    Some(match class {
        "jdk.internal.net.http.HttpRequestImpl" => {
            "<init>(Ljava/net/http/HttpRequest; after:map Requests.sending replaced-map"
        }
        "sun.net.www.protocol.http.HttpURLConnection" => {
            "setRequestProperty( entry Requests.header 1 2\naddRequestProperty( entry Requests.header 1 2"
        }
        // The last in the chain, so any other may have set the header.
        "okhttp3.internal.http.CallServerInterceptor" => "intercept( entry Requests.byOkHttp 1",
        "org.apache.hc.core5.http.impl.io.DefaultBHttpClientConnection" => {
            "sendRequestHeader( entry Requests.byApache 1"
        }
        "org.apache.hc.client5.http.impl.async.AsyncProtocolExec" => "execute( entry Requests.byApache 1",
        _ => return None,
    })
}
