//! The demo's shop, served on loopback.

use std::sync::Arc;

use leet_run::{Blame, Problem};
use tiny_http::{Header, Request, Response, Server};

/// A recorded session that passes through every seeded bug.
pub const SESSION: &str = include_str!("../demo/shop.leet");

pub struct Shop {
    pub address: String,
    server: Arc<Server>,
}

impl Shop {
    /// Port 0 takes any that is free.
    pub fn start(port: u16) -> Result<Self, Problem> {
        let server = Arc::new(Server::http(("127.0.0.1", port)).map_err(|error| {
            Problem::new(
                Blame::Surroundings,
                format!("cannot serve the shop on port {port}: {error}"),
            )
            .help("choose another port, as in `leet demo --serve 8001`")
        })?);
        let serving = server.clone();
        std::thread::spawn(move || serving.incoming_requests().for_each(answer));
        Ok(Self { address: format!("http://{}", server.server_addr()), server })
    }
}

impl Drop for Shop {
    fn drop(&mut self) {
        self.server.unblock();
    }
}

fn answer(request: Request) {
    let (status, kind, body) = match request.url().split('?').next().unwrap_or_default() {
        "/" => (200, "text/html", include_str!("../demo/index.html")),
        "/shop.css" => (200, "text/css", include_str!("../demo/shop.css")),
        "/shop.js" => (200, "text/javascript", include_str!("../demo/shop.js")),
        "/api/orders" => (200, "application/json", r#"{"number":1042}"#),
        // Seeded bug: no receipt is ever sent.
        "/api/receipt" => (500, "text/plain", "The mail queue is not set up"),
        _ => (404, "text/plain", "Not found"),
    };
    let kind = Header::from_bytes("Content-Type", format!("{kind}; charset=utf-8"))
        .expect("a valid header");
    // The browser may have left.
    let _ = request.respond(Response::from_string(body).with_status_code(status).with_header(kind));
}
