use std::io::{self, Write};

use leet_run::Results;

pub fn json(results: &Results, mut out: impl Write) -> io::Result<()> {
    serde_json::to_writer_pretty(&mut out, results)?;
    writeln!(out)?;
    out.flush()
}

/// The JSON Schema of what [`json`] writes.
pub fn json_schema() -> String {
    let generator =
        schemars::generate::SchemaSettings::draft2020_12().for_serialize().into_generator();
    format!("{:#}\n", generator.into_root_schema_for::<Results>().to_value())
}
