//! Scores the guard on the model-labelled cases. `-- --nocapture` prints the scores.

mod support;

use fastrand::Rng;
use support::{expand, shapes};

const DRAWS: u64 = 20;

/// A line is a label and a template. `missed` and `flagged` mark a secret and a clean text that
/// the guard is known to get wrong; they count against its score.
fn score(name: &str, cases: &str) {
    let (mut secrets, mut misses, mut clean, mut alarms) = (0, 0, 0, 0);
    let mut surprises = Vec::new();
    for case in cases.lines().filter(|line| !line.is_empty() && !line.starts_with('#')) {
        let (label, template) = case.split_once(' ').expect("a case has a label");
        let (is_secret, known_wrong) = match label {
            "secret" => (true, false),
            "missed" => (true, true),
            "clean" => (false, false),
            "flagged" => (false, true),
            _ => panic!("unknown label in {case}"),
        };
        let wrong_draws = (0..DRAWS)
            .map(|seed| expand(template, &mut Rng::with_seed(seed)))
            .filter(|text| shapes(text).is_empty() == is_secret)
            .count();
        let wrong = wrong_draws > 0;
        let (total, errors) =
            if is_secret { (&mut secrets, &mut misses) } else { (&mut clean, &mut alarms) };
        *total += 1;
        *errors += usize::from(wrong);
        if wrong != known_wrong {
            surprises.push(format!("{wrong_draws} of {DRAWS} draws wrong: {case}"));
        }
    }
    println!("{name}: {misses} of {secrets} secrets missed, {alarms} of {clean} clean flagged");
    assert!(secrets > 0 && clean > 0);
    assert!(surprises.is_empty(), "\n{}", surprises.join("\n"));
}

#[test]
fn development_cases() {
    score("development", include_str!("cases/development.txt"));
}

#[test]
fn runbook_cases() {
    score("runbooks", include_str!("cases/runbooks.txt"));
}

#[test]
fn command_cases() {
    score("commands", include_str!("cases/commands.txt"));
}

#[test]
fn report_cases() {
    score("reports", include_str!("cases/reports.txt"));
}
