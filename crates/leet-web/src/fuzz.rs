//! Gives a fuzzer's messages to a driver that has no browser.

use std::io;
use std::rc::Rc;
use std::time::Duration;

use leet_model::{Driver, Needs, Observation, Writes};
use serde_json::json;

use crate::connection::{Connection, Message};
use crate::launch::Browser;
use crate::page::{BINDING, Scripts, WORLD};
use crate::{Mode, WebDriver, WebOptions};

thread_local! {
    static NOBODY: (Rc<Browser>, Rc<Connection>) = nobody().expect("a process starts");
}

fn nobody() -> io::Result<(Rc<Browser>, Rc<Connection>)> {
    let (browser, _) = Browser::spawn("true".as_ref(), &Mode::Record, |_| Ok(String::new()))?;
    let ((mut sent, writer), (reader, _)) = (io::pipe()?, io::pipe()?);
    std::thread::spawn(move || io::copy(&mut sent, &mut io::sink()));
    Ok((browser.into(), Connection::over_pipe(reader, writer).into()))
}

/// What a recording makes of these lines. Each is a message of the browser's, or else one from the document in its tab.
pub fn observe(lines: &str) -> Vec<Observation> {
    let options = WebOptions {
        app: Default::default(),
        mode: Mode::Record,
        device: None,
        access: Default::default(),
        needs: Needs::all(),
        writes: Writes::Allowed,
        origins: None,
        may_limit_writes: false,
        hang_deadline: Duration::ZERO,
        interrupt: Default::default(),
        grid: None,
        spare: Default::default(),
    };
    let (browser, connection) = NOBODY.with(Clone::clone);
    let scripts = Scripts { isolated_world: String::new(), main_world: String::new() };
    let mut driver = WebDriver::new(options, scripts, browser, connection);
    let event = |method, params| {
        json!({ "sessionId": "s", "method": method, "params": params }).to_string()
    };
    let opening = [
        json!({ "method": "Target.attachedToTarget", "params": { "sessionId": "s", "targetInfo": { "targetId": "t", "type": "page" } } }).to_string(),
        event("Runtime.executionContextCreated", json!({ "context": { "id": 1, "name": WORLD, "auxData": { "frameId": "t" } } })),
    ];
    let given = lines.lines().map(|line| match line.contains(r#""method""#) {
        true => line.to_owned(),
        false => event(
            "Runtime.bindingCalled",
            json!({ "executionContextId": 1, "name": BINDING, "payload": line }),
        ),
    });
    for message in
        opening.into_iter().chain(given).filter_map(|line| Message::parse(line.as_bytes()))
    {
        driver.handle(message);
    }
    driver.take()
}
