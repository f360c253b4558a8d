//! Serves the checkout as a git repository on the loopback interface. Zig fetches from git only over HTTP.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use crate::support::{path, succeed};

/// Commits the files of the checkout, as they are now, to a new repository in `directory`. Gives its URL.
pub fn serve_checkout(directory: PathBuf) -> String {
    let git = || {
        let mut git = Command::new("git");
        git.arg("--git-dir").arg(&directory).arg("--work-tree").arg(path(""));
        git.args(["-c", "user.name=zspv", "-c", "user.email=zspv@localhost", "-c", "commit.gpgSign=false"]);
        git
    };
    succeed(Command::new("git").args(["init", "--quiet", "--bare"]).arg(&directory));
    succeed(git().args(["add", "--all"]));
    succeed(git().args(["commit", "--quiet", "--no-verify", "--message", "zspv"]));
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("http://{}/zspv", listener.local_addr().unwrap());
    std::thread::spawn(move || listener.incoming().try_for_each(|stream| answer(stream?, &directory)));
    url
}

/// One request of git's protocol, which `git upload-pack` speaks.
fn answer(mut stream: TcpStream, repository: &Path) -> io::Result<()> {
    let mut reader = BufReader::new(&stream);
    let lines = reader.by_ref().lines().map_while(Result::ok).take_while(|line| !line.is_empty());
    let head: Vec<String> = lines.map(|line| line.to_lowercase()).collect();
    let length = head.iter().find_map(|line| line.strip_prefix("content-length: ")?.parse().ok());
    let mut request = vec![0; length.unwrap_or(0)];
    reader.read_exact(&mut request)?;

    let mut git = Command::new("git");
    git.args(["upload-pack", "--stateless-rpc"]).args(head[0].starts_with("get").then_some("--advertise-refs"));
    git.arg(repository).env("GIT_PROTOCOL", "version=2").stdin(Stdio::piped()).stdout(Stdio::piped());
    let mut child = git.spawn()?;
    child.stdin.take().unwrap().write_all(&request)?;
    let body = child.wait_with_output()?.stdout;
    write!(stream, "HTTP/1.1 200 OK\r\nContent-Length: {}\r\nConnection: close\r\n\r\n", body.len())?;
    stream.write_all(&body)
}
