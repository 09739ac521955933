//! Any text is refused with a place in it, or is a script that prints and formats to the same one.

#![no_main]

use leet_script::{Item, Script, parse, print_item};

fn items(script: &Script) -> Vec<&Item> {
    script.items().map(|(_, item)| item).collect()
}

libfuzzer_sys::fuzz_target!(|source: &str| {
    match parse(source) {
        Ok(script) => {
            assert_eq!(script.to_string(), source);
            let printed =
                String::from_iter(script.items().map(|(_, item)| print_item(item) + "\n"));
            assert_eq!(items(&parse(&printed).expect(&printed)), items(&script));
            let formatted = leet_script::format(&script);
            let again = parse(&formatted).expect(&formatted);
            assert_eq!(items(&again), items(&script));
            assert_eq!(leet_script::format(&again), formatted);
        }
        Err(errors) => {
            assert!(errors.iter().all(|error| error.text.get(error.span.clone()).is_some()))
        }
    }
});
