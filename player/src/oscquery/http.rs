//! Just enough HTTP: one GET for each connection, with bounds on size, time and connections.

use std::io::{self, Read, Write};
use std::net::{SocketAddr, TcpListener, TcpStream};
use std::sync::Arc;
use std::time::{Duration, Instant};

use percent_encoding::percent_decode_str;

const MAX_REQUEST_BYTES: usize = 8192;
const MAX_CONNECTIONS: usize = 32;
const PATIENCE: Duration = Duration::from_secs(2);

pub(super) struct Request {
    pub path: String,
    pub query: String,
    /// Our own end of the connection.
    pub reached_at: SocketAddr,
}

pub(super) enum Reply {
    Json(serde_json::Value),
    NoContent,
    BadRequest,
    NotFound,
    NotYet,
}

pub(super) fn serve(
    listener: TcpListener,
    answer: impl Fn(&Request) -> Reply + Send + Sync + 'static,
) -> io::Result<()> {
    let answer = Arc::new(answer);
    let accept = move || {
        for stream in listener.incoming() {
            match stream {
                // Each connection's thread holds a handle.
                Ok(stream) if Arc::strong_count(&answer) <= MAX_CONNECTIONS => {
                    let answer = Arc::clone(&answer);
                    let _ = std::thread::Builder::new().spawn(move || converse(stream, &*answer));
                }
                Ok(_) => {}
                // Out of file handles, most likely, which trying again at once will not mend.
                Err(_) => std::thread::sleep(Duration::from_millis(100)),
            }
        }
    };
    std::thread::Builder::new().name("oscquery".into()).spawn(accept).map(drop)
}

fn converse(mut stream: TcpStream, answer: &impl Fn(&Request) -> Reply) -> io::Result<()> {
    let (status, body) =
        match read_request(&mut stream)?.map_or(Reply::BadRequest, |request| answer(&request)) {
            Reply::Json(value) => ("200 OK", value.to_string()),
            Reply::NoContent => ("204 No Content", String::new()),
            Reply::BadRequest => ("400 Bad Request", String::new()),
            Reply::NotFound => ("404 Not Found", String::new()),
            Reply::NotYet => ("503 Service Unavailable", String::new()),
        };
    let headers =
        format!("Content-Type: application/json\r\nContent-Length: {}\r\nConnection: close", body.len());
    stream.set_write_timeout(Some(PATIENCE))?;
    stream.write_all(format!("HTTP/1.1 {status}\r\n{headers}\r\n\r\n{body}").as_bytes())
}

/// `None` if it is not a GET that fits.
fn read_request(stream: &mut TcpStream) -> io::Result<Option<Request>> {
    let (mut bytes, mut length, deadline) = ([0; MAX_REQUEST_BYTES], 0, Instant::now() + PATIENCE);
    loop {
        // A timeout of zero is an error, which ends the connection.
        stream.set_read_timeout(Some(deadline.saturating_duration_since(Instant::now())))?;
        let added = stream.read(&mut bytes[length..])?;
        length += added;
        let mut headers = [httparse::EMPTY_HEADER; 64];
        let mut request = httparse::Request::new(&mut headers);
        match (request.parse(&bytes[..length]), request.method, request.path) {
            (Ok(httparse::Status::Partial), ..) if added > 0 => {}
            (Ok(httparse::Status::Complete(_)), Some("GET"), Some(target)) => {
                let (path, query) = target.split_once('?').unwrap_or((target, ""));
                let path = percent_decode_str(path).decode_utf8_lossy().into_owned();
                return Ok(Some(Request { path, query: query.into(), reached_at: stream.local_addr()? }));
            }
            _ => return Ok(None),
        }
    }
}
