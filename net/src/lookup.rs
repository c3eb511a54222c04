//! Looking names up without waiting for a name server that does not answer.

use std::collections::HashMap;
use std::io::{self, ErrorKind};
use std::net::{SocketAddr, ToSocketAddrs};
use std::time::{Duration, Instant};

use crossbeam::channel::{Receiver, bounded};

use crate::Endpoint;

/// How long to wait for an address that is needed at once. The system itself waits 10 s or more.
pub const LOOK_UP_TIMEOUT: Duration = Duration::from_secs(3);

/// Finds an endpoint's address, again and again if need be. The system is asked on another thread.
pub struct NameLookup {
    endpoint: Endpoint,
    pending: Option<Receiver<io::Result<SocketAddr>>>,
    last_answer: Option<SocketAddr>,
}

impl NameLookup {
    /// Asks at once.
    pub fn start(endpoint: &Endpoint) -> Self {
        Self { pending: Some(ask(endpoint)), endpoint: endpoint.clone(), last_answer: None }
    }

    /// Gives the address, or failing that the one that it had before. If the answer has not come by the
    /// deadline, the next call goes on waiting for it.
    pub fn wait(&mut self, deadline: Instant) -> io::Result<SocketAddr> {
        let answer = self.pending.get_or_insert_with(|| ask(&self.endpoint)).recv_deadline(deadline);
        self.pending.take_if(|_| !answer.as_ref().is_err_and(|error| error.is_timeout()));
        let answer =
            answer.unwrap_or(Err(io::Error::new(ErrorKind::TimedOut, "the name server does not answer")));
        self.last_answer = answer.as_ref().ok().copied().or(self.last_answer);
        self.last_answer.map_or(answer, Ok)
    }
}

fn ask(endpoint: &Endpoint) -> Receiver<io::Result<SocketAddr>> {
    let ((reply, answer), name) = (bounded(1), endpoint.to_string());
    let is_written_out = name.parse::<SocketAddr>().is_ok();
    let look_up = move || {
        // IPv4 wins, since most stage tools listen on nothing else.
        let first = name.to_socket_addrs().map(|found| found.min_by_key(SocketAddr::is_ipv6));
        let _ = reply.send(first.and_then(|it| it.ok_or_else(|| io::Error::other("it has no address"))));
    };
    if is_written_out {
        look_up()
    } else {
        _ = std::thread::Builder::new().name("lookup".into()).spawn(look_up)
    }
    answer
}

/// Looks them all up at once, so that together they wait no longer than `timeout`.
pub fn look_up_all<'a>(
    endpoints: impl IntoIterator<Item = &'a Endpoint>,
    timeout: Duration,
) -> HashMap<Endpoint, io::Result<SocketAddr>> {
    let (mut lookups, deadline) = (HashMap::new(), Instant::now() + timeout);
    for endpoint in endpoints {
        lookups.entry(endpoint.clone()).or_insert_with(|| NameLookup::start(endpoint));
    }
    lookups.into_iter().map(|(endpoint, mut lookup)| (endpoint, lookup.wait(deadline))).collect()
}

/// Waits for a name server for at most 3 s.
pub fn look_up(endpoint: &Endpoint) -> io::Result<SocketAddr> {
    NameLookup::start(endpoint).wait(Instant::now() + LOOK_UP_TIMEOUT)
}
