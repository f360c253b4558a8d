//! A connection to a child process that does not pass through what the child prints.
//!
//! Drivers and layers write to standard output and standard error as they please.

use std::io::{self, Read, Write};
use std::process::Command;

pub struct Channel {
    pub incoming: Box<dyn Read + Send>,
    pub outgoing: Box<dyn Write + Send>,
}

/// The child's standard input is a socket, which carries both directions. What it prints goes to standard error.
#[cfg(unix)]
impl Channel {
    /// The end of the process that runs `command`.
    pub fn to_child(command: &mut Command) -> io::Result<Self> {
        let (own, childs) = std::os::unix::net::UnixStream::pair()?;
        command.stdin(std::os::fd::OwnedFd::from(childs)).stdout(io::stderr());
        Ok(Self { incoming: Box::new(own.try_clone()?), outgoing: Box::new(own) })
    }

    pub fn to_parent() -> io::Result<Self> {
        use std::os::fd::AsFd;
        let socket = std::fs::File::from(io::stdin().as_fd().try_clone_to_owned()?);
        Ok(Self { incoming: Box::new(socket.try_clone()?), outgoing: Box::new(socket) })
    }
}

/// The child gets two pipes the wrong way round: it reads its standard output, so nothing can be printed into that.
#[cfg(windows)]
impl Channel {
    /// The end of the process that runs `command`.
    pub fn to_child(command: &mut Command) -> io::Result<Self> {
        let ((incoming, childs_outgoing), (childs_incoming, outgoing)) = (io::pipe()?, io::pipe()?);
        command.stdin(childs_outgoing).stdout(childs_incoming);
        Ok(Self { incoming: Box::new(incoming), outgoing: Box::new(outgoing) })
    }

    pub fn to_parent() -> io::Result<Self> {
        use std::os::windows::io::AsHandle;
        let incoming = std::fs::File::from(io::stdout().as_handle().try_clone_to_owned()?);
        let outgoing = std::fs::File::from(io::stdin().as_handle().try_clone_to_owned()?);
        Ok(Self { incoming: Box::new(incoming), outgoing: Box::new(outgoing) })
    }
}
