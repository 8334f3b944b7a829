//! Who this process is, and who is at the other end of a socket.
#![allow(unsafe_code)]

use std::os::fd::AsRawFd;
use std::os::unix::net::UnixStream;

pub(super) struct Peer {
    pub user: u32,
    pub pid: u32,
}

pub(super) fn own_user() -> u32 {
    rustix::process::geteuid().as_raw()
}

/// Not through rustix, whose type for it cannot hold the process id zero that a peer outside our namespace has.
#[cfg(target_os = "linux")]
pub(super) fn peer_of(stream: &UnixStream) -> Option<Peer> {
    // SAFETY: any bytes are a `ucred`.
    let peer: libc::ucred = unsafe { option(stream, libc::SOL_SOCKET, libc::SO_PEERCRED) }?;
    Some(Peer { user: peer.uid, pid: peer.pid as u32 })
}

#[cfg(target_os = "macos")]
pub(super) fn peer_of(stream: &UnixStream) -> Option<Peer> {
    // SAFETY: any bytes are an `xucred`, and a process id.
    let (peer, pid): (libc::xucred, u32) = unsafe {
        (option(stream, libc::SOL_LOCAL, libc::LOCAL_PEERCRED)?, option(stream, libc::SOL_LOCAL, libc::LOCAL_PEERPID)?)
    };
    Some(Peer { user: peer.cr_uid, pid })
}

/// # Safety
/// Any bytes are a `T`.
unsafe fn option<T>(stream: &UnixStream, level: i32, name: i32) -> Option<T> {
    // SAFETY: the socket is open, and the kernel writes at most `length` bytes, which is the size of `value`.
    unsafe {
        let (mut value, mut length) = (std::mem::zeroed::<T>(), size_of::<T>() as libc::socklen_t);
        (libc::getsockopt(stream.as_raw_fd(), level, name, (&raw mut value).cast(), &mut length) == 0).then_some(value)
    }
}
