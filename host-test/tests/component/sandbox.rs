//! What holds for any guest, shown with the probe: limits, isolation, and the host's own checks.

use dsh_pages_host_test::{Answer, Approver, Cause, Machine, Source, Trap, Wasm};
use serde_json::{Value, json};
use std::net::{Ipv4Addr, TcpListener};
use std::sync::{Arc, Mutex};
use std::time::Duration;
use std::{fs, thread};

const SECRET: &str = "a-held-value";
const SHORT_DEADLINE: Duration = Duration::from_millis(500);
const PAST_THE_DEADLINE: Duration = Duration::from_millis(800);

fn probe() -> Machine {
    let mut machine = Machine::running(Wasm::Probe);
    machine.config = json!({ "probe": { "grant": {
        "capabilities": ["http", "workspace", "approval", "store"],
        "areas": [{ "name": "state", "folder": { "under-home": "state" } }],
    } } });
    machine.set_secret("TOKEN", SECRET, Source::Env);
    machine
}

fn run(machine: &Machine, steps: Value) -> Value {
    machine.call("probe", json!({ "steps": steps })).unwrap().value["results"].take()
}

/// Runs a step that traps, and shows that the next call works.
fn trap_of(machine: &Machine, step: Value) -> Trap {
    let trap = machine.try_call("probe", json!({ "steps": [step] })).unwrap_err();
    assert_eq!(run(machine, json!([{ "op": "count" }])), json!([1]));
    trap
}

fn save(path: &str, expected: &str, text: &str) -> Value {
    json!({ "op": "swap", "area": "state", "path": path, "expected": expected, "text": text })
}

#[test]
fn the_probe_imports_no_files_sockets_or_environment() {
    let mut imports = Wasm::Probe.imports();
    imports.retain(|name| !name.starts_with("dsh:pages/"));
    assert_eq!(
        imports,
        [
            "wasi:cli/stderr",
            "wasi:cli/stdin",
            "wasi:cli/stdout",
            "wasi:cli/terminal-input",
            "wasi:cli/terminal-output",
            "wasi:cli/terminal-stderr",
            "wasi:cli/terminal-stdin",
            "wasi:cli/terminal-stdout",
            "wasi:io/error",
            "wasi:io/poll",
            "wasi:io/streams",
            "wasi:random/insecure-seed",
        ]
    );
}

#[test]
fn every_export_runs_in_a_fresh_instance() {
    let mut machine = probe();
    machine.config["probe"]["inGrantFor"] = json!([{ "op": "count" }]);
    for _ in 0..2 {
        assert_eq!(run(&machine, json!([{ "op": "count" }, { "op": "count" }])), json!([1, 2]));
    }
}

#[test]
fn a_guest_error_is_not_a_trap() {
    let failure = probe().try_call("probe", "not JSON").unwrap().unwrap_err();
    assert_eq!(failure.code, "bad-probe");
}

#[test]
fn a_trap_fails_that_call_alone() {
    assert_eq!(trap_of(&probe(), json!({ "op": "trap" })).cause, Cause::Crashed);
}

#[test]
fn a_panic_shows_its_message() {
    let trap = trap_of(&probe(), json!({ "op": "panic" }));
    assert!(trap.detail.contains("the probe was told to panic"), "{trap}");
}

#[test]
fn endless_recursion_fails_that_call_alone() {
    assert_eq!(trap_of(&probe(), json!({ "op": "recurse" })).cause, Cause::Crashed);
}

#[test]
fn an_endless_loop_meets_the_deadline() {
    let mut machine = probe();
    machine.limits.deadline = SHORT_DEADLINE;
    assert_eq!(trap_of(&machine, json!({ "op": "spin" })).cause, Cause::Deadline);
}

#[test]
fn memory_is_capped() {
    let mut machine = probe();
    machine.limits.memory_bytes = 32 << 20;
    assert_eq!(run(&machine, json!([{ "op": "allocate", "mebibytes": 24 }])), json!([24]));
    let trap = trap_of(&machine, json!({ "op": "allocate", "mebibytes": 32 }));
    assert_eq!(trap.cause, Cause::MemoryCap);
}

#[test]
fn the_deadline_pauses_while_a_person_decides() {
    let mut machine = probe();
    machine.limits.deadline = SHORT_DEADLINE;
    machine.approver = Approver::scripted(|_| {
        thread::sleep(PAST_THE_DEADLINE);
        Answer::Allowed
    });
    assert_eq!(run(&machine, json!([{ "op": "ask", "question": "Go?" }])), json!(["allowed"]));
}

#[test]
fn the_deadline_pauses_during_a_sleep() {
    let mut machine = probe();
    machine.limits.deadline = SHORT_DEADLINE;
    machine.clock.real = true;
    let sleep = json!({ "op": "sleep", "ms": PAST_THE_DEADLINE.as_millis() });
    assert_eq!(run(&machine, json!([sleep, { "op": "count" }])), json!([null, 1]));
}

