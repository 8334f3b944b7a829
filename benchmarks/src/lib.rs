//! Load for `workloads.service.OrderApp`, shared with the integration tests.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{Ipv4Addr, TcpStream};
use std::time::Duration;

/// Only a hang takes this long.
const PATIENCE: Duration = Duration::from_secs(120);

/// One HTTP connection to the service, kept alive.
pub struct Client(BufReader<TcpStream>);

impl Client {
    pub fn connect(port: u16) -> io::Result<Self> {
        let stream = TcpStream::connect((Ipv4Addr::LOCALHOST, port))?;
        stream.set_nodelay(true).and_then(|()| stream.set_read_timeout(Some(PATIENCE)))?;
        Ok(Client(BufReader::new(stream)))
    }

    /// Returns the status and the body, which the service always sends in chunks.
    pub fn get(&mut self, path: &str) -> io::Result<(u16, String)> {
        self.0.get_mut().write_all(format!("GET {path} HTTP/1.1\r\nHost: localhost\r\n\r\n").as_bytes())?;
        let status = self.line()?.split(' ').nth(1).unwrap_or_default().parse().map_err(io::Error::other)?;
        while !self.line()?.is_empty() {}
        let mut body = String::new();
        loop {
            let length = u64::from_str_radix(&self.line()?, 16).map_err(io::Error::other)?;
            (&mut self.0).take(length).read_to_string(&mut body)?;
            self.line()?;
            if length == 0 {
                return Ok((status, body));
            }
        }
    }

    fn line(&mut self) -> io::Result<String> {
        let mut line = String::new();
        match self.0.read_line(&mut line)? {
            0 => Err(io::ErrorKind::UnexpectedEof.into()),
            _ => Ok(line.trim_end().to_owned()),
        }
    }
}

/// Asks for orders on several connections while `goes_on`, and returns for how many. Any wrong answer is an error.
pub fn load(port: u16, connections: usize, goes_on: impl Fn() -> bool + Sync) -> io::Result<u64> {
    let ask = || {
        let (mut client, mut served) = (Client::connect(port)?, 0);
        while goes_on() {
            match client.get(&format!("/orders/{served}"))? {
                (200, body) if body.starts_with(&format!("{{\"id\":{served},")) => served += 1,
                answer => return Err(io::Error::other(format!("order {served} got {answer:?}"))),
            }
        }
        Ok(served)
    };
    std::thread::scope(|scope| {
        let clients: Vec<_> = (0..connections).map(|_| scope.spawn(ask)).collect();
        clients.into_iter().map(|client| client.join().expect("a client does not panic")).sum()
    })
}
