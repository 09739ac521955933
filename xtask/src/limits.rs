//! `cargo xtask limits`: input just past each stated limit, and what refusing it takes.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::mpsc::{self, Receiver};

use anyhow::{Result, anyhow, ensure};
use clap::Args;
use leet_model::Delta;
use tiny_http::{Header, Response, Server};

use crate::bench::measure;

const PAGE: &str = include_str!("../bench/limit.html");
const APP: &str = "app web \"http://127.0.0.1:1\"\n";

#[derive(Args)]
pub struct Options {
    /// Use this executable, and build none
    #[arg(long, value_name = "FILE")]
    leet: Option<PathBuf>,
}

pub struct Case {
    /// Part of the refusal.
    pub words: &'static str,
    pub code: i32,
    files: Vec<(&'static str, String)>,
    /// Of a page that goes past the limit once its button is clicked. It calls `past()` as it does.
    handler: Option<&'static str>,
}

fn script(words: &'static str, steps: String) -> Case {
    Case { words, code: 2, files: vec![("test.leet", APP.to_owned() + &steps)], handler: None }
}

fn beside(words: &'static str, steps: &str, name: &'static str, text: String) -> Case {
    let mut case = script(words, format!("{steps}\nback"));
    case.files.push((name, text));
    case
}

fn page(words: &'static str, code: i32, handler: &'static str) -> Case {
    Case { words, code, files: Vec::new(), handler: Some(handler) }
}

pub fn cases() -> Vec<Case> {
    let procedures = |depth: usize, calls: usize| {
        let each = |level| {
            format!("procedure p{level}\n{}end\n", format!("call p{}\n", level + 1).repeat(calls))
        };
        String::from_iter((0..depth).map(each)) + &format!("procedure p{depth}\nback\nend\ncall p0")
    };
    let newer = "has format 2";
    vec![
        script("larger than 10 MB", "back\n".repeat(2_100_000)),
        script("more than 200000 lines", "back\n".repeat(2_000_000)),
        script("longer than 1 MB", format!("note \"{}\"", "a".repeat(1 << 20))),
        script("at most 2000 settings and procedures", procedures(2_000, 1)),
        script("at most 16", format!("click button \"A\"{}", " in group \"B\"".repeat(17))),
        script("calls can be at most 16 deep", procedures(17, 1)),
        script("calls itself", "procedure p\ncall p\nend\ncall p".to_owned()),
        script("more than 200000 steps", procedures(15, 10)),
        script(newer, "format 2\nteleport".to_owned()),
        beside(newer, "", "test.map.json", r#"{"format": 2}"#.to_owned()),
        beside(newer, "", "leet.baseline.json", r#"{"format": 2}"#.to_owned()),
        beside(newer, "login \"ada\"", ".leet/logins/ada.json", r#"{"format": 2}"#.to_owned()),
        beside("larger than 100 MB", "", "test.map.json", " ".repeat(101 << 20)),
        page(
            "reads at most 500000",
            4,
            "out.hidden = true; out.innerHTML = '<i></i>'.repeat(500001); past()",
        ),
        page(
            "a text of more than 16 MB",
            4,
            "out.setAttribute('aria-label', 'a'.repeat(17 << 20)); past()",
        ),
        page(
            "floods LEET",
            4,
            "for (let at = 0; at < 7000; at++) { if (at === 6300) past(); console.error('a'.repeat(9990) + at) }",
        ),
        page(
            "more than 50000 findings",
            2,
            "for (let at = 0; at < 50001; at++) console.error([...String(at)].map((digit) => 'ghijklmnop'[digit]).join('')); past()",
        ),
    ]
}

impl Case {
    /// Writes its files. LEET gets 1 GB, and its browser, which reserves far more than it uses, gets all.
    /// `clock` is the address that a page tells when it goes past the limit.
    pub fn command(&self, leet: &Path, folder: &Path, clock: &str) -> Result<Command> {
        let mut files = self.files.clone();
        if let Some(handler) = self.handler {
            let steps = format!("app web \"file://{}/page.html\"\nclick button", folder.display());
            let page = PAGE.replace("HANDLER", handler).replace("CLOCK", clock);
            let browser = format!(
                "#!/bin/sh\nulimit -Sd unlimited\nexec '{}' \"$@\"\n",
                leet_web::find_browser()?.display()
            );
            files.extend([("test.leet", steps), ("page.html", page), ("browser", browser)]);
        }
        for (name, text) in files {
            fs::create_dir_all(folder.join(name).with_file_name(""))?;
            fs::write(folder.join(name), text)?;
        }
        let line = "chmod -f +x browser; ulimit -Sd 1048576; exec \"$0\" run test.leet --json results.json --timeout 30s";
        let mut shell = Command::new("sh");
        shell
            .args(["-c", line])
            .arg(leet)
            .current_dir(folder)
            .env("LEET_BROWSER", folder.join("browser"));
        Ok(shell)
    }
}

/// Keeps the time that a page last told it, in milliseconds since 1970.
pub struct Clock {
    pub address: String,
    told: Receiver<u64>,
}

impl Clock {
    pub fn start() -> Result<Self> {
        let server = Server::http("127.0.0.1:0").map_err(|error| anyhow!(error))?;
        let (address, (tell, told)) = (format!("http://{}", server.server_addr()), mpsc::channel());
        let to_all = Header::from_bytes("Access-Control-Allow-Origin", "*").expect("it is ASCII");
        std::thread::spawn(move || {
            for request in server.incoming_requests() {
                let _ = request.url()[1..].parse().map(|time| tell.send(time));
                let _ = request.respond(Response::empty(204).with_header(to_all.clone()));
            }
        });
        Ok(Self { address, told })
    }
}

pub fn run(options: &Options) -> Result<()> {
    let (leet, clock) = (crate::trial::executable(options.leet.as_deref())?, Clock::start()?);
    println!("| Refusal | Whole command | From a page's going past it | Memory |");
    println!("|---|---:|---:|---:|");
    for case in cases() {
        let folder = tempfile::tempdir()?;
        let mut command = case.command(&leet, folder.path(), &clock.address)?;
        let (output, finished) = measure::watch(&mut command)?;
        let since = clock.told.try_recv().ok().map(|then| format!("{} ms", Delta::now() - then));
        let said = String::from_utf8_lossy(&output.stderr);
        ensure!(
            output.status.code() == Some(case.code) && said.contains(case.words),
            "{}: {said}",
            case.words
        );
        let memory = finished.peak_kib.map(|peak| format!("{} MiB", peak / 1024));
        let [since, memory] = [since, memory].map(|cell| cell.unwrap_or("–".to_owned()));
        println!("| {} | {:.0} ms | {since} | {memory} |", case.words, finished.wall_ms);
    }
    Ok(())
}
