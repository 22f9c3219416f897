//! Starts the workbench and talks HTTP to it, with every header under the caller's control.

use serde_json::Value as Json;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::path::Path;
use std::process::{Child, Command, Stdio};

pub struct Server {
    child: Child,
    /// `127.0.0.1:PORT`, from the first line that it printed.
    pub host: String,
}

#[derive(Debug)]
pub struct Reply {
    pub status: u16,
    pub text: String,
}

impl Server {
    pub fn start(folder: &Path) -> Server {
        let mut command = Command::new(env!("CARGO_BIN_EXE_wainwright"));
        command
            .arg("serve")
            .arg(folder)
            .args(["--port", "0", "--no-open"]);
        let mut child = command
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        let mut line = String::new();
        BufReader::new(child.stdout.take().unwrap())
            .read_line(&mut line)
            .unwrap();
        let host = line
            .strip_prefix("http://")
            .and_then(|rest| rest.strip_suffix("/\n"))
            .unwrap_or_default()
            .to_owned();
        Server { child, host }
    }

    /// Sends a request without waiting for its reply. `head` is the request line and the headers.
    pub fn begin(&self, head: &str, body: &str) -> TcpStream {
        let mut stream = TcpStream::connect(&self.host).unwrap();
        let request = format!(
            "{head}\r\nConnection: close\r\nContent-Length: {}\r\n\r\n{body}",
            body.len()
        );
        // A server that refuses a request need not read all of it.
        stream.write_all(request.as_bytes()).ok();
        stream
    }

    pub fn head(&self, route: &str) -> String {
        format!(
            "POST /api/{route} HTTP/1.1\r\nHost: {}\r\nContent-Type: application/json",
            self.host
        )
    }

    pub fn post(&self, route: &str, body: &Json) -> Reply {
        Reply::read(self.begin(&self.head(route), &body.to_string()))
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.child.kill().ok();
        self.child.wait().ok();
    }
}

impl Reply {
    pub fn read(mut stream: TcpStream) -> Reply {
        let mut bytes = Vec::new();
        stream.read_to_end(&mut bytes).ok();
        let text = String::from_utf8(bytes).unwrap();
        Reply {
            status: text
                .split(' ')
                .nth(1)
                .and_then(|status| status.parse().ok())
                .unwrap_or(0),
            text,
        }
    }

    #[track_caller]
    pub fn json(&self) -> Json {
        assert_eq!(self.status, 200, "{}", self.text);
        serde_json::from_str(self.text.split_once("\r\n\r\n").unwrap().1).unwrap()
    }
}