#[test]
fn the_deadline_pauses_during_a_fetch_whose_stall_is_shortened() {
    let silent = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).unwrap();
    let origin = format!("http://{}", silent.local_addr().unwrap());
    let mut machine = probe();
    machine.config["probe"]["grant"]["origins"] = json!([origin]);
    machine.limits.deadline = SHORT_DEADLINE;
    machine.limits.stall = PAST_THE_DEADLINE;
    let fetch = json!({ "op": "fetch", "batch": [{ "url": origin, "stallMs": u32::MAX }] });
    assert_eq!(run(&machine, json!([fetch]))[0][0]["error"], "stalled");
}

#[test]
fn a_sleep_moves_the_clock_and_is_recorded() {
    let day = Duration::from_secs(24 * 60 * 60);
    let skipped = Arc::new(Mutex::new(Duration::ZERO));
    let mut machine = probe();
    let heard = Arc::clone(&skipped);
    machine.clock.on_skip(move |time| *heard.lock().unwrap() += time);

    let sleep = json!({ "op": "sleep", "ms": day.as_millis() });
    let progress = json!({ "op": "progress", "message": "Waiting" });
    let results = run(&machine, json!([{ "op": "now" }, progress, sleep, { "op": "now" }]));

    let [before, after] = [0, 3].map(|step| results[step].as_u64().unwrap());
    assert!(Duration::from_millis(after - before) >= day);
    assert_eq!(skipped.lock().unwrap().as_secs(), day.as_secs() - 1);
    let record = machine.take_record();
    assert_eq!((record.sleeps, record.progress), (vec![day], vec!["Waiting".into()]));
    assert!(machine.record().sleeps.is_empty());
}

#[test]
fn random_bytes_differ_between_calls() {
    let draw = || run(&probe(), json!([{ "op": "random", "length": 16 }]));
    assert_eq!(draw()[0].as_array().unwrap().len(), 16);
    assert_ne!(draw(), draw());
}

#[test]
fn a_killed_call_keeps_only_its_earlier_effects() {
    let steps = json!({ "steps": [save("a", "absent", "1"), save("b", "absent", "2")] });
    for (nth, finishes, saved) in
        [(1, false, [false, false]), (2, false, [true, false]), (3, true, [true, true])]
    {
        let machine = probe();
        assert_eq!(machine.call_killed_at(nth, "probe", steps.clone()).is_some(), finishes);
        assert_eq!(["a", "b"].map(|name| machine.home().join("state").join(name).exists()), saved);
    }
}

#[test]
fn an_approver_may_call_a_tool_meanwhile() {
    let mut machine = probe();
    let other = machine.sharing_home();
    machine.approver = Approver::scripted(move |question| {
        run(&other, json!([save("a", "absent", &question.text)]));
        Answer::Allowed
    });
    let ask = json!({ "op": "ask", "question": "Go?" });
    let results = run(&machine, json!([ask, save("a", "absent", "mine")]));
    assert_eq!(results, json!(["allowed", { "error": "conflict" }]));
    assert_eq!(fs::read_to_string(machine.home().join("state/a")).unwrap(), "Go?");
    assert_eq!(machine.record().questions.len(), 1);
}

#[test]
fn one_of_many_racing_swaps_wins() {
    const FILES: usize = 100;
    let machine = probe();
    let steps: Value = (0..FILES).map(|file| save(&file.to_string(), "absent", "x")).collect();
    let wins: usize = thread::scope(|scope| {
        let racers = [(); 8].map(|()| scope.spawn(|| run(&machine.sharing_home(), steps.clone())));
        let results = racers.map(|racer| racer.join().unwrap());
        results.iter().flat_map(|each| each.as_array().unwrap()).filter(|r| *r == "swapped").count()
    });
    assert_eq!(wins, FILES);
}

#[test]
#[should_panic(expected = "TOKEN leaked into a result")]
fn a_secret_in_a_result_fails_the_test() {
    let machine = probe();
    machine.write("notes/key.txt", SECRET);
    run(&machine, json!([{ "op": "read", "path": "notes/key.txt" }]));
}

#[test]
#[should_panic(expected = "TOKEN leaked into an error")]
fn a_secret_in_an_error_fails_the_test() {
    run(&probe(), json!([{ "op": SECRET }]));
}

#[test]
#[should_panic(expected = "TOKEN leaked into a question")]
fn a_secret_in_a_question_fails_the_test() {
    run(&probe(), json!([{ "op": "ask", "question": SECRET }]));
}

#[test]
#[should_panic(expected = "TOKEN leaked into a progress message")]
fn a_secret_in_a_progress_message_fails_the_test() {
    run(&probe(), json!([{ "op": "progress", "message": SECRET }]));
}
