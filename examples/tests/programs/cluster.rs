use super::*;
use std::net::TcpListener;
use std::thread::sleep;
use std::time::{Duration, Instant};

/// Two rounds for two workers, of which the second is short.
const LIMIT: u64 = 150_000;

fn cluster(device: &str) -> Command {
    command(env!("CARGO_BIN_EXE_cluster"), device)
}

fn expected() -> String {
    let next = |&n: &u64| (n > 1).then(|| if n % 2 == 0 { n / 2 } else { 3 * n + 1 });
    let steps = |start| std::iter::successors(Some(start), next).count() - 1;
    let all = Vec::from_iter((1..=LIMIT).map(steps));
    let (total, longest) = (all.iter().sum::<usize>(), all.iter().max().unwrap());
    let start = 1 + all.iter().position(|steps| steps == longest).unwrap();
    format!("{LIMIT} chains have {total} steps. The longest has {longest}, from {start}.\n")
}

#[test]
fn two_processes_give_the_result_of_one() {
    let alone = run(cluster("cpu").arg(LIMIT.to_string()));
    assert_eq!(alone.out, expected(), "{alone:?}");

    let listeners = [(); 2].map(|()| TcpListener::bind("127.0.0.1:0").unwrap());
    let addresses = listeners.map(|listener| listener.local_addr().unwrap().to_string());
    let hosts = folder("cluster").join("hosts");
    fs::write(&hosts, addresses.join("\r\n")).unwrap();
    let mut processes = [0, 1].map(|index| {
        let arguments = [&LIMIT.to_string(), "-n", "2", "-p", &index.to_string(), "-h"];
        cluster(devices()[index]).args(arguments).arg(&hosts).spawn().unwrap()
    });
    // A process waits for ever for a peer that has failed to start.
    let deadline = Instant::now() + Duration::from_secs(120);
    while processes.iter_mut().any(|process| process.try_wait().unwrap().is_none()) {
        if Instant::now() > deadline {
            processes.iter_mut().for_each(|process| process.kill().unwrap());
        }
        sleep(Duration::from_millis(20));
    }
    let runs = processes.map(|process| Run::from(process.wait_with_output().unwrap()));
    assert!(runs.iter().all(|run| run.is_ok) && runs[0].out.ends_with(&alone.out), "{runs:?}");
    assert!(runs[0].err.contains("worker 0: 75007 chains on"), "{runs:?}");
    assert!(runs[1].err.contains("worker 1: 74993 chains on"), "{runs:?}");
}

#[test]
fn wrong_arguments_are_explained() {
    for arguments in [&["many"][..], &["0"], &["1", "2"], &["--threads", "x"]] {
        let run = run(cluster("cpu").args(arguments));
        assert!(!run.is_ok && run.err.contains("usage:"), "{run:?}");
    }
}
