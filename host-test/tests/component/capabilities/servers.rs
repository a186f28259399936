//! The table's loopback servers. They write raw HTTP, because half their routes break its rules.

use serde_json::{Map, Value, json};
use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{Ipv4Addr, TcpListener, TcpStream};
use std::sync::{Arc, Barrier, Mutex};
use std::thread;
use std::time::Duration;

pub struct Servers {
    shared: Arc<Shared>,
    /// Its own end holds a port on which nothing listens, so no other test's server can take it.
    port_holder: (TcpStream, TcpListener),
}

struct Shared {
    ports: [u16; 2],
    requests: Mutex<Vec<Value>>,
    together: Barrier,
}

impl Servers {
    pub fn start() -> Self {
        let listeners = [listen(), listen()];
        let ports = listeners.each_ref().map(|listener| listener.local_addr().unwrap().port());
        let shared =
            Arc::new(Shared { ports, requests: Mutex::default(), together: Barrier::new(3) });
        for (name, listener) in ["a", "b"].into_iter().zip(listeners) {
            let shared = Arc::clone(&shared);
            thread::spawn(move || {
                for stream in listener.incoming().flatten() {
                    let shared = Arc::clone(&shared);
                    thread::spawn(move || shared.serve(name, &stream));
                }
            });
        }
        let peer = listen();
        Self {
            shared,
            port_holder: (TcpStream::connect(peer.local_addr().unwrap()).unwrap(), peer),
        }
    }

    /// Replaces the placeholders that name servers.
    pub fn fill(&self, text: &str) -> String {
        let [a, b] = self.shared.ports;
        text.replace("{a}", &origin(a))
            .replace("{b}", &origin(b))
            .replace("{a-port}", &a.to_string())
            .replace("{b-port}", &b.to_string())
            .replace("{closed}", &origin(self.port_holder.0.local_addr().unwrap().port()))
    }

    pub fn requests(&self) -> Vec<Value> {
        self.shared.requests.lock().unwrap().clone()
    }
}

impl Shared {
    fn serve(&self, server: &str, mut stream: &TcpStream) -> io::Result<()> {
        let request = read_request(server, stream)?;
        self.requests.lock().unwrap().push(request.clone());
        let [method, path, body] = ["method", "path", "body"].map(|k| request[k].as_str().unwrap());

        let mut reply = |status: u16, header: &str, length: usize, body: &str| {
            let body = if method == "HEAD" { "" } else { body };
            write!(stream, "HTTP/1.1 {status} -\r\n{header}\r\nContent-Length: {length}\r\n")?;
            write!(stream, "Connection: close\r\n\r\n{body}")
        };
        match path.split('?').next().unwrap() {
            "/ok" => reply(200, "X-Mixed-Case: Yes", 5, "hello"),
            "/echo" => reply(200, &format!("X-Echo: {body}"), body.len(), body),
            "/busy" => reply(503, "Retry-After: 0", 4, "busy"),
            "/redirect" => reply(302, &format!("Location: {}/ok", origin(self.ports[1])), 0, ""),
            "/together" => {
                self.together.wait();
                reply(200, "X-Mixed-Case: Yes", 5, "hello")
            }
            "/drip" => send_chunks(stream, ".", 15, Duration::from_millis(100)),
            "/endless" => send_chunks(stream, &".".repeat(4096), usize::MAX, Duration::ZERO),
            "/silent" => wait_for_hang_up(stream),
            "/stall" => {
                reply(200, "Content-Type: text/plain", 100, "hello")?;
                wait_for_hang_up(stream)
            }
            "/cut" => reply(200, "Content-Type: text/plain", 100, "hello"),
            "/hang-up" => Ok(()),
            _ => reply(404, "Content-Type: text/plain", 0, ""),
        }
    }
}

fn read_request(server: &str, stream: &TcpStream) -> io::Result<Value> {
    let mut reader = BufReader::new(stream);
    let mut lines = reader.by_ref().lines().map_while(Result::ok);
    let first = lines.next().unwrap_or_default();
    let mut words = first.split(' ');
    let mut headers = Map::new();
    for line in lines.take_while(|line| !line.is_empty()) {
        let (name, value) = line.split_once(':').unwrap();
        headers.insert(name.to_lowercase(), value.trim().into());
    }
    let length = headers.get("content-length").and_then(Value::as_str).unwrap_or("0");
    let body = io::read_to_string(reader.take(length.parse().unwrap()))?;
    Ok(json!({
        "server": server,
        "method": words.next(),
        "path": words.next(),
        "authorization": headers.get("authorization"),
        "headers": headers,
        "body": body,
    }))
}

fn send_chunks(mut stream: &TcpStream, chunk: &str, count: usize, gap: Duration) -> io::Result<()> {
    write!(stream, "HTTP/1.1 200 -\r\nTransfer-Encoding: chunked\r\n\r\n")?;
    for _ in 0..count {
        thread::sleep(gap);
        write!(stream, "{:x}\r\n{chunk}\r\n", chunk.len())?;
    }
    write!(stream, "0\r\n\r\n")
}

fn wait_for_hang_up(mut stream: &TcpStream) -> io::Result<()> {
    io::copy(&mut stream, &mut io::sink()).map(drop)
}

fn listen() -> TcpListener {
    TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).unwrap()
}

fn origin(port: u16) -> String {
    format!("http://127.0.0.1:{port}")
}
