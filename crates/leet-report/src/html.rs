//! The report as one file, and the page that it and the panel are built on.

use std::collections::HashSet;
use std::fs;
use std::io::{self, Write};
use std::path::Path;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use leet_run::screenshot_path;

use crate::Story;

/// More than this is slow to open, and too much to send.
const MOST_SCREENSHOT_BYTES: usize = 30 << 20;
const POLICY: &str = "default-src 'none'; img-src 'self' data:; connect-src 'self'; \
                      style-src 'unsafe-inline'; script-src 'unsafe-inline'; base-uri 'none'; form-action 'none'";
const SHARED: [&str; 7] = [
    include_str!("../page/dom.js"),
    include_str!("../page/frame.js"),
    include_str!("../page/browser.js"),
    include_str!("../page/screenshot.js"),
    include_str!("../page/markdown.js"),
    include_str!("../page/details.js"),
    include_str!("../page/screens.js"),
];

/// A page's start, up to where its own content goes.
pub fn page_head(title: &str, style: &str) -> String {
    format!(
        include_str!("../page/head.html"),
        title = title,
        policy = POLICY,
        style = [include_str!("../page/look.css"), style].concat(),
    )
}

/// The shared modules and then these as one script. They share a scope, so their imports fall away.
pub fn page_script(own: &[&str]) -> String {
    let statements = SHARED.iter().chain(own).flat_map(|module| module.split_inclusive(";\n"));
    let kept =
        statements.filter(|statement| !statement.lines().any(|line| line.starts_with("import ")));
    let script = kept.collect::<String>().replace("\nexport ", "\n");
    format!("<script>\"use strict\"; {{\n{script}}}</script>\n")
}

/// `run` is the folder with the screenshots. They come last, so that the rest shows at once.
pub fn html(story: &Story, run: &Path, mut out: impl Write) -> io::Result<()> {
    let data = serde_json::to_string(&story.whole())?.replace('<', "\\u003c");
    write!(out, "{}", page_head("LEET report", ""))?;
    writeln!(out, r#"<script type="application/json" id="story">{data}</script>"#)?;
    write!(
        out,
        "{}",
        page_script(&[
            include_str!("../page/summary.js"),
            include_str!("../page/graph.js"),
            include_str!("../page/code.js"),
            include_str!("../page/report.js")
        ])
    )?;
    let (mut seen, mut bytes) = (HashSet::new(), 0);
    for number in story.screenshots().into_iter().filter(|number| seen.insert(*number)) {
        let Ok(jpeg) = fs::read(screenshot_path(run, number)) else { continue };
        bytes += jpeg.len();
        if bytes > MOST_SCREENSHOT_BYTES {
            break;
        }
        let jpeg = STANDARD.encode(jpeg);
        writeln!(out, r#"<script type="text/plain" id="screenshot-{number}">{jpeg}</script>"#)?;
    }
    out.flush()
}
