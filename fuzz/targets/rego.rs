#![no_main]

libfuzzer_sys::fuzz_target!(|input: &str| planverdict::fuzzing::rego(input));
