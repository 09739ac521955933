//! Whatever is imported is a script that can be read.

#![no_main]

libfuzzer_sys::fuzz_target!(|source: &str| {
    for imported in leet_script::import(source).into_iter().flatten() {
        leet_script::parse(&imported.text).expect(&imported.text);
    }
});
