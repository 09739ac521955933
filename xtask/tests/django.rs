use std::net::{TcpListener, TcpStream};
use std::path::Path;
use std::process::Command;

use anyhow::Result;
use tempfile::tempdir;
use xtask::Django;

fn start(data_dir: &Path, port: Option<u16>) -> Result<Django> {
    Django::start(data_dir, port, &format!("{:x}", getrandom::u64().unwrap()))
}

#[test]
fn two_servers_start_with_the_same_data() -> Result<()> {
    let (here, there) = (tempdir()?, tempdir()?);
    let dump = start(here.path(), None)?.dump()?;
    assert_eq!(dump.lines().filter(|line| line.starts_with("book ")).count(), 30);
    assert_eq!(start(there.path(), None)?.dump()?, dump);
    Ok(())
}

#[test]
fn the_reset_command_brings_lost_data_back() -> Result<()> {
    let folder = tempdir()?;
    let data_dir = folder.path().join("a name that's in need of quotes");
    let app = start(&data_dir, None)?;
    let seeded = app.dump()?;

    std::fs::write(data_dir.join("live.sqlite3"), "")?;
    assert!(app.dump().is_err());
    assert!(Command::new("sh").args(["-c", &app.reset_command()]).status()?.success());
    assert_eq!(app.dump()?, seeded);
    Ok(())
}

#[test]
fn a_server_holds_its_port_and_data_until_it_is_dropped() -> Result<()> {
    let folder = tempdir()?;
    let app = start(folder.path(), None)?;
    let address = app.url().replace("http://", "");
    TcpStream::connect(&address)?;
    let refusal = start(folder.path(), None).err().expect("the data is in use");
    assert!(refusal.to_string().contains("already runs"), "{refusal}");

    drop(app);
    TcpListener::bind(&address)?;
    Ok(())
}

#[test]
fn a_port_in_use_is_reported() -> Result<()> {
    let (folder, taken) = (tempdir()?, TcpListener::bind("127.0.0.1:0")?);
    let port = taken.local_addr()?.port();
    let refusal = start(folder.path(), Some(port)).err().expect("the port is in use");
    assert!(refusal.to_string().contains("already in use"), "{refusal}");
    Ok(())
}
