//! Runs the real program, as a command or as the workbench, on a scratch copy of `files`.

use std::fs;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::Duration;

/// The copy lies outside the project, where a bare name would find the project's own `rulesets`.
pub struct Scratch {
    root: tempfile::TempDir,
    current: PathBuf,
}

#[derive(Debug)]
pub struct Answer {
    /// This is an exit status or an HTTP status.
    pub status: i32,
    /// This is standard output, or the body of a response.
    pub text: String,
    /// This is standard error, or the head of a response. It is never compared.
    pub aside: String,
}

pub fn pinned(path: &str) -> PathBuf {
    let project = Path::new(env!("CARGO_MANIFEST_DIR"));
    project.join("tests/release_1").join(path)
}

impl Scratch {
    pub fn new() -> Scratch {
        let root = tempfile::tempdir().unwrap();
        copy(&pinned("files"), root.path());
        let current = root.path().to_owned();
        Scratch { root, current }
    }

    /// Moves to a folder at the top of the copy, and makes it if it is new.
    pub fn enter(&mut self, folder: &str) {
        self.current = self.root.path().join(folder);
        fs::create_dir_all(&self.current).unwrap();
    }

    /// Copies a file to the current folder, since a vehicle looks for its pack from where it lies.
    pub fn take(&self, file: &str) {
        let file = self.root.path().join(file);
        fs::copy(&file, self.current.join(file.file_name().unwrap())).unwrap();
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.current.join(name)
    }

    fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_wainwright"));
        command.args(arguments).current_dir(&self.current);
        command.env_remove("CLICOLOR_FORCE");
        command.stdin(Stdio::piped()).stdout(Stdio::piped());
        command
    }

    pub fn run(&self, arguments: &[&str], input: &[u8]) -> Answer {
        let mut command = self.command(arguments);
        let mut child = command.stderr(Stdio::piped()).spawn().unwrap();
        // A program that refuses its arguments may end before it reads anything.
        child.stdin.take().unwrap().write_all(input).ok();
        let output = child.wait_with_output().unwrap();
        Answer {
            status: output.status.code().unwrap_or(-1),
            text: String::from_utf8(output.stdout).unwrap(),
            aside: String::from_utf8_lossy(&output.stderr).into_owned(),
        }
    }

    pub fn serve(&self, arguments: &[&str]) -> Server {
        let mut child = self.command(arguments).spawn().unwrap();
        let mut line = String::new();
        let output = child.stdout.as_mut().unwrap();
        BufReader::new(output).read_line(&mut line).unwrap();
        let port = line.trim_end().strip_prefix("http://127.0.0.1:");
        let port = port.map(|port| port.trim_end_matches('/'));
        let host = format!("127.0.0.1:{}", port.unwrap_or_default());
        let server = Server { child, host };
        assert!(port.is_some(), "the first line is no address: {line:?}");
        server
    }
}

fn copy(from: &Path, to: &Path) {
    fs::create_dir_all(to).unwrap();
    for entry in fs::read_dir(from).unwrap() {
        let entry = entry.unwrap();
        let target = to.join(entry.file_name());
        if entry.path().is_dir() {
            copy(&entry.path(), &target);
        } else {
            // `fs::copy` would keep the permissions of a read-only checkout.
            fs::write(target, fs::read(entry.path()).unwrap()).unwrap();
        }
    }
}

pub struct Server {
    child: Child,
    host: String,
}

impl Server {
    pub fn ask(&self, method: &str, path: &str, body: &str) -> Answer {
        let mut stream = TcpStream::connect(&self.host).unwrap();
        let patience = Some(Duration::from_secs(120));
        stream.set_read_timeout(patience).unwrap();
        // An answer to HTTP/1.0 is never cut into chunks, and ends when the connection does.
        let request = format!(
            "{method} {path} HTTP/1.0\r\nHost: {}\r\nContent-Type: application/json\r\n\
             Content-Length: {}\r\n\r\n{body}",
            self.host,
            body.len()
        );
        stream.write_all(request.as_bytes()).unwrap();
        let mut response = String::new();
        stream.read_to_string(&mut response).unwrap();
        let (head, body) = response.split_once("\r\n\r\n").unwrap();
        Answer {
            status: head.split(' ').nth(1).unwrap().parse().unwrap(),
            text: body.to_owned(),
            aside: head.to_owned(),
        }
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.child.kill().ok();
        self.child.wait().ok();
    }
}
