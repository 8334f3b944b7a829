//! What the flight recorder costs a Spring Boot service, in requests a second.
//!
//! Two JVMs run the service, and one gets the agent. The load goes back and forth between them in short turns, so that
//! whatever else the machine does weighs on both alike.

use std::io::{BufRead, BufReader};
use std::process::{Child, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use calltape_benchmarks::load;
use serde_json::Value;

use crate::run::{Bench, middle};
use crate::table::{Target, print_row};

const CONNECTIONS: usize = 4;
const TURN: Duration = Duration::from_millis(250);
const TURNS: u32 = 30;
/// Each change of the code has the JIT start over.
const WARM_UP: Duration = Duration::from_secs(30);
const MOST_PAIRS_OF_JVMS: usize = 3;

const ATTACH: &str = "attach --methods **.OrderController.order --keep slow:200ms,threw --disk=false --cache cache";

/// Each state with the commands that lead to it from the one before, and the share of plain throughput that it must keep.
const STATES: [(&str, &[&str], Option<f64>); 5] = [
    ("recording the controller, `keep=slow:200ms,threw`", &[ATTACH], None),
    ("recording all of Spring MVC too", &["start --methods **.DispatcherServlet.doService"], None),
    ("woven but idle", &["stop"], None),
    ("after `stop --unweave`", &["stop --unweave"], Some(0.98)),
    ("after `detach`", &["start", "detach"], Some(0.98)),
];

struct Service {
    process: Child,
    port: u16,
}

impl Service {
    fn start(bench: &Bench) -> Result<Self> {
        let class_path = format!("{0}/service/classes:{0}/service/lib/*", bench.build.display());
        let mut java = bench.java(17)?;
        java.args(["-Xms512m", "-Xmx512m", "-cp", &class_path, "workloads.service.OrderApp"]);
        let mut service = Service { process: java.stdout(Stdio::piped()).stderr(Stdio::null()).spawn()?, port: 0 };
        let mut line = String::new();
        BufReader::new(service.process.stdout.as_mut().expect("it is piped")).read_line(&mut line)?;
        service.port = line.split(' ').nth(1).context("the service did not start")?.parse()?;
        Ok(service)
    }

    /// In requests a second.
    fn serve(&self, time: Duration) -> Result<f64> {
        let started = Instant::now();
        Ok(load(self.port, CONNECTIONS, || started.elapsed() < time)? as f64 / started.elapsed().as_secs_f64())
    }

    /// Returns the agent's status.
    fn command(&self, bench: &Bench, line: &str) -> Result<Value> {
        let pid = self.process.id().to_string();
        let output = bench.calltape().args(line.split(' ')).args(["--json", &pid]).output()?;
        ensure!(output.status.success(), "{line}: {}", String::from_utf8_lossy(&output.stderr));
        Ok(serde_json::from_slice(&output.stdout)?)
    }
}

impl Drop for Service {
    fn drop(&mut self) {
        let _ = self.process.kill().and_then(|()| self.process.wait());
    }
}

pub fn service(bench: &Bench) -> Result<()> {
    let mut turns = [const { Vec::new() }; STATES.len()];
    for _ in 0..bench.repeats.min(MOST_PAIRS_OF_JVMS) {
        let (plain, ours) = (Service::start(bench)?, Service::start(bench)?);
        plain.serve(WARM_UP * 2).and(ours.serve(WARM_UP))?;
        for ((state, commands, _), turns) in STATES.iter().zip(&mut turns) {
            let mut before = Value::Null;
            for line in *commands {
                before = ours.command(bench, line)?;
            }
            ours.serve(WARM_UP)?;
            for _ in 0..TURNS {
                turns.push([plain.serve(TURN)?, ours.serve(TURN)?]);
            }
            if before["state"] != "detached" {
                let has_recorded = ours.command(bench, "status")?["recordings"] != before["recordings"];
                ensure!(has_recorded == state.starts_with("recording"), "the service was not {state}");
            }
        }
    }
    for ((state, _, least), turns) in STATES.iter().zip(&turns) {
        let plain = middle(turns.iter().map(|[plain, _]| *plain));
        let ours = plain * middle(turns.iter().map(|[plain, ours]| ours / plain));
        let target = least.map_or(Target::None, Target::AtLeastTimes);
        print_row(&format!("`OrderApp`, {state}"), ours, "req/s", Some(("plain", plain)), target);
    }
    Ok(())
}
