//! The WebSocket to a browser on a grid.

use std::io::{self, ErrorKind};
use std::net::TcpStream;
use std::time::Duration;

use leet_model::DriverError;
use tungstenite::client::IntoClientRequest;
use tungstenite::protocol::WebSocketConfig;
use tungstenite::stream::MaybeTlsStream;
use tungstenite::{Error, WebSocket};
use url::Url;

use crate::connection::{LARGEST_MESSAGE, Message, too_large};

const LONGEST_STALL: Duration = Duration::from_secs(30);

pub struct Socket {
    frames: WebSocket<MaybeTlsStream<TcpStream>>,
    /// The same stream, for how long a read waits.
    stream: TcpStream,
}

impl Socket {
    pub fn open(address: &Url, authorization: Option<&str>) -> io::Result<Self> {
        let stream = TcpStream::connect(&*address.socket_addrs(|| None)?)?;
        stream.set_nodelay(true)?;
        stream.set_read_timeout(Some(LONGEST_STALL))?;
        stream.set_write_timeout(Some(LONGEST_STALL))?;
        let mut request = address.as_str().into_client_request().map_err(io::Error::other)?;
        if let Some(value) = authorization {
            request.headers_mut().insert("Authorization", value.parse().map_err(io::Error::other)?);
        }
        let limits = WebSocketConfig::default()
            .max_message_size(Some(LARGEST_MESSAGE))
            .max_frame_size(Some(LARGEST_MESSAGE));
        let (frames, _) =
            tungstenite::client_tls_with_config(request, stream.try_clone()?, Some(limits), None)
                .map_err(|error| io::Error::other(error.to_string()))?;
        Ok(Self { frames, stream })
    }

    pub fn send(&mut self, text: String) {
        let _ = self.frames.send(text.into());
    }

    pub fn receive(&mut self, longest: Duration) -> Result<Option<Message>, DriverError> {
        // A timeout of zero is refused, and the shortest other one is a tick of the system's clock.
        let _ = match longest.is_zero() {
            true => self.stream.set_nonblocking(true),
            false => self.stream.set_read_timeout(Some(longest)),
        };
        let frame = self.frames.read();
        let _ = self.stream.set_nonblocking(false);
        match frame {
            Ok(frame) => Ok(Message::parse(&frame.into_data())),
            Err(Error::Io(error))
                if matches!(
                    error.kind(),
                    ErrorKind::WouldBlock | ErrorKind::TimedOut | ErrorKind::Interrupted
                ) =>
            {
                Ok(None)
            }
            Err(Error::Capacity(_)) => Err(too_large()),
            Err(_) => Err(crate::grid::lost()),
        }
    }
}
