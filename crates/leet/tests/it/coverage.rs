//! Coverage of code and of the interface.

use std::collections::BTreeMap;
use std::fs;
use std::net::TcpListener;
use std::path::Path;
use std::process::Command;

use xtask::app::{npm, venv};

use crate::support::{Bench, SCRIPT, output};

const FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/coverage");
const LCOV: [&str; 2] = ["--lcov", "lines.info"];

/// By the name of each file, the lines that have not run.
fn missed(bench: &Bench) -> BTreeMap<String, Vec<u32>> {
    let files = leet_report::read_lcov(&bench.read("lines.info")).unwrap();
    let of = |file: leet_model::FileCoverage| {
        let name = Path::new(&file.path).file_name().unwrap().to_str().unwrap().to_owned();
        (
            name,
            file.lines.into_iter().filter(|(_, has_run)| !has_run).map(|(line, _)| line).collect(),
        )
    };
    files.into_iter().map(of).collect()
}

#[test]
fn the_lines_of_a_bundled_typescript_app_agree_with_v8_to_istanbul_and_merge_with_its_servers() {
    let bench = Bench::new();
    for name in ["cart.ts", "main.ts", "server.py"] {
        fs::copy(Path::new(FOLDER).join(name), bench.path(name)).unwrap();
    }
    let esbuild = npm::install("esbuild", "0.25.10").unwrap().join("bin/esbuild");
    let bundling = ["main.ts", "--bundle", "--sourcemap", "--outfile=bundle.js"];
    output(bench.prepare(Command::new("node")).arg(esbuild).args(bundling));
    fs::write(bench.path("index.html"), "<output></output><script src=bundle.js></script>")
        .unwrap();

    let mut peer = Command::new("node");
    peer.arg(Path::new(FOLDER).join("peer.js"))
        .arg(npm::install("v8-to-istanbul", "9.3.0").unwrap());
    peer.arg(leet_web::find_browser().unwrap())
        .arg(format!("file://{}", bench.path("index.html").display()));
    let mut expected: BTreeMap<String, Vec<u32>> =
        serde_json::from_str(&output(peer.arg(bench.path("bundle.js")).args(["Add", "Halve"])))
            .unwrap();
    assert!(expected.values().all(|lines| lines.len() > 3));

    let port = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port();
    for name in ["Add", "Halve"] {
        let script = format!("app web \"http://127.0.0.1:{port}\"\nclick button \"{name}\"\n");
        fs::write(bench.path(&format!("{name}.leet")), script).unwrap();
    }
    let tool = format!("{} -m coverage", venv::install("coverage", "7.10.7").unwrap().display());
    let settings =
        format!("server = '{tool} run server.py {port}'\ncoverage-from = '{tool} lcov -q -o -'\n");
    fs::write(bench.path("leet.toml"), settings).unwrap();
    bench
        .leet(&[&["run", "."][..], &LCOV].concat())
        .exits(0)
        .says(&["of the code has run", "in 3 files"]);

    expected.insert("server.py".to_owned(), vec![8]);
    assert_eq!(missed(&bench), expected);
    assert!(TcpListener::bind(("127.0.0.1", port)).is_ok());
}

#[test]
fn what_ran_in_a_frame_or_just_before_the_page_left_is_kept_and_the_report_shows_what_was_left_out()
{
    let bench = Bench::new();
    bench.site.set_state(serde_json::json!({}));
    let options = [&LCOV[..], &["--html", "r.html"]].concat();
    bench.run("open \"/leaving.html\"\nclick button \"Leave\"", &options).exits(0);
    assert_eq!(missed(&bench)["leaving.html"], [10, 11]);
    assert_eq!(missed(&bench)["moving.html"], [9, 10, 11, 12, 13]);

    let steps = r#"
        click tab "Screens"
        click button /leaving.html 1 of 2 controls used/ in region "Graph of screens"
        expect article "Screen" text /Not used button "Go" Used button "Leave" → .first.html/
        expect paragraph /second.html not visited/ in region "Graph of screens"
        click tab "Code"
        click button /^leaving.html/
        expect mark text /10 document.title = "Staying"/"#;
    crate::reports::on_report(&bench, "1280x800", steps).exits(0).says(&["no findings"]);
}

#[test]
fn a_desktop_app_is_closed_so_that_its_own_tool_writes_its_coverage() {
    let bench = Bench::new();
    let app = r"galculator && printf 'SF:main.c\nDA:1,3\nDA:2,0\nend_of_record\n' > at-exit";
    fs::write(bench.path(SCRIPT), format!("app desktop {app:?}\nclick button \"7\"\n")).unwrap();
    bench
        .replay(&[&LCOV[..], &["--coverage-from", "cat at-exit"]].concat())
        .exits(0)
        .says(&["50.0%"]);
    assert_eq!(missed(&bench)["main.c"], [2]);
    bench.replay(&["--coverage-from", "echo nothing"]).exits(2).says(&["printed no coverage"]);
}
