use leet_model::{Event, Reply, RequestKind, Severity};

use super::shared::fail_with_request;
use crate::{Check, EventRule, Rule, Verdict};

/// Finds a request that got no answer, or a status from 400 to 499.
///
/// Example: a script, image or API path that answers 404. A server that turns down what the user
/// entered, or asks for a login, is working as meant.
struct FailedRequest;

pub fn rule() -> Rule {
    let why = "The page goes without something that it asked for.";
    Rule::new(
        "failed-request",
        super::DEFAULT,
        Severity::Warning,
        why,
        Check::Event(Box::new(FailedRequest)),
    )
}

impl EventRule for FailedRequest {
    fn check(&self, event: &Event) -> Option<Verdict> {
        let Event::Request(request) = event else { return None };
        if request.purpose == RequestKind::Platform {
            return None;
        }
        Some(match &request.reply {
            Reply::Cancelled => return None,
            Reply::Status(401) if request.purpose != RequestKind::Resource => Verdict::Pass,
            Reply::Status(400 | 409 | 422) if request.is_write() => Verdict::Pass,
            Reply::Status(status @ 400..=499) => {
                fail_with_request(request, &format!("answered {status}"))
            }
            Reply::Status(_) => Verdict::Pass,
            Reply::Failed(cause) => fail_with_request(request, &format!("failed: {cause}")),
        })
    }
}
