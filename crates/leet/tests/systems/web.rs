use std::fs;

use crate::{exits, leet};

#[test]
fn the_browser_is_found_and_driven_over_its_pipe_and_leaves_no_profile() {
    let (folder, temporary) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
    let mut demo = leet(folder.path(), &["demo"]);
    let said = exits(0, demo.envs(["TMPDIR", "TMP"].map(|name| (name, temporary.path()))));
    assert!(said.contains("offscreen-enabled") && said.contains("uncaught-exception"), "{said}");
    let names = fs::read_dir(&temporary).unwrap().map(|entry| entry.unwrap().file_name());
    assert_eq!(names.filter(|name| name.to_string_lossy().starts_with("leet-")).count(), 0);
}

#[test]
fn a_page_in_a_file_gets_keys_and_an_upload_after_the_systems_shell_has_reset_it() {
    let folder = tempfile::tempdir().unwrap();
    let page = folder.path().join("a page.html");
    let fields = "<input aria-label=Name value=Old><input type=file aria-label=Photo onchange='document.title=files[0].name'>";
    fs::write(&page, fields).unwrap();
    let steps = "type textbox \"Name\" \"Zoë\"\nexpect textbox \"Name\" value \"Zoë\"\nupload button \"Photo\" \"a page.html\"\nexpect title \"a page.html\"";
    let app = url::Url::from_file_path(page).unwrap();
    fs::write(folder.path().join("test.leet"), format!("app web \"{app}\"\n{steps}")).unwrap();
    exits(
        0,
        &mut leet(folder.path(), &["run", "test.leet", "--reset", "echo done> \"was reset\""]),
    );
    assert!(folder.path().join("was reset").exists());
}

#[cfg(target_os = "macos")]
#[test]
fn a_desktop_script_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("test.leet"), "app desktop \"true\"").unwrap();
    assert!(
        exits(4, &mut leet(folder.path(), &["run", "test.leet"]))
            .contains("no driver for desktop apps")
    );
}
