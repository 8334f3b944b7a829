//! Who this process is, and who is at the other end of a socket.

use std::os::fd::AsRawFd;
use std::os::unix::net::UnixStream;

pub(super) fn own_user() -> u32 {
    rustix::process::geteuid().as_raw()
}

/// Not through rustix, whose type for it cannot hold the process id zero that a peer outside our namespace has.
#[allow(unsafe_code)]
pub(super) fn peer_of(stream: &UnixStream) -> Option<libc::ucred> {
    let (mut peer, mut length) = (libc::ucred { pid: 0, uid: 0, gid: 0 }, size_of::<libc::ucred>() as libc::socklen_t);
    // SAFETY: the socket is open, and the kernel writes at most `length` bytes, which is the size of `peer`.
    let status = unsafe {
        libc::getsockopt(stream.as_raw_fd(), libc::SOL_SOCKET, libc::SO_PEERCRED, (&raw mut peer).cast(), &mut length)
    };
    (status == 0).then_some(peer)
}
