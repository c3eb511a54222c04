//! A blocking connection to the server. Its reads and writes resume after a signal or a stop of the process.

use std::ffi::CString;
use std::io::{self, BufReader, Read, Write};
use std::net::Shutdown;
use std::os::unix::net::UnixStream;
use std::time::Duration;

use pulseaudio::protocol::{
    self, AuthParams, AuthReply, Command, CommandReply, Prop, Props, ProtocolError, SetClientNameReply,
    TagStructReader,
};

/// Callers give up sooner. This frees the thread that they leave behind.
const SILENCE_LIMIT: Duration = Duration::from_secs(10);
/// A server that trusts the user still wants a cookie of this length.
const COOKIE_BYTES: usize = 256;
/// The server answers in order, so requests need no numbers to tell their replies apart.
const SEQUENCE: u32 = 0;
const COMMAND_CHANNEL: u32 = u32::MAX;

/// For playing and for recording alike.
pub(super) fn stream_flags() -> protocol::stream::StreamFlags {
    protocol::stream::StreamFlags {
        no_remap_channels: true,
        no_remix_channels: true,
        // The stream then ignores a new default, and ends with its device instead of moving to another.
        no_move: true,
        adjust_latency: true,
        ..Default::default()
    }
}

pub(super) struct Connection {
    socket: BufReader<UnixStream>,
    version: u16,
    /// The last message sent or received. It is reused, so that playing allocates nothing.
    message: Vec<u8>,
    /// Where the content of a received reply starts.
    reply_at: usize,
}

/// Ends the connection when it is dropped, without waiting for the server.
pub(super) struct ConnectionCloser(UnixStream);

impl Drop for ConnectionCloser {
    fn drop(&mut self) {
        let _ = self.0.shutdown(Shutdown::Both);
    }
}

impl Connection {
    /// `None` if no server is running.
    pub(super) fn open() -> Result<Option<Self>, ProtocolError> {
        let Some(Ok(socket)) = pulseaudio::socket_path_from_env().map(UnixStream::connect) else {
            return Ok(None);
        };
        socket.set_read_timeout(Some(SILENCE_LIMIT))?;
        let (version, message) = (protocol::MAX_VERSION, Vec::with_capacity(4096));
        let mut connection = Self { socket: BufReader::new(socket), version, message, reply_at: 0 };
        let cookie = pulseaudio::cookie_path_from_env().and_then(|path| std::fs::read(path).ok());
        let cookie = cookie.unwrap_or_else(|| vec![0; COOKIE_BYTES]);
        let auth = Command::Auth(AuthParams { version, cookie, ..AuthParams::default() });
        connection.version = version.min(connection.ask::<AuthReply>(&auth)?.version);
        // Servers remember a volume and a mute for each name, which a new run must not inherit.
        let name = CString::new(format!("player-{}", std::process::id())).unwrap_or_default();
        let mut properties = Props::new();
        properties.set(Prop::ApplicationName, name);
        connection.ask::<SetClientNameReply>(&Command::SetClientName(properties))?;
        Ok(Some(connection))
    }

    pub(super) fn closer(&self) -> io::Result<ConnectionCloser> {
        self.socket.get_ref().try_clone().map(ConnectionCloser)
    }

    /// Sends a request and waits for its reply. Events that come before the reply are dropped.
    pub(super) fn ask<T: CommandReply>(&mut self, request: &Command) -> Result<T, ProtocolError> {
        self.send(request)?;
        while !matches!(self.receive()?, Command::Reply) {}
        self.reply()
    }

    pub(super) fn send(&mut self, request: &Command) -> Result<(), ProtocolError> {
        self.message.clear();
        protocol::encode_command_message(&mut self.message, SEQUENCE, request, self.version)?;
        Ok(self.socket.get_mut().write_all(&self.message)?)
    }

    pub(super) fn send_samples(&mut self, stream: u32, bytes: &[u8]) -> Result<(), ProtocolError> {
        let mut header = [0; protocol::DESCRIPTOR_SIZE];
        let (length, flags) = (bytes.len() as u32, protocol::DescriptorFlags::empty());
        protocol::encode_descriptor(
            &mut header,
            &protocol::Descriptor { length, channel: stream, offset: 0, flags },
        );
        [&header, bytes].into_iter().try_for_each(|part| Ok(self.socket.get_mut().write_all(part)?))
    }

    /// After [`Command::Reply`], [`Self::reply`] gives its content.
    pub(super) fn receive(&mut self) -> Result<Command, ProtocolError> {
        self.read_message()?;
        self.command()
    }

    /// The next bytes of a recording. `None` if the server has ended it.
    pub(super) fn receive_samples(&mut self) -> Result<Option<&[u8]>, ProtocolError> {
        while self.read_message()? == COMMAND_CHANNEL {
            if matches!(self.command()?, Command::RecordStreamKilled(_)) {
                return Ok(None);
            }
        }
        Ok(Some(&self.message))
    }

    /// Gives its channel.
    fn read_message(&mut self) -> Result<u32, ProtocolError> {
        let protocol::Descriptor { length, channel, .. } = protocol::read_descriptor(&mut self.socket)?;
        self.message.clear();
        self.socket.by_ref().take(length.into()).read_to_end(&mut self.message)?;
        Ok(channel)
    }

    fn command(&mut self) -> Result<Command, ProtocolError> {
        let mut rest = self.message.as_slice();
        let (_, command) = Command::read_tag_prefixed(&mut rest, self.version)?;
        self.reply_at = self.message.len() - rest.len();
        match command {
            Command::Error(error) => Err(ProtocolError::ServerError(error)),
            command => Ok(command),
        }
    }

    pub(super) fn reply<T: CommandReply>(&self) -> Result<T, ProtocolError> {
        TagStructReader::new(&mut &self.message[self.reply_at..], self.version).read()
    }
}
