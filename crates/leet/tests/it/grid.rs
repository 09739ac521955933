//! Sessions on a real Selenium Grid.

use std::fs;

use rustix::process::{Signal, kill_process};
use xtask::Grid;

use crate::support::Bench;

#[test]
fn a_grid_carries_files_both_ways_is_released_on_every_exit_and_is_blamed_when_it_goes_away() {
    let (bench, grid) = (Bench::new(), Grid::start(2).unwrap());
    let options = ["--grid", &grid.address, "--timeout", "60s"];
    fs::write(bench.path("a cat.txt"), "miaow").unwrap();
    let files = "open \"/files.html\"\nupload button \"Photo\" \"a cat.txt\"\ndrop region \"Attachments\" \"a cat.txt\"
        click link\nclick link\nexpect download \"orders.csv\" text /Sencha/";
    bench.write("c.leet", files);
    bench.run_suite(&options).exits(0);
    assert_eq!(bench.site.effects(), ["a cat.txt: miaow"; 2]);
    grid.await_release().unwrap();

    bench.write("b.leet", "open \"/meeting.html?waiting\"\nexpect title \"Never\"");
    let interfering = |interfere: &dyn Fn(_)| {
        bench.site.effects();
        bench.meanwhile(bench.suite(&options), |leet| {
            bench.site.await_effect("waiting", 1);
            interfere(leet);
        })
    };
    interfering(&|leet| kill_process(leet, Signal::TERM).unwrap()).exits(130);
    grid.await_release().unwrap();

    let without_node = interfering(&|_| grid.kill_node(grid.busy_nodes().unwrap()[0]).unwrap());
    assert_eq!(
        without_node.exits(4).says(&["the grid has lost the browser"]).sessions(),
        ["b error", "c passed"]
    );
    let without_hub = interfering(&|_| grid.kill_hub().unwrap());
    assert_eq!(without_hub.exits(4).says(&["gave no browser"]).sessions(), ["b error", "c error"]);
    bench.assert_nothing_is_left();
}

#[test]
fn an_address_that_is_no_grid_is_named_without_its_password() {
    let bench = Bench::new();
    let address = bench.site.address.replace("//", "//ada:hunter22@");
    let ran = bench.run("open \"/\"", &["--grid", &address]);
    ran.exits(4)
        .says(&[&format!("the grid at {} gave no browser: it answers 404", bench.site.address)]);
    fs::write(bench.path("leet.toml"), "grid = \"ada:hunter22@127.0.0.1\"").unwrap();
    assert!(!bench.replay(&[]).exits(2).said.contains("hunter22"));
    fs::remove_file(bench.path("leet.toml")).unwrap();
    let mistyped = bench.replay(&["--grid", &address.replace("http", "htp")]);
    assert!(!(ran.said + &mistyped.exits(2).said + &bench.all_files()).contains("hunter22"));
}
