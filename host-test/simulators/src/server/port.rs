//! A loopback port that can stop and resume listening without losing its number.

use std::io;
use std::net::{Ipv4Addr, SocketAddr};
use std::sync::Arc;
use std::time::Duration;

use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper_util::rt::TokioIo;
use socket2::{Domain, Socket, Type};
use tokio::net::TcpListener;
use tokio::runtime::Handle;
use tokio::task::{JoinHandle, JoinSet};

use super::wire::Wire;
use crate::lock;

pub(super) struct Port {
    pub number: u16,
    /// Bound but not listening: holds the number, and the system refuses connections.
    reserved: Option<Socket>,
    accepting: Option<JoinHandle<()>>,
}

impl Port {
    pub fn reserve(number: u16) -> io::Result<Self> {
        let socket = Socket::new(Domain::IPV4, Type::STREAM, None)?;
        socket.set_reuse_address(true)?;
        socket.bind(&SocketAddr::from((Ipv4Addr::LOCALHOST, number)).into())?;
        let number = socket.local_addr()?.as_socket().map_or(number, |address| address.port());
        Ok(Self { number, reserved: Some(socket), accepting: None })
    }

    pub fn open(&mut self, runtime: &Handle, wire: &Arc<Wire>) -> io::Result<()> {
        let Some(socket) = self.reserved.take() else { return Ok(()) };
        if lock(&wire.conditions).upload_bytes_per_second.is_some() {
            // Loopback's buffers would swallow megabytes at once, and then look like a stall.
            socket.set_tcp_mss(1460)?;
            socket.set_recv_buffer_size(32 * 1024)?;
        }
        socket.set_tcp_nodelay(true)?;
        socket.set_nonblocking(true)?;
        socket.listen(1024)?;
        let _context = runtime.enter();
        let listener = TcpListener::from_std(socket.into())?;
        self.accepting = Some(runtime.spawn(accept(listener, wire.clone(), self.number)));
        Ok(())
    }

    /// Also ends the open connections.
    pub fn close(&mut self, runtime: &Handle) -> io::Result<()> {
        if let Some(task) = self.accepting.take() {
            task.abort();
            let _cancelled = runtime.block_on(task);
            *self = Self::reclaim(self.number)?;
        }
        Ok(())
    }

    /// A process that another thread is just starting holds a copy of the listener for a moment.
    fn reclaim(number: u16) -> io::Result<Self> {
        for _ in 0..100 {
            match Self::reserve(number) {
                Ok(port) => return Ok(port),
                Err(_) => std::thread::sleep(Duration::from_millis(10)),
            }
        }
        Self::reserve(number)
    }
}

async fn accept(listener: TcpListener, wire: Arc<Wire>, port: u16) {
    let mut connections = JoinSet::new();
    loop {
        let Ok((stream, _)) = listener.accept().await else { continue };
        while connections.try_join_next().is_some() {}
        lock(&wire.traffic).note_arrival();
        let wire = wire.clone();
        let service = service_fn(move |request| wire.clone().carry(request, port));
        let mut http = http1::Builder::new();
        http.max_buf_size(64 * 1024);
        connections.spawn(http.serve_connection(TokioIo::new(stream), service));
    }
}
