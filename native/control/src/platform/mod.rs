//! Processes and their local channels. Each system has a `Process` and a `LocalListener` with the same methods.

#[cfg(unix)]
mod unix;
#[cfg(windows)]
mod windows;

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, TcpListener, TcpStream};

#[cfg(unix)]
pub(crate) use unix::{LocalListener, Process};
#[cfg(windows)]
pub(crate) use windows::{LocalListener, Process};

/// Wakes the thread that waits in `accept`. Linux also refuses further connections at once.
pub(crate) fn stop_listening(listener: &TcpListener) {
    #[cfg(unix)]
    if unix::shut_down(listener) {
        return;
    }
    let Ok(mut address) = listener.local_addr() else { return };
    match address.ip() {
        IpAddr::V4(any) if any.is_unspecified() => address.set_ip(Ipv4Addr::LOCALHOST.into()),
        IpAddr::V6(any) if any.is_unspecified() => address.set_ip(Ipv6Addr::LOCALHOST.into()),
        _ => {}
    }
    let _ = TcpStream::connect(address);
}
