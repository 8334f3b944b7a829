//! The agent's end of the channel: a thread that sleeps in `accept`, and one for each request.

use std::io::{self, Read};
use std::net::{SocketAddr, TcpListener};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Weak};
use std::time::{Duration, Instant};

use calltape_options::Token;

use crate::error::plain;
use crate::platform::{self, LocalListener};
use crate::protocol::messages::{Outcome, parse_request};
use crate::protocol::wire::{self, DataFrames, Envelope, Stream, Until};
use crate::{Handler, Reply};

/// On each listener, so that strangers on the network cannot shut the local user out.
const MAX_CONNECTIONS: usize = 16;
const REQUEST_PATIENCE: Duration = Duration::from_secs(5);
const CLOSING_PATIENCE: Duration = Duration::from_secs(1);
/// For a command that stops reading a dump.
const ANSWER_PATIENCE: Duration = Duration::from_secs(60);

/// Listens until it is closed or dropped.
pub struct Server {
    /// Its thread owns it.
    listener: Weak<Listener>,
    is_closed: Arc<AtomicBool>,
}

enum Listener {
    Local(LocalListener),
    Tcp(TcpListener, Token),
}

/// What a connection has to show.
enum Admission {
    Granted,
    WithToken(Token),
    Denied,
}

impl Server {
    /// Listens on this process's socket, for its own user. The error is a line for the user.
    pub fn local(handler: Arc<dyn Handler>) -> Result<Self, String> {
        let listener = LocalListener::bind().map_err(|error| error.to_string())?;
        Self::spawn(Listener::Local(listener), handler)
    }

    /// Listens on `HOST:PORT`, for whoever has the token.
    pub fn tcp(address: &str, token: Token, handler: Arc<dyn Handler>) -> Result<Self, String> {
        let listener = TcpListener::bind(address);
        let listener = listener.map_err(|error| format!("cannot listen on {address} ({})", plain(&error)))?;
        Self::spawn(Listener::Tcp(listener, token), handler)
    }

    /// With the port that was chosen, if zero was asked for.
    pub fn tcp_address(&self) -> Option<SocketAddr> {
        if let Listener::Tcp(listener, _) = &*self.listener.upgrade()? { listener.local_addr().ok() } else { None }
    }

    /// Gives up the address at once. Requests in hand are still answered, so a handler may call this.
    pub fn close(&self) {
        let listener = self.listener.upgrade();
        match listener.filter(|_| !self.is_closed.swap(true, Ordering::AcqRel)).as_deref() {
            Some(Listener::Local(listener)) => listener.close(),
            Some(Listener::Tcp(listener, _)) => platform::stop_listening(listener),
            None => return,
        }
        // Only Linux frees an address while its listener is still open.
        let deadline = Instant::now() + CLOSING_PATIENCE;
        while self.listener.strong_count() > 0 && Instant::now() < deadline {
            std::thread::sleep(Duration::from_millis(1));
        }
    }

    fn spawn(listener: Listener, handler: Arc<dyn Handler>) -> Result<Self, String> {
        let (listener, is_closed) = (Arc::new(listener), Arc::default());
        let server = Server { listener: Arc::downgrade(&listener), is_closed: Arc::clone(&is_closed) };
        let spawned = thread().spawn(move || accept_all(&listener, &is_closed, &handler));
        spawned.map(|_| server).map_err(|error| format!("cannot start a thread ({})", plain(&error)))
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.close();
    }
}

fn thread() -> std::thread::Builder {
    std::thread::Builder::new().name("calltape-control".to_owned())
}

fn accept_all(listener: &Listener, is_closed: &AtomicBool, handler: &Arc<dyn Handler>) {
    if let Listener::Local(listener) = listener {
        listener.remove_stale_neighbours();
    }
    let connections = Arc::new(());
    loop {
        let accepted = listener.accept();
        if is_closed.load(Ordering::Acquire) {
            return;
        }
        match accepted {
            Ok((mut stream, _)) if Arc::strong_count(&connections) > MAX_CONNECTIONS => {
                let _ = conclude(&mut *stream, Err("the agent is busy with other commands; try again".to_owned()));
            }
            Ok((mut stream, admission)) => {
                let (handler, connection) = (Arc::clone(handler), Arc::clone(&connections));
                let _ = thread().spawn(move || {
                    // If the command has gone, there is nobody to tell.
                    let _ = serve(&mut *stream, &admission, &*handler);
                    drop(connection);
                });
            }
            // Out of file descriptors, most likely.
            Err(_) => std::thread::sleep(Duration::from_millis(200)),
        }
    }
}

impl Listener {
    fn accept(&self) -> io::Result<(Box<dyn Stream>, Admission)> {
        match self {
            Listener::Local(listener) => {
                let (stream, is_own_user) = listener.accept()?;
                Ok((stream, if is_own_user { Admission::Granted } else { Admission::Denied }))
            }
            Listener::Tcp(listener, token) => Ok((Box::new(listener.accept()?.0), Admission::WithToken(token.clone()))),
        }
    }
}

impl Admission {
    fn check(&self, shown: Option<&str>) -> Result<(), String> {
        let is_right = |token: &Token| {
            constant_time_eq::constant_time_eq(token.reveal().as_bytes(), shown.unwrap_or_default().as_bytes())
        };
        match self {
            Admission::Granted => Ok(()),
            Admission::WithToken(token) if is_right(token) => Ok(()),
            Admission::WithToken(_) => Err("the token is wrong".to_owned()),
            Admission::Denied => Err("only the JVM's own user may control it".to_owned()),
        }
    }
}

fn serve(stream: &mut dyn Stream, admission: &Admission, handler: &dyn Handler) -> io::Result<()> {
    let mut input = Until(stream, Instant::now() + REQUEST_PATIENCE);
    let (_, body) = wire::read_frame(&mut input as &mut dyn Read, &[wire::REQUEST], wire::MAX_REQUEST_BYTES)?;
    let Envelope { token, request } = serde_json::from_slice(&body)?;
    stream.set_patience(ANSWER_PATIENCE)?;
    let reply = admission.check(token.as_deref()).and_then(|()| parse_request(request)).and_then(|request| {
        let handled = catch_unwind(AssertUnwindSafe(|| handler.handle(&request, &mut DataFrames(stream))));
        handled.unwrap_or_else(|_| Err("the agent met an internal error".to_owned()))
    });
    conclude(stream, reply)
}

fn conclude(stream: &mut dyn Stream, reply: Result<Reply, String>) -> io::Result<()> {
    wire::write_frame(stream, wire::OUTCOME, &serde_json::to_vec(&Outcome::from(reply))?)
}
