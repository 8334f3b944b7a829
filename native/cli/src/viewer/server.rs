//! HTTP, and who may speak it: tapes hold secrets, so everything lies under a random path on loopback.

use std::convert::Infallible;
use std::net::TcpListener;
use std::sync::Arc;
use std::sync::mpsc::SyncSender;

use anyhow::Result;
use constant_time_eq::constant_time_eq;
use http_body_util::Full;
use hyper::body::{Bytes, Incoming};
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper::{Method, Request, Response, StatusCode, header};
use hyper_util::rt::TokioIo;

use super::page::{self, Page};
use super::refusals::status_of;
use super::workers::Workers;
use super::{Sources, WatchedTapes, routes};

const TEXT: &str = "text/plain; charset=utf-8";

pub struct Server {
    listener: TcpListener,
    site: Arc<Site>,
}

struct Site {
    page: Page,
    token: String,
    workers: Workers,
    arrived: SyncSender<()>,
}

type Answer = (StatusCode, &'static str, Bytes);

impl Server {
    /// `arrived` is told when a browser comes from another page, rather than from its address bar.
    pub fn new(listener: TcpListener, tapes: WatchedTapes, sources: Sources, arrived: SyncSender<()>) -> Result<Self> {
        let page = Page::embedded()?;
        let site = Site { page, token: page::random_token()?, workers: Workers::start(tapes, sources)?, arrived };
        Ok(Server { listener, site: Arc::new(site) })
    }

    pub fn url(&self) -> Result<String> {
        Ok(format!("http://{}/{}/", self.listener.local_addr()?, self.site.token))
    }

    pub fn run(self) -> Result<()> {
        self.listener.set_nonblocking(true)?;
        tokio::runtime::Builder::new_current_thread().enable_io().build()?.block_on(async {
            let listener = tokio::net::TcpListener::from_std(self.listener)?;
            loop {
                let (stream, site) = match listener.accept().await {
                    Ok((stream, _)) => (stream, Arc::clone(&self.site)),
                    Err(error) if error.kind() == std::io::ErrorKind::ConnectionAborted => continue,
                    Err(error) => return Err(anyhow::Error::new(error).context("cannot accept a connection")),
                };
                let _ = stream.set_nodelay(true);
                let service = service_fn(move |request| {
                    let site = Arc::clone(&site);
                    async move { Ok::<_, Infallible>(respond(site.answer(request).await)) }
                });
                tokio::spawn(http1::Builder::new().serve_connection(TokioIo::new(stream), service));
            }
        })
    }
}

impl Site {
    async fn answer(&self, request: Request<Incoming>) -> Answer {
        let refuse = |status, reason: &'static str| (status, TEXT, reason.into());
        if !request.headers().get(header::HOST).and_then(|host| host.to_str().ok()).is_some_and(is_loopback) {
            return refuse(StatusCode::FORBIDDEN, "The viewer answers only to 127.0.0.1 and localhost.");
        }
        let path = request.uri().path().trim_start_matches('/').split_once('/');
        let Some((_, path)) = path.filter(|(token, _)| constant_time_eq(token.as_bytes(), self.token.as_bytes()))
        else {
            return refuse(
                StatusCode::FORBIDDEN,
                "Open the whole URL that calltape view printed. Each run has its own.",
            );
        };
        if request.method() != Method::GET {
            return refuse(StatusCode::METHOD_NOT_ALLOWED, "The viewer only reads.");
        }
        match (path, path.strip_prefix("api/")) {
            ("", _) => {
                if request.headers().get("sec-fetch-site").is_some_and(|site| site == "cross-site") {
                    let _ = self.arrived.try_send(());
                }
                let head = r#"<link rel="stylesheet" href="viewer.css"><script defer src="viewer.js"></script>"#;
                (StatusCode::OK, "text/html; charset=utf-8", page::document(head, "").into())
            }
            ("viewer.js", _) => (StatusCode::OK, "text/javascript; charset=utf-8", self.page.script.into()),
            ("viewer.css", _) => (StatusCode::OK, "text/css; charset=utf-8", self.page.style.into()),
            (_, Some(route)) => match routes::ask(&self.workers, route, request.uri().query().unwrap_or("")).await {
                Ok(json) => (StatusCode::OK, "application/json", json.into()),
                Err(error) => (status_of(&error), TEXT, format!("{error:#}").into()),
            },
            _ => refuse(StatusCode::NOT_FOUND, "The viewer has no such page."),
        }
    }
}

/// Another name means a foreign page whose DNS now points here. The port is free, so that a tunnel may change it.
fn is_loopback(host: &str) -> bool {
    let name = host.rsplit_once(':').filter(|(_, port)| port.parse::<u16>().is_ok()).map_or(host, |(name, _)| name);
    ["127.0.0.1", "localhost", "[::1]"].iter().any(|known| name.eq_ignore_ascii_case(known))
}

fn respond((status, content_type, body): Answer) -> Response<Full<Bytes>> {
    let policy =
        format!("{}; script-src 'self'; style-src 'self'; connect-src 'self'; frame-ancestors 'none'", page::POLICY);
    Response::builder()
        .status(status)
        .header(header::CONTENT_TYPE, content_type)
        .header(header::CONTENT_SECURITY_POLICY, policy)
        .header(header::CACHE_CONTROL, "no-store")
        .header(header::REFERRER_POLICY, "no-referrer")
        .header(header::X_CONTENT_TYPE_OPTIONS, "nosniff")
        .header("cross-origin-resource-policy", "same-origin")
        .header("cross-origin-opener-policy", "same-origin")
        .body(Full::new(body))
        .expect("the headers are valid")
}
