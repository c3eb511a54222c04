//! Serves a router with bounds on each request's size and time, and on the connections at once.

use std::io;
use std::net::{SocketAddr, TcpListener};
use std::sync::Arc;
use std::time::Duration;

use axum::extract::WebSocketUpgrade;
use axum::{Extension, Router};
use hyper::server::conn::http1;
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpStream;
use tokio::sync::Semaphore;
use tokio::time::{Instant, sleep, timeout, timeout_at};

const MAX_REQUEST_BYTES: u64 = 8192;
const MAX_CONNECTIONS: usize = 32;
const TIMEOUT: Duration = Duration::from_secs(4);
/// For an upload, a download, or a wait for slow work.
const LONGEST_REQUEST: Duration = Duration::from_secs(900);
const LARGEST_HEAD: usize = 1 << 17;

/// Our own end of the connection that a request came by.
#[derive(Clone, Copy)]
pub(crate) struct ReachedAt(pub SocketAddr);

/// The other end.
#[derive(Clone, Copy)]
pub(crate) struct Peer(pub SocketAddr);

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum RequestSizes {
    /// Each is small and is answered at once, unless it opens a WebSocket.
    Small,
    /// Only a request's head is bounded here. Its route bounds the rest.
    Any,
}

/// Its thread lasts as long as the process. `axum::serve` has none of these bounds.
pub(crate) fn serve(listener: TcpListener, router: Router, sizes: RequestSizes) -> io::Result<()> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    listener.set_nonblocking(true)?;
    let listener = runtime.block_on(async { tokio::net::TcpListener::from_std(listener) })?;
    let permits = Arc::new(Semaphore::new(if sizes == RequestSizes::Small {
        MAX_CONNECTIONS
    } else {
        4 * MAX_CONNECTIONS
    }));
    let accept = async move {
        loop {
            match (listener.accept().await, Arc::clone(&permits).try_acquire_owned()) {
                (Ok((stream, _)), Ok(permit)) => {
                    let answer = answer(stream, router.clone(), sizes);
                    tokio::spawn(async move { drop((answer.await, permit)) });
                }
                (Ok(_), Err(_)) => {}
                // Out of file handles, most likely, which trying again at once will not mend.
                (Err(_), _) => sleep(Duration::from_millis(100)).await,
            }
        }
    };
    std::thread::Builder::new().name("http".into()).spawn(move || runtime.block_on(accept)).map(drop)
}

async fn answer(stream: TcpStream, router: Router, sizes: RequestSizes) -> io::Result<()> {
    let router =
        router.layer(Extension(ReachedAt(stream.local_addr()?))).layer(Extension(Peer(stream.peer_addr()?)));
    let (mut head, deadline) = (vec![0; MAX_REQUEST_BYTES as usize], Instant::now() + TIMEOUT);
    let length = timeout_at(deadline, stream.peek(&mut head)).await??;
    let is_socket =
        String::from_utf8_lossy(&head[..length]).to_ascii_lowercase().contains("\nsec-websocket-key:");
    if sizes == RequestSizes::Small && !is_socket {
        return timeout_at(deadline, answer_small(stream, router)).await?;
    }
    // A pose or a ping must not wait to fill a packet.
    stream.set_nodelay(true)?;
    let mut http = http1::Builder::new();
    http.timer(TokioTimer::new()).header_read_timeout(TIMEOUT).max_buf_size(LARGEST_HEAD);
    let served =
        http.serve_connection(TokioIo::new(stream), TowerToHyperService::new(router)).with_upgrades();
    timeout(if is_socket { TIMEOUT } else { LONGEST_REQUEST }, served).await?.map_err(io::Error::other)
}

async fn answer_small(mut stream: TcpStream, router: Router) -> io::Result<()> {
    let service = TowerToHyperService::new(router);
    let (incoming, outgoing) = stream.split();
    let bounded = TokioIo::new(tokio::io::join(incoming.take(MAX_REQUEST_BYTES), outgoing));
    let served =
        http1::Builder::new().keep_alive(false).half_close(true).serve_connection(bounded, service).await;
    match served {
        Err(error) if error.is_incomplete_message() => {
            stream.write_all(b"HTTP/1.1 400 Bad Request\r\n\r\n").await
        }
        _ => Ok(()),
    }
}

/// Bounds the memory that a WebSocket's client can make the server hold.
pub(crate) fn with_short_messages(upgrade: WebSocketUpgrade) -> WebSocketUpgrade {
    const LONGEST: usize = 4096;
    upgrade.max_message_size(LONGEST).max_frame_size(LONGEST).read_buffer_size(LONGEST)
}
