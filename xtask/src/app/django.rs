//! Django admin, on the project in `xtask/apps/django`.

use std::fs::{self, File, TryLockError};
use std::io::{BufRead, BufReader};
use std::path::{self, Path, PathBuf};
use std::process::{Child, Command, Stdio};

use anyhow::{Context, Error, Result, anyhow, bail};

use super::venv;
use crate::{command, paths};

/// A running Django admin with freshly seeded data. Dropping it stops the server.
pub struct Django {
    site: Site,
    server: Server,
    port: u16,
    _data_lock: File,
}

impl Django {
    pub const OLD: &str = "2.2.28";
    pub const CURRENT: &str = "5.2.20";
    /// The superuser's name.
    pub const USER: &str = "tester";
    /// The variable from which the seed, and the example scripts, read the superuser's password.
    pub const PASSWORD_VARIABLE: &str = "LIBRARY_PASSWORD";

    /// Installs Django if need be, seeds a new database in `data_dir`, and returns once the server
    /// listens: on `port`, or on any free one.
    pub fn start(data_dir: &Path, port: Option<u16>, password: &str) -> Result<Self> {
        Self::start_version(Self::CURRENT, data_dir, port, password, None)
    }

    /// Like [`Django::start`], with an exact version of Django. Every page loads the module
    /// `main.js` from the folder `injected`.
    pub fn start_version(
        version: &str,
        data_dir: &Path,
        port: Option<u16>,
        password: &str,
        injected: Option<&Path>,
    ) -> Result<Self> {
        let site = Site::install(version, data_dir)?;
        let data_lock = site.claim_data()?;
        site.seed(password)?;
        let (server, port) = site.serve(port.unwrap_or(0), injected)?;
        Ok(Self { site, server, port, _data_lock: data_lock })
    }

    /// The origin, with no slash at its end. The admin is under `/admin/`.
    pub fn url(&self) -> String {
        format!("http://127.0.0.1:{}", self.port)
    }

    /// Puts the data back as it was seeded, which also logs everyone out.
    pub fn reset(&self) -> Result<()> {
        self.site.reset()
    }

    /// A shell command that does what [`Django::reset`] does, from any directory.
    pub fn reset_command(&self) -> String {
        command::shell_line(&self.site.database("reset"))
    }

    /// The authors, the books and the admin's log, one a line, without times.
    pub fn dump(&self) -> Result<String> {
        self.site.dump()
    }

    /// Blocks for as long as the server runs.
    pub fn wait(mut self) -> Result<()> {
        // `Child::wait` would close the server's input, which tells it to end.
        let _input = self.server.0.stdin.take();
        if self.server.0.wait()?.success() { Ok(()) } else { Err(self.site.server_failure()) }
    }
}

struct Server(Child);

impl Drop for Server {
    fn drop(&mut self) {
        // These fail only if the server has ended already.
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

/// An installed Django and a folder for its data, whether or not a server is running.
pub struct Site {
    python: PathBuf,
    data_dir: PathBuf,
}

impl Site {
    pub fn install(version: &str, data_dir: &Path) -> Result<Self> {
        Ok(Self { python: venv::install("django", version)?, data_dir: path::absolute(data_dir)? })
    }

    pub fn reset(&self) -> Result<()> {
        command::output(&mut self.database("reset")).map(drop)
    }

    pub fn dump(&self) -> Result<String> {
        command::output(&mut self.database("dump"))
    }

    /// The folder that holds Django and what it needs.
    pub fn packages(&self) -> Result<PathBuf> {
        let asking = ["-c", "import site; print(site.getsitepackages()[0])"];
        Ok(command::output(Command::new(&self.python).args(asking))?.trim().into())
    }

    /// Keeps a second server from seeding over the data of a running one.
    fn claim_data(&self) -> Result<File> {
        let folder = self.data_dir.display();
        fs::create_dir_all(&self.data_dir).with_context(|| format!("cannot create {folder}"))?;
        let lock = File::create(self.data_dir.join("server.lock"))?;
        match lock.try_lock() {
            Ok(()) => Ok(lock),
            Err(TryLockError::WouldBlock) => {
                bail!("Django already runs on {folder}; stop it first")
            }
            Err(TryLockError::Error(error)) => Err(error.into()),
        }
    }

    pub fn seed(&self, password: &str) -> Result<()> {
        // To SQLite, an empty file is a new database.
        File::create(self.data_dir.join("live.sqlite3"))?;
        command::output(self.manage("seed").env(Django::PASSWORD_VARIABLE, password))?;
        command::output(&mut self.database("save")).map(drop)
    }

    fn serve(&self, port: u16, injected: Option<&Path>) -> Result<(Server, u16)> {
        let mut serve = self.manage("serve");
        serve.arg("--noreload").arg(format!("127.0.0.1:{port}"));
        serve.envs(injected.map(|folder| ("LIBRARY_INJECTED", folder)));
        // The debug pages list the environment.
        serve.env_remove(Django::PASSWORD_VARIABLE);
        serve.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(File::create(self.log())?);
        let mut server = Server(serve.spawn().with_context(|| command::cannot_start(&serve))?);

        let mut announced = String::new();
        let stdout = server.0.stdout.as_mut().expect("stdout is piped");
        BufReader::new(stdout).read_line(&mut announced)?;
        let port = announced.trim().parse().map_err(|_| self.server_failure())?;
        Ok((server, port))
    }

    fn server_failure(&self) -> Error {
        let log = fs::read_to_string(self.log()).unwrap_or_default();
        let last_words = log.trim_end().lines().last().unwrap_or_default();
        anyhow!("Django's server stopped; {} ends:\n{last_words}", self.log().display())
    }

    fn log(&self) -> PathBuf {
        self.data_dir.join("server.log")
    }

    pub fn manage(&self, action: &str) -> Command {
        let mut manage = self.script("manage.py");
        manage.arg(action).env("LIBRARY_DATA", &self.data_dir);
        manage
    }

    pub fn database(&self, action: &str) -> Command {
        let mut database = self.script("database.py");
        database.arg(action).arg(&self.data_dir);
        database
    }

    fn script(&self, name: &str) -> Command {
        let mut python = Command::new(&self.python);
        // -B keeps bytecode out of the repository.
        python.args(["-B", "-Xutf8"]).arg(paths::root().join("xtask/apps/django").join(name));
        python
    }
}
