use leet_model::{Event, Reply, RequestKind, Severity};

use super::shared::fail_with_request;
use crate::{Check, EventRule, Rule, Verdict};

/// Finds a request that was answered with a status from 500 to 599.
///
/// Example: the page says "Thank you", and `POST /api/receipt` answered 500.
struct ServerError;

pub fn rule() -> Rule {
    let why = "The server failed, even if the page shows no sign of it.";
    Rule::new(
        "server-error",
        super::DEFAULT,
        Severity::Error,
        why,
        Check::Event(Box::new(ServerError)),
    )
}

impl EventRule for ServerError {
    fn check(&self, event: &Event) -> Option<Verdict> {
        let Event::Request(request) = event else { return None };
        match request.reply {
            _ if request.purpose == RequestKind::Platform => None,
            Reply::Status(status @ 500..=599) => {
                Some(fail_with_request(request, &format!("answered {status}")))
            }
            Reply::Status(_) => Some(Verdict::Pass),
            Reply::Failed(_) | Reply::Cancelled => None,
        }
    }
}
