//! Saved logins: files that only their owner can read, in a folder that git ignores.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use leet_model::Login;
use regex::Regex;

const FOLDER: &str = ".leet/logins";
/// Each is looked for in all that the app shows, which bounds their number.
const MOST_TOKENS: usize = 32;

const FORMAT: u64 = 1;

pub fn path(name: &str) -> PathBuf {
    Path::new(FOLDER).join(format!("{name}.json"))
}

pub fn save(name: &str, login: &Login) -> io::Result<()> {
    std::fs::create_dir_all(FOLDER)?;
    std::fs::write(Path::new(FOLDER).join(".gitignore"), "*\n")?;
    let mut file = tempfile::NamedTempFile::new_in(FOLDER)?;
    let mut json = serde_json::to_value(login)?;
    json["format"] = FORMAT.into();
    file.write_all(json.to_string().as_bytes())?;
    Ok(file.persist(path(name)).map(drop)?)
}

pub fn load(name: &str) -> io::Result<Login> {
    // The error's own words could quote the file.
    let damaged = |_| io::Error::other("it is damaged");
    let json: serde_json::Value =
        serde_json::from_slice(&std::fs::read(path(name))?).map_err(damaged)?;
    match json["format"].as_u64().filter(|format| *format > FORMAT) {
        Some(format) => Err(io::Error::other(format!(
            "it has format {format}, and this LEET reads up to format {FORMAT}"
        ))),
        None => serde_json::from_value(json).map_err(damaged),
    }
}

/// What looks like a session's key in it, each with a variable's name.
pub fn secrets(login: &Login) -> impl Iterator<Item = (String, String)> {
    static TOKEN: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"[[:word:]+=%.-]{16,}").expect("a valid pattern"));
    let stored = login.local.iter().chain(&login.session).map(|(_, value)| value);
    let values = login.cookies.iter().map(|cookie| &cookie.value).chain(stored);
    let tokens = values.flat_map(|value| TOKEN.find_iter(value)).map(|token| token.as_str());
    let tokens = tokens
        .filter(|token| token.contains(char::is_numeric) && token.contains(char::is_alphabetic));
    tokens
        .take(MOST_TOKENS)
        .zip(1..)
        .map(|(token, number)| (format!("LOGIN_{number}"), token.to_owned()))
}
