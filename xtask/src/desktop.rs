//! A private X display with a window manager.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};

use anyhow::{Context, Result, ensure};
use rustix::process::{Pid, Signal, kill_process};

use crate::{command, wait_for};

pub struct Desktop {
    display: String,
    /// In the order in which they must end.
    processes: Vec<Child>,
}

impl Desktop {
    pub fn start() -> Result<Self> {
        let mut xvfb = Command::new("Xvfb");
        xvfb.args([
            "-displayfd",
            "1",
            "-nolisten",
            "tcp",
            "-noreset",
            "-screen",
            "0",
            "1400x1000x24",
        ]);
        let mut server = xvfb
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .with_context(|| command::cannot_start(&xvfb))?;
        let mut number = String::new();
        BufReader::new(server.stdout.take().context("Xvfb has no output")?)
            .read_line(&mut number)?;
        let mut desktop = Self { display: format!(":{}", number.trim()), processes: vec![server] };
        ensure!(!number.is_empty(), "Xvfb did not start");

        let mut openbox = desktop.command("openbox");
        let manager = openbox.stdout(Stdio::null()).stderr(Stdio::null()).spawn();
        desktop.processes.insert(0, manager.with_context(|| command::cannot_start(&openbox))?);
        wait_for("the window manager", || desktop.xdotool(&["get_num_desktops"]).ok())?;
        Ok(desktop)
    }

    /// A command whose windows open on this desktop.
    pub fn command(&self, program: impl AsRef<std::ffi::OsStr>) -> Command {
        let mut command = Command::new(program);
        command
            .env("DISPLAY", &self.display)
            .env_remove("WAYLAND_DISPLAY")
            .env("LC_ALL", "C.UTF-8");
        command
    }

    pub fn xdotool(&self, arguments: &[&str]) -> Result<String> {
        command::output(self.command("xdotool").args(arguments))
    }
}

impl Drop for Desktop {
    fn drop(&mut self) {
        for process in &mut self.processes {
            // Asked politely, the server removes its socket.
            let _ = kill_process(Pid::from_child(process), Signal::TERM);
            let _ = process.wait();
        }
    }
}
