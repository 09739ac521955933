use std::fs;

use leet_run::{Entry, FORMAT, LOG_FILE, Log, Outcome, ReadError, Results, RunWriter, read};

#[test]
fn a_log_that_was_cut_off_keeps_its_whole_lines_and_is_no_pass() {
    let folder = tempfile::tempdir().unwrap();
    let entries = [
        Entry::Run { format: FORMAT, rules: Vec::new(), needs: Default::default() },
        Entry::Session { script: "shop.leet".to_owned() },
        Entry::End { tallies: Vec::new(), interrupted: false },
    ];
    let mut writer = RunWriter::create(folder.path()).unwrap();
    entries.iter().for_each(|entry| writer.write(entry).unwrap());
    let log = fs::read(folder.path().join(LOG_FILE)).unwrap();
    fs::write(folder.path().join(LOG_FILE), &log[..log.len() - 9]).unwrap();

    let kept: Vec<_> = read(folder.path()).unwrap().map(Result::unwrap).collect();
    assert_eq!(kept, entries[..2]);
    let mut results = Results::default();
    kept.iter().for_each(|entry| results.absorb(entry));
    assert_eq!(results.sessions[0].outcome, Outcome::Error);
}

#[test]
fn a_newer_format_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join(LOG_FILE), r#"{"run":{"format":99,"unheard":"of"}}"#).unwrap();
    assert!(matches!(read(folder.path()), Err(ReadError::Newer(99))));
}
