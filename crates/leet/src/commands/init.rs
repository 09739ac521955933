use std::fs;
use std::path::Path;
use std::process::ExitCode;

use leet_run::{Blame, Problem};

use crate::console::say;

pub fn init() -> Result<ExitCode, Problem> {
    let schema = crate::config::schema();
    // Each file, and whether it is LEET's own to replace.
    let files = [
        (crate::config::FILE, include_str!("../../templates/leet.toml"), false),
        ("rules/sample.ts", include_str!("../../templates/sample.ts"), false),
        ("rules/tsconfig.json", include_str!("../../templates/tsconfig.json"), false),
        ("rules/leet.d.ts", leet_typescript::DECLARATIONS, true),
        ("rules/leet.schema.json", &schema, true),
    ];
    // A sample that the user has deleted should not come back with each upgrade.
    let is_set_up = Path::new("rules/leet.d.ts").exists();
    for (path, text, is_ours) in files {
        if !is_ours && (is_set_up || Path::new(path).exists()) {
            continue;
        }
        let written = fs::create_dir_all("rules").and_then(|()| fs::write(path, text));
        written
            .map_err(|error| Problem::cannot_write(Blame::Surroundings, path.as_ref(), &error))?;
        say(&format!("wrote {path}"));
    }
    say(
        "With `rules = [\"rules\"]` in leet.toml, the rules in that folder apply to every session here. `leet rules` lists them.",
    );
    Ok(ExitCode::SUCCESS)
}
